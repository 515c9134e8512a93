"""Sorting agents into named kinds, and the colour of each name."""

import zlib
from typing import Literal

import numpy as np
from numpy.typing import NDArray

import navai
from navai.debug._colours import AMBER, BLUE, LIME, MOSS, ORANGE, PINK, RED, SAND, SKY, TEAL, VIOLET, WHITE
from navai.scenario import Stage

Rgb = tuple[float, float, float]
Sorting = Literal["state", "team", "behaviour"]

NO_BEHAVIOUR = "no behaviour"
CROWD, CROWD_INTERVAL = 256, 0.1
"""With more agents than this, their colours and overlays are brought up to date once in so many simulated seconds."""

_WEIGHTS = np.random.default_rng(0).integers(1, 2**32, 256, np.uint32)
_OTHERS = (VIOLET, TEAL, PINK, ORANGE, SKY, LIME, SAND, BLUE, AMBER, MOSS, RED)
_FAMILIAR = {
    **dict.fromkeys(("idle", "Guard", "npc", "blue"), BLUE),
    **dict.fromkeys(("chasing", "Zombie", "green"), MOSS),
    **dict.fromkeys(("in_combat", "red"), RED),
    **dict.fromkeys(("player", "StandIn", NO_BEHAVIOUR), WHITE),
    **dict.fromkeys(("calm", "Civilian"), SAND),
    "investigating": AMBER,
    "returning": TEAL,
    "striking": ORANGE,
    "fleeing": PINK,
    "Shooter": VIOLET,
}


def colour_of(name: str) -> Rgb:
    """The same for a name on every run."""
    return (_FAMILIAR.get(name) or _OTHERS[zlib.crc32(name.encode()) % len(_OTHERS)])[:3]


def classes_in(world: navai.World) -> list[type[navai.AgentBehaviour]]:
    """The classes of its behaviours, each after those that it derives from."""
    return sorted(dict.fromkeys(map(type, world.behaviours)), key=lambda kind: len(kind.__mro__))


def sort_agents(agents: navai.Agents, by: Sorting) -> tuple[list[str], NDArray[np.intp]]:
    """Names, and each agent's index in them. One that has no state goes by its behaviour's name."""
    if by != "behaviour":
        names, indices = _distinct(agents.team if by == "team" else agents.state)
        if "" in names:
            stateless = indices == names.index("")
            more, theirs = sort_agents(agents[stateless], "behaviour")
            indices[stateless] = len(names) + theirs
            names += more
        return names, indices
    classes, indices = classes_in(agents.world), np.zeros(len(agents), np.intp)
    for number, kind in enumerate(classes, 1):
        indices[agents.has_behaviour(kind)] = number
    return [NO_BEHAVIOUR, *(kind.__name__ for kind in classes)], indices


def _distinct(texts: NDArray[np.str_]) -> tuple[list[str], NDArray[np.intp]]:
    """`np.unique` by way of a hash of each, which is many times as quick as sorting text."""
    letters = np.asarray(texts).view(np.uint32).reshape(-1, texts.itemsize // 4)
    hashes = letters @ np.resize(_WEIGHTS, letters.shape[1])
    keys = np.unique(hashes)
    indices, examples = np.searchsorted(keys, hashes), np.zeros(len(keys), np.intp)
    examples[indices] = np.arange(len(indices))
    return texts[examples].tolist(), indices


def matching(stage: Stage, query: str) -> navai.Agents:
    """The agents that fit every word: an id, "dead", "alive", or part of a name, behaviour, team, state or leaf."""
    agents = stage.world.agents
    for word in query.lower().split():
        if word.isdecimal():
            fits = agents.id == int(word[:18])
        elif word in ("alive", "dead"):
            fits = agents.alive == (word == "alive")
        else:
            fits = np.array([name is not None and word in name.lower() for name in agents.name.tolist()], np.bool_)
            for by in ("behaviour", "team", "state"):
                names, indices = sort_agents(agents, by)
                fits |= np.array([word in name.lower() for name in names], np.bool_)[indices]
            for diagram in (kind.diagram() for kind in classes_in(stage.world)):
                named = [node.kind != "state" and word in node.label.lower() for node in diagram.nodes]
                if any(named):
                    fits |= np.array([*named, False])[diagram.leaves(agents)]
            for name, behaviour in stage.behaviours.items():
                if word in name.lower() and word not in type(behaviour).__name__.lower():
                    fits |= agents.has_behaviour(behaviour)
        agents = agents[fits]
    return agents


def behaviour_name(agent: navai.Agent) -> str:
    """Its behaviour's class, for people."""
    return NO_BEHAVIOUR if agent.behaviour is None else type(agent.behaviour).__name__
