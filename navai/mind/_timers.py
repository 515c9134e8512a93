"""A moment that each agent keeps, for cooldowns and for taking turns."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from navai._arguments import Booleans, as_instance, as_number
from navai._errors import ArgumentError
from navai.mind._columns import Column
from navai.world import Agent, Agents
from navai.world.extension import ROUNDING


class Timer(Column):
    """A column that holds when each agent's time is up: `reloaded_at = navai.Timer()`. At first it was up long ago.

    Its methods are called on the behaviour, as in `self.reloaded_at.start(agents, 2)`. `agents.reloaded_at` is the
    `world.time` itself.
    """

    def __init__(self) -> None:
        super().__init__(np.dtype(np.float64), -math.inf)
        self._name = ""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def start(self, agents: Agent | Agents, seconds: float = 0.0) -> None:
        """Have it be up that long from now."""
        setattr(agents, self._name, _now(agents) + as_number("seconds", seconds, least=0))

    def is_up(self, agents: Agent | Agents) -> Any:
        """Whether each one's time has come."""
        return _now(agents) + ROUNDING >= getattr(agents, self._name)

    def since(self, agents: Agent | Agents) -> Any:
        """Seconds since each one's time came; negative until it does."""
        return _now(agents) - getattr(agents, self._name)

    def take_turns(self, agents: Agents, share: float, *, also: ArrayLike = False) -> Booleans:
        """Those whose time is up, but only the longest overdue if they are more than a share of the group.

        It spreads costly work over several turns. Start the timer again for those who do the work.

        Args:
            also: A mask of others who want a turn.
        """
        wanted = np.array(self.is_up(as_instance("agents", agents, Agents)) | _as_mask(agents, also))
        most = math.ceil(as_number("share", share, above=0) * len(agents) - ROUNDING)
        if len(rows := wanted.nonzero()[0]) > most:
            wanted[rows[np.argsort(getattr(agents, self._name)[rows], kind="stable")[most:]]] = False
        return wanted


def _as_mask(agents: Agents, given: ArrayLike) -> Booleans:
    """One flag for all, or one for each."""
    mask = np.asarray(given)
    if mask.dtype != np.bool_ or mask.shape not in ((), (len(agents),)):
        raise ArgumentError(f"also must be True or False, or one of them for each of {len(agents):,} agents")
    return mask


def _now(agents: object) -> float:
    if not isinstance(agents, (Agent, Agents)):
        raise ArgumentError(f"agents must be a navai.Agent or navai.Agents, not {type(agents).__name__}")
    return agents.world.time
