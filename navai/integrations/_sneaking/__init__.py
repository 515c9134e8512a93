"""The task that the Gymnasium and PettingZoo environments share: sneak past the guards to a goal."""

from navai.integrations._sneaking.settings import SneakSettings
from navai.integrations._sneaking.task import Outcome, Task
from navai.integrations._sneaking.venue import Source

__all__ = ["Outcome", "SneakSettings", "Source", "Task"]
