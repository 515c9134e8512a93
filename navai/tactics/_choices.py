"""The scores behind agents' last choices of where to stand, for drawing."""

from dataclasses import dataclass

from navai._arguments import Floats, as_instance
from navai.world import Agent, World
from navai.world.extension import Places


@dataclass(frozen=True, eq=False)
class Choice:
    """The spots that an agent last chose from.

    Attributes:
        agent: Who chose.
        points: Shape (n, 3); empty if no spot would do.
        scores: Shape (n,). The highest is the best.
        age: Seconds since then.
    """

    agent: Agent
    points: Floats
    scores: Floats
    age: float


def last_choices(world: World) -> tuple[Choice, ...]:
    """The last choice of each of the 32 agents that chose most lately, oldest first. A restore empties it."""
    kept = Places(as_instance("world", world, World)).last_choices()
    return tuple(
        Choice(agent, points, scores, world.time - time) for agent, points, scores, time in kept if agent.exists
    )
