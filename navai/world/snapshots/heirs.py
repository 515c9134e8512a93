"""Finding what serves as each of a snapshot's behaviours, when classes may have been renamed, replaced or deleted."""

from collections.abc import Mapping, Sequence
from typing import Any

from navai._errors import ArgumentError
from navai.world.snapshots.matching import match
from navai.world.snapshots.recoding import Heir
from navai.world.snapshots.renames import Renames, short_name
from navai.world.snapshots.replacing import Replacement
from navai.world.state.behaviour import Behaviour


def find_heirs(
    stored: Sequence[Mapping[str, Any]],
    given: Sequence[Behaviour],
    originals: Sequence[Behaviour],
    chains: Sequence[Sequence[Replacement]],
    own: Sequence[Behaviour],
    known: Mapping[int, Behaviour],
    renames: Renames,
    *,
    adapt: bool,
) -> list[Heir]:
    """`match`, for those that are left to it. `chains` has what has replaced each original since the snapshot."""
    kinds = [*map(type, (*given, *own, *originals)), *Behaviour._kinds()]
    classes = {name: kind.__qualname__ for kind in reversed(kinds) for name in (kind.__name__, kind.__qualname__)}
    present, offered = set(classes.values()), {type(each).__qualname__ for each in given}
    names = {name: name for name in (each["class"] for each in stored)}
    for name in names:
        for new in renames.among({name, short_name(name)}, classes).values():
            names[name] = classes[new]
    heirs, wanted = [Heir(None) for _ in stored], {}
    for index, each in enumerate(stored):
        name = names[each["class"]]
        if chains and (chain := chains[index]) and name == each["class"] and name not in offered:
            heirs[index] = Heir(chain[-1].new, chain)
        elif name in present:
            wanted[index] = {**each, "class": name}
        elif not adapt:
            shown = name if name.isprintable() else repr(name)
            raise ArgumentError(
                f"the snapshot needs a {shown}; pass one, as in restore(snapshot, behaviours=[{shown}()]). If the "
                "class has a new name, say so in `renamed`; if it has gone, pass adapt=True"
            )
    same = [originals[at] if originals and wanted[at]["class"] == stored[at]["class"] else None for at in wanted]
    busy = {id(each.behaviour) for each in heirs}
    chosen = match(list(wanted.values()), given, same, [each for each in own if id(each) not in busy], known)
    for index, behaviour in zip(wanted, chosen, strict=True):
        heirs[index].behaviour = behaviour
    return heirs
