"""The further sizes of agent that one bake serves."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from navai._arguments import as_choice, as_name, as_number
from navai._errors import ArgumentError, BakeError
from navai.navmesh._filter import DEFAULT_SIZE
from navai.navmesh._sizing import Wishes

MOST_SIZES = 16

_OF_THE_GRID = ("cell_size", "cell_height", "tile_size", "min_island_area")
_SETTINGS = ("agent_radius", "agent_height", "max_climb", "max_slope", "crouch_height", *_OF_THE_GRID)


def wishes_by_size(sizes: Mapping[str, Mapping[str, Any]] | None, usual: Wishes) -> dict[str, Wishes]:
    """What a size does not say of its agent is the bake's own. Its grid is chosen afresh."""
    if sizes is None:
        return {}
    if not isinstance(sizes, Mapping) or not all(isinstance(each, Mapping) for each in sizes.values()):
        raise ArgumentError(
            f'sizes must be a dictionary such as {{"ogre": {{"agent_radius": 1.1}}}}, not {sizes!r:.60}'
        )
    if len(sizes) >= MOST_SIZES:
        raise ArgumentError(
            f"sizes has {len(sizes):,} sizes, and the limit is {MOST_SIZES - 1}; let similar agents share one"
        )
    found = {}
    for name, given in sizes.items():
        if as_name("a size's name", name) == DEFAULT_SIZE:
            raise ArgumentError(f"the size {DEFAULT_SIZE!r} is the bake's own; set it by agent_radius and the rest")
        with naming_the_size(name):
            own = {as_choice("a setting", key, _SETTINGS): value for key, value in given.items()}
            height = as_number("agent_height", own.get("agent_height", usual.agent_height), above=0)
            climb = usual.max_climb if height >= usual.agent_height else min(usual.max_climb, height / 2)
            crouch = usual.crouch_height if height == usual.agent_height else None
            derived = dict.fromkeys(_OF_THE_GRID) | {"max_climb": climb, "crouch_height": crouch}
            found[name] = Wishes.checked(**vars(usual) | derived | own)
    return found


@contextmanager
def naming_the_size(name: str) -> Iterator[None]:
    """Says which size an error is of."""
    try:
        yield
    except (ArgumentError, BakeError) as error:
        raise type(error)(f"for the size {name!r}, {error}") from None
