"""`load_level`: select, place and clip what a reader returns."""

import reprlib
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from navai._arguments import (
    MAX_COORDINATE,
    Booleans,
    FilePath,
    Floats,
    Integers,
    as_choice,
    as_flag,
    as_floats,
    as_integer,
    as_number,
)
from navai._errors import ArgumentError, LevelError, NavaiError, NavaiWarning, needing_memory
from navai.level._appearance import Appearance
from navai.level._appearance_building import build_appearance, warn_of
from navai.level._clipping import clip_to_box
from navai.level._level import Level
from navai.level._placing import Geometry, place_nodes, place_parts
from navai.level._pruning import prune_materials, prune_nodes
from navai.level._scene import Indices, Scene
from navai.level._selection import as_patterns, select_nodes
from navai.level._sources import open_source, reading, usual_space

if TYPE_CHECKING:
    import pygltflib
    import trimesh

    LevelSource: TypeAlias = FilePath | pygltflib.GLTF2 | trimesh.Trimesh | trimesh.Scene

_TO_Y_UP = {"y": ((1, 0, 0), (0, 1, 0), (0, 0, 1)), "z": ((1, 0, 0), (0, 0, 1), (0, -1, 0))}


@needing_memory("load this level", "split it into several files, or leave parts out with `include` or `exclude`")
def load_level(
    source: "LevelSource",
    *,
    scale: float | None = None,
    up: Literal["y", "z"] | None = None,
    flip: bool = False,
    include: str | Iterable[str] | None = None,
    exclude: str | Iterable[str] | None = None,
    bounds: ArrayLike | None = None,
    scene: int | str | None = None,
    allow_outside: bool = False,
    concave_faces: bool = True,
) -> Level:
    """Read a level as world-space triangles, in metres with Y up.

    What `include`, `exclude` and `bounds` leave out is gone, with its names, extras, materials and markup.

    Args:
        source: A .gltf, .glb, .map, .obj, .ply or .stl file, a `pygltflib.GLTF2`, or a trimesh `Trimesh` or `Scene`.
        scale: Metres in one of the file's units: 0.01 for centimetres. By default 1, or 1/32 for a .map.
        up: The file's up axis. With "z", its point (x, y, z) becomes (x, z, -y). By default "y"; "z" for a .map.
        flip: Whether to turn every face round, for a file whose triangles are wound clockwise.
        include: Keep only nodes whose name, or an ancestor's, matches one of these glob patterns.
        exclude: Leave out nodes whose name, or an ancestor's, matches. This wins over `include`.
        bounds: The lowest and highest corner of a box to cut the level to, shape (2, 3), after `scale` and `up`.
        scene: A glTF scene's index or name. By default, the file's own default, or else its first.
        allow_outside: Whether a file may use buffers and images outside its own folder. Nothing is ever downloaded.
        concave_faces: Whether to follow the outline of concave OBJ and PLY faces. If not, every face becomes
            a fan, as in RecastDemo, which can cover a notch such as a doorway.

    Raises:
        LevelError: The file is missing, damaged or past a limit.
        ArgumentError: An option cannot be used, or selects nothing.
    """
    usual_scale, usual_up = usual_space(source)
    axis = as_choice("up", usual_up if up is None else up, _TO_Y_UP)
    to_world = np.eye(4)
    to_world[:3, :3] = _TO_Y_UP[axis]
    to_world[:3, :3] *= as_number("scale", usual_scale if scale is None else scale, above=0, most=MAX_COORDINATE)
    included, excluded = as_patterns("include", include), as_patterns("exclude", exclude)
    box = None if bounds is None else _as_box(bounds)
    if scene is not None and not isinstance(scene, str):
        scene = as_integer("scene", scene, 0, 2**31 - 1)
    for name, flag in (("allow_outside", allow_outside), ("concave_faces", concave_faces), ("flip", flip)):
        as_flag(name, flag)

    recipe = _Recipe(source, to_world, axis, flip, included, excluded, box, scene, allow_outside, concave_faces)
    level, read, _, _ = recipe.load()
    warn_of(read.doubts, f"{level.source} are left out or guessed at")
    return level


