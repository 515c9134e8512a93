"""A navmesh that was modelled by hand, or exported as triangles."""

import warnings
from dataclasses import replace

import numpy as np

from navai._errors import LevelError, NavaiWarning
from navai._native import core
from navai.level import Level
from navai.navmesh._contents import Contents
from navai.navmesh._exchange._assembly import AgentSize, Relief, assemble
from navai.navmesh._exchange._faces import Faces
from navai.navmesh._live import LiveMesh

MODEL_SUFFIXES = (".glb", ".gltf", ".obj")


def from_model(model: Level, agent: AgentSize, level: Level | None, threads: int) -> LiveMesh:
    """The model's triangles as they are, with its areas and links. `level` is the scenery that it lies in."""
    markup, name = model._markup, model.source or "the model"
    walkable = (markup.blocks & core.BLOCKS_BODIES > 0) & (markup.areas != core.UNWALKABLE_AREA)
    triangles = model.vertices[model.triangles[walkable]]
    faces = Faces.of_triangles(triangles).sewn(agent.tolerance, agent.climb + agent.tolerance)
    faces = faces.triangulated(agent.tolerance)
    if not len(faces.counts):
        raise LevelError(f"{name} has no faces to walk on, seen from above; check load_level's `up` and `scale`")
    contents = Contents.of_level(model)
    if contents.shapes:
        warnings.warn(
            f"{name} has doors or volumes, such as {next(iter(contents.shapes.values())).name!r}, which take effect "
            "only in a bake; tag the navmesh's own faces instead, or use navai.bake",
            NavaiWarning,
            stacklevel=3,
        )
        contents.shapes, contents.shut_doors = {}, []
    areas = markup.areas[walkable].astype(np.intp)
    relief = None
    if level is not None:
        # The core takes a plane at its word, but drops a point from relief onto the level's own ground.
        relief = Relief(faces.points.reshape(-1, 3, 3), np.ones(len(faces.counts), np.intp))
        areas = areas[faces.sources]
        faces = replace(faces, sources=np.arange(len(faces.counts)))
    try:
        live = assemble(
            faces, areas, relief, None, agent=agent, level=level or model, contents=contents, threads=threads
        )
    except ValueError as error:
        remedy = "check its scale, and that it lies in its level"
        raise LevelError(f"{name} cannot be used as a navmesh: {error}; {remedy}") from None
    live.files += model.files if level else ()
    return live
