"""A navmesh as triangles, in .glb or .obj. Areas and links are written as the tags that mark up a level.

What agents cannot use now, such as a shut door's ground, goes only into the notes, which no other program walks on.
"""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np

from navai._arguments import Floats
from navai._errors import FileError
from navai.level._tags import PREFIX
from navai.navmesh._contents import LinkRecord
from navai.navmesh._exchange import _records
from navai.navmesh._exchange._assembly import AgentSize
from navai.navmesh._exchange._export_context import ExportContext
from navai.navmesh._exchange._faces import Faces
from navai.navmesh._exchange._indexing import Indices
from navai.navmesh._exchange._model_notes import MOST_TAGGED_COST, NOTES_KEY, as_comments

_DECIMALS = 7
_LONGEST_LABEL = 50
_NOT_IN_OBJ, _NOT_IN_GLB = r"[^\w.+-]+", r"[^\w .,+'()/:#&-]+|^ +| +$"


@dataclass(frozen=True, eq=False)
class _Part:
    """Ground of one area: world-space vertices, shape (n, 3), and triangles that face up, shape (m, 3)."""

    node: str
    tag: str
    cost: float
    vertices: Floats
    triangles: Indices


class _Labels:
    """Names that a format can carry and that cannot be mistaken for markup or for one another."""

    def __init__(self, barred: str) -> None:
        self._barred = barred
        self._taken = {NOTES_KEY}
        self._counts: dict[str, int] = defaultdict(lambda: 1)

    def new(self, name: str) -> str:
        label = stem = re.sub(self._barred, "_", name[:_LONGEST_LABEL])
        while label.casefold() in self._taken:
            self._counts[stem] += 1
            label = f"{stem}_{self._counts[stem]}"
        self._taken.add(label.casefold())
        return label


class _Model:
    """The parts that other programs see, and the notes on all the rest."""

    def __init__(self, context: ExportContext, barred: str) -> None:
        settings, self.labels = context.settings, _Labels(barred)
        self.tags = {area: self.labels.new(area) for area in context.area_costs}
        self.links = [_records.link_record(*link) for link in zip(context.links, context.enabled_links, strict=True)]
        self.parts: list[_Part] = []
        doorways = []
        for (area, doors), (vertices, triangles) in _ground(context).items():
            tag, doorway = self.tags[area], {"doors": doors, "area": area}
            if context.is_open(doors):
                node = doorway["node"] = self.labels.new(context.doors[doors[0]].name) if doors else tag
                self.parts.append(_Part(node, tag, context.area_costs[area], vertices, triangles))
            else:
                doorway["triangles"] = vertices[triangles].round(_DECIMALS).tolist()
            if doors:
                doorways.append(doorway)
        if not any(len(part.triangles) for part in self.parts):
            raise FileError("all of its ground is behind shut doors; open one")
        self._notes = {
            "version": _records.VERSION,
            **{key: getattr(settings, key) for key in ("agent_radius", "agent_height", "max_climb")},
            "areas": [
                {"name": area, "tag": self.tags[area], "cost": cost} for area, cost in context.area_costs.items()
            ],
            "doors": [_records.door_record(*door) for door in zip(context.doors, context.open_doors, strict=True)],
            "doorways": doorways,
        }

    def notes(self) -> str:
        return json.dumps(self._notes | {"links": self.links})


def write_obj(context: ExportContext) -> bytes:
    """The file's bytes."""
    model, lines, first = _Model(context, _NOT_IN_OBJ), ["# A navmesh from navai. Metres, Y up."], 1
    for part in model.parts:
        if len(part.triangles):
            lines.append(f"o {part.node} [area={part.tag} cost={part.cost!r}]")
            lines += [f"v {x!r} {y!r} {z!r}" for x, y, z in part.vertices.round(_DECIMALS).tolist()]
            lines += [f"f {a} {b} {c}" for a, b, c in (part.triangles + first).tolist()]
            first += len(part.vertices)
    # The notes come early, so that a file cut short is not taken for one without them.
    return "\n".join([lines[0], *as_comments(model.notes()), *lines[1:], ""]).encode()


