"""Bringing what an earlier version saved up to date.

The table finds each field by its name, in whichever store a file has it, and gives one that the file lacks its starting
value. So adding or moving a field needs nothing here, and renaming one needs a row in `RENAMED_FIELDS`.
"""

import numpy as np

from navai.world.state.layouts import Layout
from navai.world.state.saved import Saved
from navai.world.state.table import OWN, STORE
from navai.world.systems.tasks.search import PLACE

# Version 1's names. "value" was the one field of the store `errand`.
RENAMED_FIELDS = {
    "value": "task",
    "errand_due": "task_due",
    "errand_point": "task_point",
    "errand_sizes": "task_sizes",
    "threat": "task_target",
    "threat_id": "task_target_id",
    "next_gate": "next_portal",
    "happenings": "event_flags",
}
RENAMED_ARRAYS = {"gates": "portals"}


def is_built_in(key: str) -> bool:
    """Whether an array holds the rows of one of navai's own stores, and not of a behaviour's column."""
    return key.startswith(STORE) and not key.startswith(STORE + OWN)


def is_version_1(layouts: dict[str, Layout]) -> bool:
    """A recording's keyframes have no version of their own, so it is told by the stores."""
    return "store errand" in layouts


def with_new_names(layout: Layout) -> Layout:
    """A version 1 layout, with today's names for its fields."""
    return layout | {"fields": [[RENAMED_FIELDS.get(name, name), *rest] for name, *rest in layout["fields"]]}


def migrated(saved: Saved) -> Saved:
    """A state in today's terms. What is given is left as it is."""
    if not is_version_1(layouts := saved.fields["layouts"]):
        return saved
    empty_clues: dict[str, list[object]] = {name: [] for name in ("position", "visibility", "id", "team", "found")}
    lacking = {"clues": {"last_id": 0, **empty_clues}, "occluders": {"last_id": 0, "placed": []}}
    layouts = {key: with_new_names(each) if is_built_in(key) else each for key, each in layouts.items()}
    new = Saved(
        lacking | saved.fields | {"layouts": layouts},
        {RENAMED_ARRAYS.get(name, name): array for name, array in saved.arrays.items()},
    )
    if "places" not in new.arrays:
        new.put_rows("places", np.zeros(0, PLACE), PLACE)
    return new