@dataclass(frozen=True, eq=False)
class _Recipe:
    """A source and its checked options. A level keeps this, and not the file's bytes, in case it is drawn."""

    source: Any
    to_world: Floats
    up: str
    flip: bool
    include: tuple[str, ...]
    exclude: tuple[str, ...]
    box: Floats | None
    scene: int | str | None
    allow_outside: bool
    concave_faces: bool

    def load(self) -> tuple[Level, Scene, Booleans, Indices]:
        """The level, the scene that it came from, which of the scene's nodes were selected, and those that stayed."""
        path, read = open_source(self.source, self.scene, self.allow_outside, self.concave_faces, self.up)
        with reading(path or f"the {type(self.source).__name__}"):
            scene = read()
            nodes, wanted = place_nodes(scene, self.to_world), select_nodes(scene, self.include, self.exclude)
            geometry = place_parts(list(scene.parts(wanted)), scene.names, self.to_world)
        owners, stayed = geometry.nodes, np.arange(len(nodes))
        if self.box is not None and len(geometry.triangles):
            geometry = _clip(geometry, self.box)
        if self.box is not None or not wanted.all():
            kept = prune_nodes(nodes, wanted, self.box, owners, geometry.nodes)
            nodes, stayed = list(kept.values()), np.array(list(kept), np.intp)
            geometry = geometry._replace(nodes=np.searchsorted(stayed, geometry.nodes))
        materials, triangle_materials = prune_materials(scene.materials, geometry.materials)
        level = Level(
            geometry.vertices,
            geometry.triangles[:, ::-1] if self.flip else geometry.triangles,
            nodes=nodes,
            triangle_nodes=geometry.nodes,
            materials=materials,
            triangle_materials=triangle_materials,
            source=path.name if path else None,
        )
        level._files = tuple(dict.fromkeys(file.absolute() for file in (path, *scene.files) if file))
        if path:
            level._load_again = replace(self, source=path.absolute()).level
        if scene.step_height is not None:
            level._step_height = scene.step_height * float(np.abs(self.to_world[:3, :3]).max())
        if scene.looks is not None:
            level._read_appearance = replace(self, source=path.absolute() if path else self.source).appearance
        return level, scene, wanted, stayed

    def level(self) -> Level:
        """Only the level."""
        return self.load()[0]

    def appearance(self, level: Level, drawn: Booleans) -> Appearance | None:
        """The looks of a level that was loaded earlier; None, with a warning, if they can no longer be had."""
        name = level.source or "the level"
        try:
            again, scene, wanted, stayed = self.load()
            if scene.looks is None or not _same_shape(level, again):
                raise LevelError("its source has changed since it was loaded; load it again")
            # What a node that has gone still shows, such as the sun outside the bounds, goes to its parent.
            heirs = _heirs(scene.parents, stayed)
            with reading("its looks"):
                looks = scene.looks(wanted & np.append(drawn, True)[heirs])
                appearance = build_appearance(looks, scene.names, self.to_world, self.box, self.flip)
        except NavaiError as error:
            warnings.warn(f"{name} will be drawn in plain colours: {error}", NavaiWarning, 5)
            return None
        warn_of(looks.doubts, f"{name} will look plain")
        return appearance if len(stayed) == len(heirs) else _renumbered(appearance, heirs.clip(0).astype(np.int32))


def _heirs(parents: Sequence[int], stayed: Indices) -> Indices:
    """For each of a scene's nodes, its index in the level, or else that of its nearest ancestor there, or -1."""
    heirs = {-1: -1} | {node: number for number, node in enumerate(stayed.tolist())}
    return np.array([heirs.setdefault(node, heirs[parent]) for node, parent in enumerate(parents)], np.intp)


def _renumbered(appearance: Appearance, numbers: Integers) -> Appearance:
    return Appearance(
        tuple(replace(each, triangle_nodes=numbers[each.triangle_nodes]) for each in appearance.primitives),
        tuple(replace(light, node=int(numbers[light.node])) for light in appearance.lights),
    )


def _same_shape(first: Level, second: Level) -> bool:
    return len(first._nodes) == len(second._nodes) and all(
        np.array_equal(getattr(first, name), getattr(second, name))
        for name in ("vertices", "triangles", "triangle_nodes")
    )


def _as_box(bounds: ArrayLike) -> Floats:
    wanted = "two corners ((x, y, z), (x, y, z)), the first lower than the second on every axis"
    box = as_floats("bounds", bounds, wanted)
    if box.shape != (2, 3) or not (box[0] < box[1]).all():
        raise ArgumentError(f"bounds must be {wanted}, not {reprlib.repr(box.tolist())}")
    return box.copy()


def _clip(geometry: Geometry, box: Floats) -> Geometry:
    clipped = clip_to_box(geometry, box)
    if not len(clipped.triangles):
        low, high = (corner.round(3).tolist() for corner in (geometry.vertices.min(0), geometry.vertices.max(0)))
        raise ArgumentError(
            f"bounds={box.tolist()} holds no triangles; in metres with Y up, the level reaches from {low} to {high}"
        )
    return clipped
