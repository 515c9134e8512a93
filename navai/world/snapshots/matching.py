"""Choosing the instance that serves as each of a snapshot's behaviours. Restoring sets its settings, so it matters."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from navai._errors import ArgumentError
from navai.world.state.behaviour import Behaviour

_Tuning = frozenset[tuple[str, str]]
_MOST_COMPARED = 64  # Tunings, for each that has no equal. It keeps thousands of instances from taking long.


def match(
    stored: Sequence[Mapping[str, Any]],
    given: Sequence[Behaviour],
    originals: Sequence[Behaviour | None],
    own: Sequence[Behaviour],
    known: Mapping[int, Behaviour],
) -> list[Behaviour]:
    """An instance for each stored behaviour: one that is given, the one that was saved, the world's own or a new one.

    Args:
        originals: The instances that were saved, with None for any that is not known.
        known: By id, those that have served in this world. Another world's are copied, and not taken over.
    """
    offered = {id(each) for each in given}
    saved = {index: each for index, each in enumerate(originals) if each is not None}
    chosen = {index: each for index, each in saved.items() if id(each) in offered}
    _choose(stored, given, chosen)
    chosen = {index: each for index, each in saved.items() if id(each) in known} | chosen
    _choose(stored, own, chosen)
    owners = {each["settings_of"]: chosen[index] for index, each in enumerate(stored) if index in chosen}
    for index, each in enumerate(stored):
        if index not in chosen:
            new = chosen[index] = saved[index]._copy() if index in saved else made(each["class"])
            shared = owners.setdefault(each["settings_of"], new).settings
            if isinstance(shared, type(new.settings)):
                new.settings = shared
    return [chosen[index] for index in range(len(stored))]


def made(name: str) -> Behaviour:
    """A new instance of the one imported class that has a name."""
    kinds = {kind for kind in Behaviour._kinds() if kind.__qualname__ == name}
    try:
        (kind,) = kinds
        return kind()
    except (TypeError, ValueError):
        shown = name if name.isprintable() else repr(name)
        raise ArgumentError(
            f"the snapshot needs a {shown}; pass one, as in restore(snapshot, behaviours=[{shown}()])"
        ) from None


def _choose(stored: Sequence[Mapping[str, Any]], candidates: Sequence[Behaviour], chosen: dict[int, Behaviour]) -> None:
    """Fill what places it can, class by class."""
    taken = {id(each) for each in chosen.values()}
    places: dict[str, list[int]] = defaultdict(list)
    for index, each in enumerate(stored):
        if index not in chosen:
            places[each["class"]].append(index)
    free: dict[str, list[Behaviour]] = defaultdict(list)
    for key, behaviour in {id(each): each for each in candidates}.items():
        if key not in taken:
            free[type(behaviour).__qualname__].append(behaviour)
    for name in places.keys() & free.keys():
        wanted = [frozenset(_leaves(stored[index]["settings"])) for index in places[name]]
        present = [frozenset(_leaves(each.settings._stored())) for each in free[name]]
        if len(wanted) <= len(present):
            pairs = list(enumerate(_likest(wanted, present)))
        else:
            pairs = [(place, instance) for instance, place in enumerate(_likest(present, wanted))]
        chosen.update({places[name][place]: free[name][instance] for place, instance in pairs})


def _likest(few: list[_Tuning], many: list[_Tuning]) -> Iterator[int]:
    """For each of the few, which of the many is most like it and not a later one's equal. Ties go by order."""
    left: dict[_Tuning, deque[int]] = {}
    for index, tuning in enumerate(many):
        left.setdefault(tuning, deque()).append(index)
    awaited = Counter(few)
    for tuning in few:
        awaited[tuning] -= 1
        best = tuning
        if best not in left:
            spare = islice((each for each, rows in left.items() if len(rows) > awaited[each]), _MOST_COMPARED)
            best = min(spare, key=lambda each: (len(each ^ tuning), left[each][0]))
        yield left[best].popleft()
        if not left[best]:
            del left[best]


def _leaves(values: Any, path: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(values, dict):
        for name, value in values.items():
            yield from _leaves(value, f"{path}.{name}")
    else:
        yield path, repr(values)
