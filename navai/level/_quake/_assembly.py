"""The map that a game would start with: without omitted layers, with external maps, and with trains on their tracks."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from navai._arguments import Floats
from navai._errors import LevelError
from navai._files import read_file
from navai.level._limits import MAX_MAP_COORDINATE, MAX_MAP_FACES, check_limit
from navai.level._quake._brushes import Brushes
from navai.level._quake._faces import BrushFaces, join_faces
from navai.level._quake._folder import Folder
from navai.level._quake._games import Game
from navai.level._quake._groups import editor_holders, parents_first
from navai.level._quake._syntax import Entity, by_targetname, parse
from navai.level._text import decode_text

_OMITTED = "_tb_layer_omit_from_export"
_SOLID_MODEL = 2


def exported(entities: list[Entity], faces: BrushFaces) -> tuple[list[Entity], BrushFaces]:
    """Without the layers that TrenchBroom omits from export, and the brushes that the compiler is told to."""
    if not any(entity.number(_OMITTED) or entity.number("_omitbrushes") for entity in entities):
        return entities, faces
    holders, omitted = editor_holders(entities), set[Entity]()
    # The worldspawn stands for the default layer, which holds whatever is in no other.
    default_omitted = any(each.classname == "worldspawn" and each.number(_OMITTED) for each in entities)
    for entity in parents_first(entities, holders):
        by_default = default_omitted and entity.keys.get("_tb_type") != "_tb_layer"
        if entity.number(_OMITTED) or (holders[entity] in omitted if entity in holders else by_default):
            omitted.add(entity)
    kept = [
        replace(entity, brushes=[] if entity in omitted or entity.number("_omitbrushes") else entity.brushes)
        for entity in entities
        if entity not in omitted or entity.classname == "worldspawn"
    ]
    return kept, _renumbered(kept, faces)


def with_external_maps(entities: list[Entity], faces: BrushFaces, folder: Folder) -> tuple[BrushFaces, list[str]]:
    """Turns each `misc_external_map` into the brush entity that it stands for. Returns doubts too, in words."""
    parts, doubts, read = [faces], [], dict[Path, BrushFaces]()
    face_count, brush_count = len(faces.lines), len(faces.brush_sizes)
    for entity in entities:
        if entity.classname == "misc_model" and entity.has_flags(_SOLID_MODEL):
            model = entity.keys.get("model", "")[:200]
            doubts.append(f"line {entity.line}: the model {model!r} is solid, and is not read; put clip brushes on it")
        if entity.classname != "misc_external_map":
            continue
        name = entity.keys.get("_external_map", "").strip()
        try:
            if (file := folder.find(name)) is None:
                raise LevelError("there is no such file")
            if file not in read:
                read[file] = exported(*parse(decode_text(read_file(file, LevelError))))[1]
        except LevelError as error:
            doubts.append(f"line {entity.line}: the external map {name[:200]!r} cannot be read: {error}")
            continue
        part = read[file]
        entity.brushes += range(brush_count, brush_count + len(part.brush_sizes))
        face_count, brush_count = face_count + len(part.lines), brush_count + len(part.brush_sizes)
        check_limit(f"line {entity.line}", face_count, MAX_MAP_FACES, "faces")
        check_limit(f"line {entity.line}", brush_count, MAX_MAP_FACES // 4, "brushes")
        lines, brush_lines = np.full_like(part.lines, entity.line), np.full_like(part.brush_lines, entity.line)
        parts.append(_placed(part, _placement(entity), entity)._replace(lines=lines, brush_lines=brush_lines))
        entity.keys["classname"] = entity.keys.get("_external_map_classname", "func_detail")
        entity.keys.pop("origin", None)
    return faces if len(parts) == 1 else _renumbered(entities, join_faces(parts)), doubts


def put_trains_on_tracks(entities: list[Entity], faces: BrushFaces, game: Game) -> None:
    """A train starts at its first corner, wherever it is drawn."""
    targets = by_targetname(entities)
    trains = [
        (entity, start)
        for entity in entities
        if entity.classname == "func_train" and entity.brushes and entity.keys.get("target") in targets
        if (start := targets[entity.keys["target"]].numbers("origin", 3)) is not None
    ]
    if not trains:
        return
    own = faces.of_brushes(np.array([brush for train, _ in trains for brush in train.brushes]))
    brushes, firsts = Brushes(own, np.eye(3)), np.cumsum(own.brush_sizes) - own.brush_sizes
    is_origin = np.array([name.lower().rpartition("/")[2] == "origin" for name in own.texture_names], np.bool_)
    starts = np.append(0, np.cumsum(faces.brush_sizes))
    ends = np.cumsum([len(train.brushes) for train, _ in trains])
    for (train, start), rows in zip(trains, np.split(np.arange(len(firsts)), ends[:-1]), strict=True):
        valid = rows[brushes.valid[rows]]
        pivots = is_origin[own.textures[firsts[valid]]]
        if pivots.all():
            continue
        low, high = brushes.bounds[valid[~pivots], 0].min(axis=0), brushes.bounds[valid[~pivots], 1].max(axis=0)
        if game == Game.QUAKE_3:
            handle = brushes.bounds[valid[pivots][0]].mean(axis=0) if pivots.any() else train.origin
        else:
            handle = (low + high) / 2 if game == Game.HALF_LIFE else low
        moved = slice(starts[train.brushes[0]], starts[train.brushes[-1] + 1])
        faces.points[moved] += start - handle
        faces.mapping[moved, :, 3] -= faces.mapping[moved, :, :3] @ (start - handle)
        _check_reach(faces.points[moved], train)


def _renumbered(entities: list[Entity], faces: BrushFaces) -> BrushFaces:
    """The entities' brushes, in the entities' order."""
    order: list[int] = []
    for entity in entities:
        order += entity.brushes
        entity.brushes = list(range(len(order) - len(entity.brushes), len(order)))
    return faces.of_brushes(np.array(order, np.intp))


def _placement(entity: Entity) -> Floats:
    """Scaled; turned about X, Y and then Z; and moved."""
    angles, scale = entity.numbers("_external_map_angles", 3), entity.numbers("_external_map_scale", 3)
    if angles is None or not angles.any():
        angles = np.array([0, entity.number("_external_map_angle"), 0])
    if scale is None:
        scale = np.full(3, entity.number("_external_map_scale") or 1)
    if np.abs(scale).min() < 1e-6:
        raise LevelError(f"line {entity.line}: _external_map_scale must not be zero on any axis")
    matrix = np.diag([*scale, 1.0])
    pitch, yaw, roll = np.radians(angles)
    for axes, angle in (([1, 2], roll), ([2, 0], pitch), ([0, 1], yaw)):
        cosine, sine = np.round([np.cos(angle), np.sin(angle)], 15)
        matrix[axes] = np.array([[cosine, -sine], [sine, cosine]]) @ matrix[axes]
    matrix[:3, 3] = entity.origin
    return matrix


def _placed(faces: BrushFaces, matrix: Floats, entity: Entity) -> BrushFaces:
    placed = faces.placed(matrix)
    _check_reach(placed.points, entity)
    return placed


def _check_reach(points: Floats, entity: Entity) -> None:
    if not (np.abs(points) <= MAX_MAP_COORDINATE).all():
        raise LevelError(f"line {entity.line}: the entity's brushes end up over {MAX_MAP_COORDINATE:,} units from zero")
