"""A navmesh that was modelled by hand, or exported as triangles."""

from dataclasses import replace

import numpy as np

from navai._arguments import Floats
from navai._errors import FileError, LevelError
from navai._native import core
from navai.level import Level
from navai.navmesh._exchange._assembly import AgentSize, Relief, assemble
from navai.navmesh._exchange._faces import Faces
from navai.navmesh._exchange._indexing import Indices
from navai.navmesh._exchange._model_notes import Notes
from navai.navmesh._live import LiveMesh

MODEL_SUFFIXES = (".glb", ".gltf", ".obj")


def from_model(model: Level, agent: AgentSize | None, level: Level | None, threads: int) -> LiveMesh:
    """The model's triangles with its markup. `level` is the scenery that it lies in. `agent` is by default its own."""
    notes, name = Notes.of(model), model.source or "the model"
    agent, contents = agent or notes.agent, notes.contents
    triangles, areas, doors = _ground(model, notes)
    try:
        faces = Faces.of_triangles(triangles).sewn(agent.tolerance, agent.climb + agent.tolerance)
        faces = faces.triangulated(agent.tolerance)
        if not len(faces.counts):
            raise LevelError(f"{name} has no faces to walk on, seen from above; check load_level's `up` and `scale`")
        relief = None
        if level is not None:
            # The core takes a plane at its word, but drops a point from relief onto the level's own ground.
            relief = Relief(faces.points.reshape(-1, 3, 3), np.ones(len(faces.counts), np.intp))
            areas, doors = areas[faces.sources], [doors[source] for source in faces.sources.tolist()]
            faces = replace(faces, sources=np.arange(len(faces.counts)))
        live = assemble(
            faces,
            areas,
            doors,
            relief,
            None,
            agent=agent,
            level=level or model,
            contents=contents,
            threads=threads,
            merge=True,
            volumes=notes.volumes,
        )
    except FileError as error:
        raise LevelError(f"{name} cannot be used as a navmesh: {error}") from None
    except ValueError as error:
        remedy = "check its scale, and that it lies in its level"
        raise LevelError(f"{name} cannot be used as a navmesh: {error}; {remedy}") from None
    live.files += model.files if level else ()
    return live


def _ground(model: Level, notes: Notes) -> tuple[Floats, Indices, list[tuple[int, ...]]]:
    """Triangles, shape (n, 3, 3), and each one's area and doors."""
    markup, numbers = model._markup, {area: number for number, area in enumerate(notes.contents.area_costs)}
    walkable = (markup.blocks & core.BLOCKS_BODIES > 0) & (markup.areas != core.UNWALKABLE_AREA)
    triangles = [model.vertices[model.triangles[walkable]]]
    areas = [np.array([numbers[notes.area_names[tag]] for tag in markup.area_costs])[markup.areas[walkable]]]
    by_name = {doorway.node: doorway.doors for doorway in notes.doorways}
    by_node = [by_name.get(node.plain_name, ()) for node in model.nodes]
    doors = [by_node[node] for node in model.triangle_nodes[walkable].tolist()]
    for doorway in notes.doorways:
        triangles.append(doorway.triangles)
        areas.append(np.full(len(doorway.triangles), numbers[doorway.area]))
        doors += [doorway.doors] * len(doorway.triangles)
    return np.concatenate(triangles), np.concatenate(areas), doors
