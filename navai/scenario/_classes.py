"""Behaviours by name. A file can name navai's own classes, and those that have been imported; it loads no others."""

import importlib
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar
from unicodedata import normalize

import navai
import navai.behaviours
from navai._arguments import suggest
from navai.scenario._entries import Group
from navai.scenario._placing import MOST_AGENTS
from navai.scenario._stand_in import StandIn

_T = TypeVar("_T")
_USUAL_HEIGHT = 1.8
_LENGTH_UNITS = ("m", "m/s", "m/s2")
# A scene that is saved from inside a game names these. They are imported on need, since the games are an extra.
_GAMES = "navai.demos."
_GAME_MODULES = {
    "Watchman": "_stealth.watchers",
    "SecurityCamera": "_stealth.watchers",
    "Visitor": "_stealth.visitors",
    "Officer": "_stealth.police",
    "Ghoul": "_zombies.undead",
}


def behaviour_classes() -> dict[str, type[navai.AgentBehaviour]]:
    """Every behaviour that a scenario can name: the stock ones, and then any others that have been imported.

    A class goes by its own name or, if that is taken or shared, by `module.Name`.
    """
    stock = {name: getattr(navai.behaviours, name) for name in navai.behaviours.__all__}
    others = {name: kind for name, kind in _imported().items() if kind not in (StandIn, *stock.values())}
    counts = Counter([*stock, *(kind.__name__ for kind in others.values())])
    return stock | {kind.__name__ if counts[kind.__name__] == 1 else name: kind for name, kind in others.items()}


def make_behaviours(
    tables: Mapping[str, Mapping[str, Any]], groups: Sequence[Group], given: Mapping[str, navai.AgentBehaviour]
) -> dict[str, navai.AgentBehaviour]:
    """An instance for each name that a table or a group uses, unless one is given."""
    if not (isinstance(given, Mapping) and all(isinstance(each, navai.AgentBehaviour) for each in given.values())):
        raise navai.ArgumentError(f"behaviours must be a dict of names and AgentBehaviour instances, not {given!r}")
    if (total := sum(group.size for group in groups)) > MOST_AGENTS:
        raise navai.ArgumentError(f"a scenario can have {MOST_AGENTS:,} agents, not {total:,}; lower a count")
    names = dict.fromkeys([*tables, *(group.behaviour for group in groups if group.behaviour is not None)])
    # With every name served, a spare instance can only be meant for `Stage.add`.
    if (spare := sorted(given.keys() - names.keys())) and (unserved := names.keys() - given.keys()):
        advice = suggest(spare[0], dict.fromkeys(sorted(unserved)))
        raise navai.ArgumentError(f"the scenario has no behaviour {spare[0]!r} to give an instance for; {advice}")
    return dict(given) | {name: given[name] if name in given else _make_behaviour(name, tables) for name in names}


def _make_behaviour(name: str, tables: Mapping[str, Mapping[str, Any]]) -> navai.AgentBehaviour:
    """One from its table of settings, in which `class` may name its class. With no table, `name` is a class's."""
    values = dict(tables.get(name, {}))
    wanted, classes = str(values.pop("class", name)), behaviour_classes()
    kind = (
        (classes | {"StandIn": classes.get("StandIn", StandIn)}).get(wanted)
        or _imported().get(wanted)
        or _of_a_game(wanted)
    )
    if kind is None:
        advice = suggest(wanted, classes if name in tables else {**tables, **classes})
        raise navai.ArgumentError(
            f"there is no behaviour {wanted!r} (one of your own must be imported first, "
            f"as by the command line's --import); {advice}"
        )
    try:
        behaviour = kind()
        behaviour.settings.assign(values)
    except navai.ArgumentError as error:
        raise navai.ArgumentError(f"in behaviours.{name}, {error}") from None
    except TypeError as error:
        raise navai.ArgumentError(f"{wanted} cannot be made ({error}); give `build` an instance for {name!r}") from None
    except navai.NavaiError:
        raise
    except Exception as error:
        raise navai.BehaviourError(f"making {wanted} raised {type(error).__name__}: {error}") from error
    return behaviour


def _of_a_game(wanted: str) -> type[navai.AgentBehaviour] | None:
    if (name := wanted.removeprefix(_GAMES)) not in _GAME_MODULES:
        return None
    if name == wanted:
        warnings.warn(
            f"no {name} of your own has been imported, so it is the demo's; to mean that, write {_GAMES + name!r}",
            navai.NavaiWarning,
            stacklevel=2,
        )
    try:
        kind: type[navai.AgentBehaviour] = getattr(importlib.import_module(_GAMES + _GAME_MODULES[name]), name)
    except ImportError as error:
        raise navai.NavaiError(f'{wanted} needs the demos ({error}): pip install "navai[demos]"') from None
    return kind


def class_name(kind: type) -> str:
    """The name by which a scenario finds a class."""
    if kind.__module__ == _GAMES + _GAME_MODULES.get(kind.__name__, ""):
        return _GAMES + kind.__name__
    if kind is StandIn and "StandIn" not in behaviour_classes():
        return "StandIn"
    return kind.__name__ if behaviour_classes().get(kind.__name__) is kind else _full_name(kind)


def scale_lengths(settings: navai.Settings, agent_height: float) -> None:
    """Fit every length, speed and acceleration to an agent of unusual height, as far as its range allows."""
    declared = settings.model_json_schema()["properties"]
    for name, value in settings:
        if isinstance(value, navai.Settings):
            scale_lengths(value, agent_height)
        elif declared[name].get("unit") in _LENGTH_UNITS and isinstance(value, float):
            scaled = float(f"{value * agent_height / _USUAL_HEIGHT:.4g}")
            least, most = declared[name].get("minimum", scaled), declared[name].get("maximum", scaled)
            setattr(settings, name, min(max(scaled, least), most))


def differences(values: Mapping[str, Any], defaults: Mapping[str, Any], keep: Any = None) -> dict[str, Any]:
    """The nested values that are not their defaults, and any that the nested mapping `keep` holds."""
    kept, result = keep if isinstance(keep, Mapping) else {}, {}
    for name, value in values.items():
        if isinstance(value, Mapping) and isinstance(defaults.get(name), Mapping):
            if inner := differences(value, defaults[name], kept.get(name)):
                result[name] = inner
        elif name in kept or name not in defaults or value != defaults[name]:
            result[name] = value
    return result


def look_up(what: str, name: str, choices: Mapping[str, _T]) -> _T:
    """The choice of that name, or an error that offers the others."""
    if name in choices:
        return choices[name]
    for key, choice in choices.items():  # An accent may be one character or two, by the program that wrote it.
        if normalize("NFC", key) == normalize("NFC", name):
            return choice
    raise navai.ArgumentError(f"there is no {what} {name!r}; {suggest(name, choices)}")


def _imported() -> dict[str, type[navai.AgentBehaviour]]:
    """By full name. A class that has been defined again, as in a notebook, is found in its latest form."""
    return {_full_name(kind): kind for kind in _descendants(navai.AgentBehaviour)}


def _descendants(base: type[navai.AgentBehaviour]) -> Iterator[type[navai.AgentBehaviour]]:
    for kind in base.__subclasses__():
        yield kind
        yield from _descendants(kind)


def _full_name(kind: type) -> str:
    return f"{kind.__module__}.{kind.__name__}"
