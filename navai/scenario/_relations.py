"""How teams regard each other, as a scenario's table."""

from collections.abc import Mapping

import navai
from navai.scenario._entries import Relations


def pairs_in(table: Mapping[str, Mapping[str, str]]) -> dict[tuple[str, str], str]:
    """By a team and another. A relation holds both ways, unless the reverse is given too."""
    given = {(team, other): relation for team, row in table.items() for other, relation in row.items()}
    return {(other, team): relation for (team, other), relation in given.items()} | given


def set_relations(world: navai.World, table: Relations) -> None:
    """Give a new world a scenario's."""
    for (team, other), relation in pairs_in(table).items():
        world.set_relation(team, other, relation, mutual=False)


def relations_of(world: navai.World, old: Relations) -> dict[str, dict[str, str]]:
    """A world's, in the lines that `old` has and as few more as will do."""
    table = {team: {other: world.relation(team, other) for other in row} for team, row in old.items()}
    meant = pairs_in(table)
    for pair in [*meant, *world.relations]:
        for team, other in (pair, pair[::-1]):
            if (relation := world.relation(team, other)) != meant.get((team, other), "hostile"):
                table.setdefault(team, {})[other] = meant[team, other] = relation
                if team not in table.get(other, ()):
                    meant[other, team] = relation
    return table
