"""Restoring onto behaviours whose columns or trees have been edited since the snapshot was taken."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from navai._arguments import Integers, as_integer
from navai.world.snapshots.notes import Notes
from navai.world.state.behaviour import Behaviour, Exit, is_private, public_name
from navai.world.state.layouts import fields_in, flat_type
from navai.world.state.saved import Saved
from navai.world.state.table import OWN, STORE
from navai.world.step import Simulation

_OWN_STORE = STORE + OWN


def declarations(behaviour: Behaviour) -> dict[str, Any]:
    """What a snapshot keeps of a behaviour's class, to be compared with a later version of it."""
    return {
        "columns": sorted(behaviour._columns),
        "exits": [[each.marks, each.index, *each.names] for each in behaviour._exits],
    }


def fill_gained_columns(simulation: Simulation, saved: Saved) -> None:
    """Give their defaults to the columns, and the items of columns, that behaviours have gained since."""
    table, members = simulation.table, simulation.profiles.members(simulation.profiles.all[1:])
    for profile, stored in zip(simulation.profiles.all[1:], saved.fields["behaviours"], strict=True):
        for name, (kind, default) in profile.behaviour._columns.items():
            layout = saved.fields["layouts"].get(_OWN_STORE + name)
            gained = layout is None or name not in stored.get("columns", (name,))
            if gained or (shape := flat_type(layout)["value"].shape) != kind.shape:
                column, slots = table.own[name], members[profile]
                values = np.full(column[slots].shape, default, column.dtype)
                if not gained:  # It has grown, and only its new items take the default.
                    kept = (slice(None), *map(slice, shape))
                    values[kept] = column[slots][kept]
                column[slots] = values


class Edits:
    """What has become of a snapshot's behaviours, in a world that has just been loaded from it.

    Args:
        served: For each of them, what serves its agents now, and their slots.
        notes: Takes what could not be carried over.
        recoded: Whether dropped columns have been noted already.
    """

    def __init__(
        self,
        simulation: Simulation,
        saved: Saved,
        served: Sequence[tuple[Behaviour | None, Integers]],
        originals: Sequence[Behaviour],
        notes: Notes,
        *,
        recoded: bool,
    ) -> None:
        self._simulation, self._saved, self._notes = simulation, saved, notes
        self._due: list[tuple[Exit, Behaviour, Any]] = []
        for index, ((behaviour, slots), stored) in enumerate(zip(served, saved.fields["behaviours"], strict=True)):
            if behaviour is None or stored.get("columns") == sorted(behaviour._columns):
                continue
            name = type(behaviour).__name__
            # The first release did not list each behaviour's columns. Others' rows are zero, so all of them will do.
            columns = stored.get(
                "columns", [key[len(_OWN_STORE) :] for key in saved.arrays if key.startswith(_OWN_STORE)]
            )
            for column in columns:  # A user can do nothing about those that navai's own behaviours have dropped.
                if column in behaviour._columns or not self._column(column)[slots].any():
                    continue
                if column.endswith(" marks") and "exits" not in stored and behaviour._exits:
                    text = f"a tree of {name} has been edited, and what it was running cannot be exited"
                    notes.add("action", text, slots)
                elif not (recoded or is_private(column) or behaviour.__module__.startswith("navai.behaviours")):
                    text = f"{name} no longer has the column {public_name(column)!r}, so its saved values are dropped"
                    notes.add("column", text, slots)
            self._find_exits(behaviour, originals[index] if originals else None, stored.get("exits", []), slots)

    def exit_actions(self) -> None:
        """An edited tree starts afresh, so end the actions that it was running."""
        for ending, behaviour, agents in self._due:
            ending.run(behaviour, agents[agents.exists])

    def _find_exits(self, behaviour: Behaviour, original: Behaviour | None, stored: list[Any], slots: Any) -> None:
        names = [(state, action, hook) for _, _, state, action, hook in stored]
        for number, (marks, index, _, action, _) in enumerate(stored):
            if marks in behaviour._columns:
                continue
            column = self._column(marks)
            if not len(running := slots[column[slots, as_integer("a node", index, 0, column.shape[1] - 1)] != 0]):
                continue
            agents = self._simulation.group(self._simulation, running)
            if ending := next(_successors(names, number, behaviour._exits), None):
                self._due.append((ending, behaviour, agents))
            elif original is not None:
                self._due.append((original._exits[number], original, agents))
            else:
                self._notes.add(
                    "action",
                    f"{type(behaviour).__name__} no longer has the {action!r} that {len(running):,} of its agents "
                    "were running, so its on_exit cannot be called",
                    running,
                )

    def _column(self, name: str) -> Any:
        key = _OWN_STORE + name
        return fields_in(self._saved.arrays[key], self._saved.fields["layouts"][key])["value"]


def _successors(old: list[tuple[str, str, str]], number: int, new: tuple[Exit, ...]) -> Iterator[Exit]:
    """The exits that an old one may have become, likeliest first. Where several have its names, order tells."""
    for compared in (slice(0, 3), slice(1, 3), slice(2, 3), slice(1, 2)):
        wanted = old[number][compared]
        if len(wanted) == 1 and wanted[0].endswith("lambda"):
            continue
        before = [index for index, names in enumerate(old) if names[compared] == wanted]
        after = [each for each in new if each.names[compared] == wanted]
        if len(before) == len(after):
            yield after[before.index(number)]
        elif after and "lambda" not in (hook := old[number][2]) and after[0].names[2] == hook:
            yield after[0]
