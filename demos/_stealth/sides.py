"""The teams, and how they regard each other."""

from collections.abc import Sequence
from itertools import combinations, product

import navai

STAFF, POLICE, VISITORS = "npc", "police", "visitors"
TRESPASSERS = "trespassers"  # Only ever a disguise.


def take_sides(world: navai.World, staff: Sequence[str], public: Sequence[str]) -> None:
    """Set how the guards' teams and the public's get on, wherever a scene has left them hostile."""
    law, public = [*staff, POLICE], [team for team in public if team not in staff]
    friends, strangers = combinations(law, 2), [*product(law, public), *combinations([*public, TRESPASSERS], 2)]
    for pairs, relation in ((friends, "friendly"), (strangers, "neutral")):
        for first, second in pairs:
            if world.relation(first, second) == world.relation(second, first) == "hostile":
                world.set_relation(first, second, relation)


def teams_of(agents: navai.Agents, usual: str) -> list[str]:
    """Those that some agents are on, with the game's own."""
    return sorted({usual, *agents.team.tolist()})
