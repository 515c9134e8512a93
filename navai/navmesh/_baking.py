"""`bake`: from a level to a navmesh."""

import warnings
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from navai._arguments import Floats, as_number, as_threads, format_point
from navai._errors import ArgumentError, BakeError, NavaiWarning, needing_memory
from navai._jobs import as_executor
from navai._native import core
from navai.level import Level, load_level
from navai.navmesh._contents import Contents
from navai.navmesh._link_finding import DROP_AREA, JUMP_AREA, find_links
from navai.navmesh._live import LiveMesh, make_network, open_graph
from navai.navmesh._mesh import NavMesh
from navai.navmesh._placing import Tile, with_doors_and_areas
from navai.navmesh._scraps import Islands, scraps_warning
from navai.navmesh._settings import CROUCH_AREA, CROUCH_COST, BakeSettings, Grid
from navai.navmesh._sizes import naming_the_size, wishes_by_size
from navai.navmesh._sizing import Wishes, plan_bake
from navai.navmesh._survey import Survey
from navai.navmesh._tiles import Progress, bake_tiles, building_tree, spread_tiles

if TYPE_CHECKING:
    from navai.level._loading import LevelSource

_CLIMB = 0.4
_CALLER = 3  # Frames up from a warning, past the decorator.
_ENCLOSED_SHARE = 0.99  # Of an island's area. A hall with one-sided walls and an open door must not count.


@needing_memory("bake the level", "use fewer threads, a larger cell_size, or `bounds` in load_level")
def bake(
    level: "Level | LevelSource",
    *,
    agent_radius: float = 0.4,
    agent_height: float = 1.8,
    crouch_height: float | None = None,
    max_climb: float | None = None,
    max_slope: float = 45.0,
    cell_size: float | None = None,
    cell_height: float | None = None,
    mode: Literal["auto", "solo", "tiled"] = "auto",
    tile_size: float | None = None,
    min_island_area: float | None = None,
    keep_enclosed: bool = False,
    max_drop: float = 0.0,
    max_jump: float = 0.0,
    reachable_from: ArrayLike | None = None,
    sizes: Mapping[str, Mapping[str, Any]] | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
    executor: Executor | None = None,
) -> NavMesh:
    """Bake a level into a navmesh with Recast. Ctrl-C stops it. Lengths are in metres.

    Args:
        level: A `Level`, or anything that `load_level` takes.
        agent_radius: How far the mesh keeps from walls and ledges.
        agent_height: The headroom that it needs.
        crouch_height: Also bake ground with only this much headroom, as the area "crouch", which costs 2.
        max_climb: The highest step. By default 0.4, or the level's own `step_height`, as a Quake map has.
        max_slope: The steepest ground, in degrees.
        cell_size: The width of a voxel. By default a quarter of the radius, or up to half for a large level.
        cell_height: The height of a voxel. By default about a 72nd of the agent's height.
        mode: One piece, or tiles that bake on all cores and are quick to edit. "auto" chooses by size.
        tile_size: The width of a tile. By default 32 times the radius.
        min_island_area: Islands of fewer square metres are dropped. By default, a square as wide as the agent.
        keep_enclosed: Whether to keep ground that is inside a solid.
        max_drop: Find one-way links, of the area "drop", down ledges up to this high. 0 finds none.
        max_jump: Find links, of the area "jump", over gaps up to this wide from brink to brink. 0 finds none.
        reachable_from: Points, shape (n, 3). Keep only what can be reached from them, with every door open.
        sizes: Further sizes of agent, by name: `{"ogre": dict(agent_radius=1.1, agent_height=3.2)}`. Each may set those
            two, `crouch_height`, `max_climb`, `max_slope`, `cell_size`, `cell_height`, `tile_size` and
            `min_island_area`.
        threads: How many to use, for the bake and for later batches. By default, all cores. The result is the same.
        progress: Called about ten times a second with the tiles done and the total.
        executor: Bake the tiles on its workers, sending each only the triangles that it needs. The result is the same.

    Raises:
        BakeError: The level gives no navmesh, or is too large. The message names the likely cause and the remedy.
        WorkerError: The executor failed.
    """
    source = level._standalone() if isinstance(level, Level) else load_level(level)
    wishes = Wishes.checked(
        agent_radius=agent_radius,
        agent_height=agent_height,
        max_climb=_usual_climb(source, as_number("agent_height", agent_height)) if max_climb is None else max_climb,
        max_slope=max_slope,
        cell_size=cell_size,
        cell_height=cell_height,
        tile_size=tile_size,
        min_island_area=min_island_area,
        keep_enclosed=keep_enclosed,
        mode=mode,
        max_drop=max_drop,
        max_jump=max_jump,
        reachable_from=reachable_from,
        crouch_height=crouch_height,
    )
    radius, height, others = wishes.agent_radius, wishes.agent_height, wishes_by_size(sizes, wishes)
    if progress is not None and not callable(progress):
        raise ArgumentError(f"progress must be a function of (done, total), not {progress!r}")
    drop, jump = wishes.max_drop, wishes.max_jump
    count, workers, report = as_threads(threads), as_executor(executor), progress or (lambda done, total: None)

    with building_tree(source, count):
        survey = Survey(source, wishes.max_slope, height)
        if cell_size is None:
            survey.refuse_giant_scale()
        grid, tiles = plan_bake(survey, wishes)
    if cell_size is None and (doubt := survey.doubt_if_giant()):
        warnings.warn(doubt, NavaiWarning, _CALLER)
    plans = {}
    for name, own in others.items():
        with naming_the_size(name):
            alike = survey if own.max_slope == wishes.max_slope else Survey(source, own.max_slope, own.agent_height)
            plans[name] = alike, *plan_bake(alike, own, grid.settings)
    contents = Contents.of_level(source)
    if any(each.crouch_height for each in (wishes, *others.values())):
        contents.area_costs.setdefault(CROUCH_AREA, CROUCH_COST)
    done, total = 0, len(tiles) + sum(len(plan[2]) for plan in plans.values())

    def recast(grid: Grid, tiles: list[Tile]) -> core.Surface:
        nonlocal done
        job = source, grid, contents, tiles, count, lambda so_far, _: report(done + so_far, total)
        surface = bake_tiles(*job) if workers is None else spread_tiles(*job, workers)
        done += len(tiles)
        report(done, total)
        return surface

    cleared = _ground(survey, grid, tiles, contents, recast)
    for area, wanted in ((DROP_AREA, drop), (JUMP_AREA, jump)):
        if wanted:
            contents.add_area(area)  # So that a filter can name it, even if nothing is found.
    found = [
        contents.add_link(link) for link in find_links(source, grid.settings, cleared, contents, drop, jump, count)
    ]
    islands = Islands.of(cleared, contents)
    if doubt := survey.doubt_about_up(broken_up=islands.broken_up) or survey.doubt_if_miniature():
        warnings.warn(doubt, NavaiWarning, _CALLER)
    if doubt := survey.doubt_about_slopes(grid):
        warnings.warn(doubt, NavaiWarning, _CALLER)
    if islands.are_scraps(survey, radius):
        warnings.warn(scraps_warning(survey, wishes, islands, count), NavaiWarning, _CALLER)

    def finished(surface: core.Surface, grid: Grid, links: list[int]) -> core.Surface:
        if wishes.reachable_from is not None:
            surface = _reachable_part(surface, contents, np.reshape(wishes.reachable_from, (-1, 3)), links)
        return with_doors_and_areas(surface, contents, grid, count)

    live = LiveMesh(source, grid, finished(cleared, grid, found), contents, rebakeable=True, threads=count)
    for name, (own_survey, own_grid, own_tiles) in plans.items():
        with naming_the_size(name):
            surface = _ground(own_survey, own_grid, own_tiles, contents, recast)
            live.add_size(name, own_grid, finished(surface, own_grid, []))
    return NavMesh(live)


