"""The scores behind agents' last choices of where to stand, for drawing."""

from dataclasses import dataclass

from navai._arguments import Floats, as_instance
from navai.world import Agent, World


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
    simulation = as_instance("world", world, World)._simulation
    choices = (
        Choice(Agent(simulation, slot, number), points, scores, simulation.time - time)
        for number, (slot, points, scores, time) in simulation.traces.scores.items()
    )
    return tuple(choice for choice in choices if choice.agent.exists)
