"""The options that bake a navmesh's level again as it was."""

import math
from typing import Any

import navai
from navai.scenario._entries import BakeOptions, chosen_in

_ROUNDED = ("tile_size", "min_island_area")  # `options_of` may leave these open, or give them in whole cells.


def options_of(mesh: navai.NavMesh, changes: BakeOptions | None = None) -> BakeOptions:
    """The navmesh's own settings, under those of `changes` that were given. Sizes that no longer suit are left open."""
    given = {} if changes is None else chosen_in(changes)
    old = {name: getattr(mesh.settings, name) for name in BakeOptions.model_fields if name != "sizes"}
    old["sizes"] = {name: _size_of(own) for name, own in list(mesh.sizes.items())[1:]} or None
    new = old | given
    changed = {name for name in given if given[name] != old[name]}
    radius, height = new["agent_radius"], new["agent_height"]
    coarsest = radius / 2 if "agent_radius" in changed and radius < old["agent_radius"] else radius * 8
    if "cell_size" not in given and not radius / 32 <= old["cell_size"] <= coarsest:
        new["cell_size"] = None
    unsuited = {
        "cell_height": changed & {"agent_height", "max_climb"} or not height / 250 <= old["cell_height"] <= height / 3,
        "tile_size": "solo" in (old["mode"], new["mode"]) or not _holds_tiles(old["tile_size"], new["cell_size"]),
        "min_island_area": math.isclose(old["min_island_area"], 4 * old["agent_radius"] * old["agent_radius"]),
        "mode": old["mode"] == "solo" and ("tile_size" in given or new["cell_size"] != old["cell_size"]),
    }
    return BakeOptions(**{name: value for name, value in new.items() if name in given or not unsuited.get(name)})


def _size_of(settings: navai.BakeSettings) -> dict[str, float]:
    names = "agent_radius", "agent_height", "max_climb", "max_slope", "cell_size", "cell_height", "min_island_area"
    return {name: value for name in (*names, "crouch_height") if (value := getattr(settings, name)) is not None}


def _holds_tiles(tile: float, cell: float | None) -> bool:
    return bool(cell and 16 <= tile / cell <= 1024)


def without_usual_sizes(options: BakeOptions) -> BakeOptions:
    """The same, but for sizes such as `bake` chooses by itself, so that those follow a change of the agent."""
    cell, layer, tile, radius = options.cell_size, options.cell_height, options.tile_size, options.agent_radius
    usual: dict[str, Any] = {
        "cell_size": cell and math.isclose(cell, radius / 4),
        "cell_height": layer and options.agent_height / 144 < layer < options.agent_height / 71,
        "tile_size": tile and math.isclose(tile, 32 * radius),
        "mode": True,
    }
    return BakeOptions(**{name: value for name, value in options if not usual.get(name)})


def describes(options: BakeOptions, mesh: navai.NavMesh) -> bool:
    """Whether a navmesh may have been baked with these."""
    told = options_of(mesh)
    fixed = [name for name, value in options if value not in (None, "auto")]
    wanted, baked = options.sizes or {}, mesh.sizes
    return (
        all(getattr(options, name) == getattr(told, name) for name in fixed if name not in (*_ROUNDED, "sizes"))
        and wanted.keys() == (told.sizes or {}).keys()
        and all(
            key in _ROUNDED or getattr(baked[name], key, None) == own[key]
            for name, own in wanted.items()
            for key in own
        )
    )