def _ground(
    survey: Survey,
    grid: Grid,
    tiles: list[Tile],
    contents: Contents,
    recast: Callable[[Grid, list[Tile]], core.Surface],
) -> core.Surface:
    """The tiles for one size, without junk."""
    surface = recast(grid, tiles)
    settings = grid.settings
    cleared = _without_junk(surface, settings, contents)
    if cleared.polygon_count:
        return cleared
    # Each rule is lifted in turn, to find the one that left nothing.
    small = _without_junk(surface, replace(settings, min_island_area=0), contents)
    enclosed = _without_junk(surface, replace(settings, keep_enclosed=True), contents)
    if enclosed.polygon_count or (not small.polygon_count and surface.describe_polygons()["enclosed"].any()):
        raise BakeError("all the ground is inside a solid. Turn the walls to face inwards, or set keep_enclosed=True")
    raise survey.why_nothing_baked(settings, Islands.of(small, Contents()).areas[0] if small.polygon_count else 0)


def _usual_climb(level: Level, height: float) -> float:
    """A format's step is meant for its own player, so an agent that is much smaller does not get all of it."""
    return _CLIMB if level.step_height is None else min(level.step_height, max(height / 2, _CLIMB))


def _without_junk(surface: core.Surface, settings: BakeSettings, contents: Contents) -> core.Surface:
    """Drops whole islands that are tiny or inside a solid. Judging islands keeps tile borders from mattering."""
    polygons = surface.describe_polygons()
    graph = open_graph(make_network(surface, Contents()))
    islands = graph.polygon_islands()
    sizes = np.bincount(islands, polygons["size"])
    keep = sizes >= max(settings.min_island_area, 1e-9)
    if ends := [point for link in contents.links.values() for point in (link.start, link.end)]:
        linked = graph.locate(np.array(ends), -1, 1)[1]
        keep[linked[linked >= 0]] = True  # A stepping stone is small on purpose.
    if not settings.keep_enclosed:
        keep &= np.bincount(islands, polygons["size"] * polygons["enclosed"]) < _ENCLOSED_SHARE * sizes
    return surface if keep.all() else surface.with_only(keep[islands].view(np.uint8))


def _reachable_part(surface: core.Surface, contents: Contents, seeds: Floats, found: list[int]) -> core.Surface:
    """Also takes out the `found` links that start on cleared ground, which would attach to the floor beneath."""
    graph = open_graph(make_network(surface, contents))
    lost = graph.locate(seeds, -1, 1)[0] < 0
    if lost.any() or not len(seeds):
        what = f"holds {format_point(seeds[lost][0])}, which is off the navmesh" if len(seeds) else "is empty"
        raise BakeError(f"reachable_from {what}; give points on the floor")
    in_reach = graph.polygons_in_reach(seeds)
    starts = np.array([contents.links[number].start for number in found]).reshape(-1, 3)
    for number, polygon in zip(found, graph.locate(starts, -1, 1)[0], strict=True):
        if not in_reach[polygon]:
            del contents.links[number]
    return surface.with_only(in_reach.view(np.uint8))
