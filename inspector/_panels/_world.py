"""The World panel: how teams regard each other, the blackboard, stations and hazards."""

import math
from functools import partial
from itertools import combinations

from imgui_bundle import imgui

import navai
from navai.inspector._cache import cached
from navai.inspector._edits import Edit
from navai.inspector._kinds import sort_agents
from navai.inspector._panels._blackboard import draw_blackboard
from navai.inspector._session import Panel, Session
from navai.inspector._things import Relation
from navai.inspector._widgets import choice, explain, fact, heading, listed, literal, note, row

Lines = tuple[int, list[tuple[str, str]]]
"""How many things there are, and a label and a value for each of the first."""

_RELATIONS = ("hostile", "neutral", "friendly")
_MOST_TEAMS, _MOST_LINES = 64, 100


class Sides:
    """Whether a change of relation is for one direction only."""

    one_way = False


def draw(session: Session) -> None:
    """Make the widgets."""
    _relations(session)
    draw_blackboard(session)
    for title, read in (("Stations", _stations), ("Hazards", _hazards)):
        total, lines = cached(session, title, partial(read, session.world))
        if total:
            heading(title)
        for label, value in lines:
            fact(label, value)
        if total > len(lines):
            note(f"There are {total - len(lines):,} more.")


def _relations(session: Session) -> None:
    world, sides = session.world, session.state(Sides)
    teams = cached(session, "teams", lambda: _teams(world), life=1)
    if len(teams) < 2:
        note("With two teams or more, their relations can be set here.")
        return
    _, sides.one_way = imgui.checkbox("Set each way apart", sides.one_way)
    explain("List how each team regards each other, in place of one line for the two.")
    pairs = cached(
        session,
        "pairs",
        lambda: _pairs(world, teams[:_MOST_TEAMS], sides.one_way),
        teams,
        sides.one_way,
        session.edits.changes,
    )
    for team, other, mutual in listed("Relations", pairs):
        row(label := f"{team} {'and' if mutual else 'to'} {other}", label)
        now = world.relation(team, other)
        if (chosen := choice(f"##{literal(label)}", now, _RELATIONS)) != now:
            ways = [Relation(team=a, other=b, relation=now) for a, b in ((team, other), (other, team))[: 1 + mutual]]
            session.edit(*(Edit.of(way, way.but(relation=chosen)) for way in reversed(ways)))
    if len(teams) > _MOST_TEAMS:
        note(f"Those are for the first {_MOST_TEAMS} of {len(teams):,} teams.")


def _teams(world: navai.World) -> list[str]:
    agents = world.agents
    own = sort_agents(agents, "team")[0] if len(agents) else []
    disguises = agents.apparent_team[agents.apparent_team != agents.team].tolist()
    return sorted({*own, *disguises, *(team for pair in world.relations for team in pair)})


def _pairs(world: navai.World, teams: list[str], one_way: bool) -> list[tuple[str, str, bool]]:
    """A line for two teams that feel alike, and otherwise one for each."""
    pairs = []
    for team, other in combinations(teams, 2):
        mutual = not one_way and world.relation(team, other) == world.relation(other, team)
        pairs += [(team, other, True)] if mutual else [(team, other, False), (other, team, False)]
    return pairs


def _stations(world: navai.World) -> Lines:
    return len(stations := world.stations), [
        (each.name, f"{len(each.users)} of {len(each.places)} taken, {len(each.waiting):,} waiting")
        for each in stations[:_MOST_LINES]
    ]


def _hazards(world: navai.World) -> Lines:
    def words(hazard: navai.Hazard) -> str:
        harm = f"{hazard.damage:g} damage a second" if hazard.damage else "no damage"
        return harm if math.isinf(hazard.time_left) else f"{harm}, {hazard.time_left:.1f} s left"

    return len(hazards := world.hazards), [(each.name, words(each)) for each in hazards[:_MOST_LINES]]


PANEL = Panel("World", draw, "right", throttled=True)
