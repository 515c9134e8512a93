"""Restoring onto behaviours whose columns or trees have been edited since the snapshot was taken."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, cast

import numpy as np

from navai._archive import Arrays
from navai._arguments import as_integer
from navai.world._agents import Agents
from navai.world._layouts import flat_type
from navai.world._protocol import Thinker
from navai.world._simulation import Simulation


@dataclass(frozen=True)
class Exit:
    """An action's `on_exit`, in one of a behaviour's trees."""

    marks: str  # The tree's column of marks, which is named after its shape.
    index: int  # Where the action's mark is in that.
    names: tuple[str, str, str]  # Of the state that runs the tree, the action and the hook.
    run: Callable[[Thinker, Agents], None]


class _WithTrees(Protocol):
    _exits: tuple[Exit, ...]  # In the order that an interruption runs them.


def _exits(behaviour: Thinker) -> tuple[Exit, ...]:
    return cast(_WithTrees, behaviour)._exits


def declarations(behaviour: Thinker) -> dict[str, Any]:
    """What a snapshot keeps of a behaviour's class, to be compared with a later version of it."""
    return {
        "columns": sorted(behaviour._columns),
        "exits": [[each.marks, each.index, *each.names] for each in _exits(behaviour)],
    }


class Edits:
    """What has become of a snapshot's behaviours, in a world that has just been loaded from it.

    Attributes:
        losses: In words, what could not be carried over.
    """

    def __init__(
        self, simulation: Simulation, fields: dict[str, Any], arrays: Arrays, originals: Sequence[Thinker]
    ) -> None:
        self._simulation, self._layouts, self._arrays = simulation, fields["layouts"], arrays
        self._due: list[tuple[Exit, Thinker, Agents]] = []
        self.losses: list[str] = []
        for index, (cohort, stored) in enumerate(zip(simulation.minds.cohorts, fields["behaviours"], strict=True)):
            behaviour, name = cohort.behaviour, type(cohort.behaviour).__name__
            if stored.get("columns") == sorted(behaviour._columns):
                continue
            slots = np.flatnonzero(simulation.table.columns["cohort"] == cohort.number).astype(np.int32)
            # The first release did not list each behaviour's columns. Others' rows are zero, so all of them will do.
            columns = stored.get("columns", [key[10:] for key in arrays if key.startswith("store own ")])
            for column in columns:  # A user can do nothing about those that navai's own behaviours have dropped.
                if column in behaviour._columns or not self._column("own " + column)[slots].any():
                    continue
                if not column.startswith("_") and not type(behaviour).__module__.startswith("navai.behaviours"):
                    self.losses.append(f"{name} no longer has the column {column!r}, so its saved values are dropped")
                elif column.endswith(" marks") and "exits" not in stored and _exits(behaviour):
                    self.losses.append(f"a tree of {name} has been edited, and what it was running cannot be exited")
            self._find_exits(behaviour, originals[index] if originals else None, stored.get("exits", []), slots)

    def exit_actions(self) -> None:
        """An edited tree starts afresh, so end the actions that it was running."""
        for ending, behaviour, agents in self._due:
            ending.run(behaviour, agents[agents.exists])

    def _find_exits(self, behaviour: Thinker, original: Thinker | None, stored: list[Any], slots: Any) -> None:
        names = [(state, action, hook) for _, _, state, action, hook in stored]
        for number, (marks, index, _, action, _) in enumerate(stored):
            if marks.removeprefix("own ") in behaviour._columns:
                continue
            column = self._column(marks)
            if not len(running := slots[column[slots, as_integer("a node", index, 0, column.shape[1] - 1)] != 0]):
                continue
            agents = Agents(self._simulation, running)
            if ending := next(_successors(names, number, _exits(behaviour)), None):
                self._due.append((ending, behaviour, agents))
            elif original is not None:
                self._due.append((_exits(original)[number], original, agents))
            else:
                self.losses.append(
                    f"{type(behaviour).__name__} no longer has the {action!r} that {len(running):,} of its agents "
                    "were running, so its on_exit cannot be called"
                )

    def _column(self, name: str) -> Any:
        key = "store " + name
        return self._arrays[key].view(flat_type(self._layouts[key]))["value"]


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
