"""The benchmarks, one module to a group. Each module's docstring says what is measured, and how.

Its first paragraph goes on docs/benchmarks.md, so run `python -m benchmarks.page` after changing one.
"""

from collections.abc import Callable, Iterator

from benchmarks.groups import (
    bake,
    calls,
    characters,
    crowd,
    demos,
    drawing,
    endurance,
    features,
    guards,
    importing,
    jams,
    large_crowd,
    large_town,
    learning,
    load,
    many_guards,
    moving_crate,
    obstacle,
    open_ground,
    paths,
    people,
    physics,
    quality,
    rays,
    scaling,
    shortest_paths,
    streaming,
    tactics,
    trees,
)
from benchmarks.rows import Row
from benchmarks.run import Run

GROUPS: dict[str, Callable[[Run], Iterator[Row]]] = {
    "importing": importing.measure,
    "load": load.measure,
    "bake": bake.measure,
    "paths": paths.measure,
    "shortest-paths": shortest_paths.measure,
    "obstacle": obstacle.measure,
    "moving-crate": moving_crate.measure,
    "large-town": large_town.measure,
    "streaming": streaming.measure,
    "rays": rays.measure,
    "follow": crowd.measure_following,
    "goals": crowd.measure_goals,
    "small-crowd": crowd.measure_small,
    "open-ground": open_ground.measure,
    "large-crowd": large_crowd.measure,
    "trees": trees.measure,
    "guards": guards.measure,
    "many-guards": many_guards.measure,
    "features": features.measure,
    "calls": calls.measure,
    "scaling": scaling.measure,
    "tactics": tactics.measure,
    "physics": physics.measure,
    "learning": learning.measure,
    "drawing": drawing.measure,
    "characters": characters.measure,
    "quality": quality.measure,
    "jams": jams.measure,
    "people": people.measure,
    "endurance": endurance.measure,
    "demos": demos.measure,
}
