"""The task that the Gymnasium and PettingZoo environments share: sneak past the guards to a goal."""

from navai.integrations._sneaking.level_setup import Source
from navai.integrations._sneaking.settings import SneakSettings
from navai.integrations._sneaking.task import StepResult, Task

__all__ = ["SneakSettings", "Source", "StepResult", "Task"]