def write_glb(context: ExportContext) -> bytes:
    """The file's bytes."""
    import pygltflib as gltf

    model = _Model(context, _NOT_IN_GLB)
    file, blob = gltf.GLTF2(scene=0, scenes=[gltf.Scene(nodes=[])]), bytearray()

    def add_accessor(content: bytes, target: int, **fields: Any) -> int:
        file.bufferViews.append(gltf.BufferView(buffer=0, byteOffset=len(blob), byteLength=len(content), target=target))
        file.accessors.append(gltf.Accessor(bufferView=len(file.accessors), **fields))
        blob.extend(content)
        return len(file.accessors) - 1

    def add_root(name: str, tags: dict[str, Any], **fields: Any) -> None:
        file.scenes[0].nodes.append(len(file.nodes))
        file.nodes.append(gltf.Node(name=name, extras={PREFIX + key: tags[key] for key in tags}, **fields))

    for part in model.parts:
        # The node carries the offset, so that float32 vertices stay precise far from the world's origin.
        mesh = len(file.meshes) if len(part.triangles) else None
        add_root(part.node, {"area": part.tag, "cost": part.cost}, mesh=mesh, translation=list(context.origin))
        if mesh is not None:
            points, corners = (part.vertices - context.origin).astype("<f4"), part.triangles.astype("<u4")
            bounds = {"min": points.min(axis=0).tolist(), "max": points.max(axis=0).tolist()}
            positions = add_accessor(
                points.tobytes(), gltf.ARRAY_BUFFER, componentType=gltf.FLOAT, type="VEC3", count=len(points), **bounds
            )
            indices = add_accessor(
                corners.tobytes(),
                gltf.ELEMENT_ARRAY_BUFFER,
                componentType=gltf.UNSIGNED_INT,
                type="SCALAR",
                count=corners.size,
            )
            primitive = gltf.Primitive(attributes=gltf.Attributes(POSITION=positions), indices=indices)
            file.meshes.append(gltf.Mesh(name=part.node, primitives=[primitive]))
    for index, (link, record) in enumerate(zip(context.links, model.links, strict=True)):
        if record["enabled"] and context.is_attached(index):
            record["node"], tags = model.labels.new(link.name), _link_tags(link, model.tags[link.area])
            add_root(record["node"], tags, translation=list(link.start), children=[len(file.nodes) + 1])
            file.nodes.append(gltf.Node(name="end", translation=np.subtract(link.end, link.start).tolist()))
    add_root(NOTES_KEY, {})
    file.nodes[-1].extras = {NOTES_KEY: model.notes()}  # As text, which editors keep whatever its shape.
    file.asset.generator = "navai"
    file.buffers.append(gltf.Buffer(byteLength=len(blob)))
    file.set_binary_blob(bytes(blob))
    return b"".join(file.save_to_bytes())


def _link_tags(link: LinkRecord, area: str) -> dict[str, Any]:
    tags = {"link": True, "one_way": not link.bidirectional, "single_file": link.single_file, "area": area}
    measures = {"cost": link.cost and min(link.cost, MOST_TAGGED_COST), "duration": link.duration}
    return tags | {key: value for key, value in measures.items() if value is not None}


def _ground(context: ExportContext) -> dict[tuple[str, tuple[int, ...]], tuple[Floats, Indices]]:
    """By area and doors, with no T-junctions or gaps at steps: other programs join only shared vertices."""
    settings = context.settings
    agent = AgentSize(settings.agent_radius, settings.agent_height, settings.max_climb)
    triangles, polygons = context.surface.triangulate()
    storey = max(0.6 * agent.height, min(1.25 * agent.climb, 0.9 * agent.height))  # As the core tells storeys apart.
    faces = Faces.of_triangles(triangles).sewn(agent.tolerance, storey).triangulated(agent.tolerance)
    heights = np.full(len(faces.plan), -np.inf)
    np.maximum.at(heights, faces.corners, faces.heights)
    vertices = np.stack([faces.plan[:, 0], heights, faces.plan[:, 1]], axis=1)
    names = list(context.area_costs)
    numbers = {(area, tuple[int, ...]()): number for number, area in enumerate(names)}
    kinds = zip(context.areas.tolist(), context.polygon_doors, strict=True)
    zones = np.array([numbers.setdefault((names[area], doors), len(numbers)) for area, doors in kinds])
    zones = zones[polygons[faces.sources]]
    in_order = faces.corners.reshape(-1, 3)[np.argsort(zones, kind="stable"), ::-1]
    groups, ground = np.split(in_order, np.bincount(zones, minlength=len(numbers)).cumsum()[:-1]), {}
    for zone, group in zip(numbers, groups, strict=True):
        used, corners = np.unique(group, return_inverse=True)
        ground[zone] = vertices[used], corners.reshape(-1, 3)
    return ground
