"""A navmesh as triangles, in .glb or .obj. Areas and links are written as the tags that mark up a level."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from navai._arguments import Floats
from navai._errors import FileError
from navai.level._tags import PREFIX
from navai.navmesh._contents import LinkRecord
from navai.navmesh._exchange._assembly import AgentSize
from navai.navmesh._exchange._faces import Faces
from navai.navmesh._exchange._indexing import Indices
from navai.navmesh._exchange._moment import Moment, listed


@dataclass(frozen=True, eq=False)
class _Part:
    """An area's ground: world-space vertices, shape (n, 3), and triangles that face up, shape (m, 3)."""

    area: str
    cost: float
    vertices: Floats
    triangles: Indices


def write_obj(moment: Moment) -> tuple[bytes, list[str]]:
    """The file's bytes, and what it could not hold."""
    lines, first = ["# A navmesh from navai. Metres, Y up."], 1
    for part in _parts(moment):
        if len(part.triangles):
            word = re.sub(r"[\s\[\],=#\\]+", "_", part.area)
            lines.append(f"o {word} [area={word} cost={part.cost!r}]")
            lines += [f"v {x!r} {y!r} {z!r}" for x, y, z in part.vertices.round(7).tolist()]
            lines += [f"f {a} {b} {c}" for a, b, c in (part.triangles + first).tolist()]
            first += len(part.vertices)
    links = moment.usable_links
    losses = [f"OBJ cannot hold {listed(links)}. Export a .glb to keep links"] if links else []
    return "\n".join([*lines, ""]).encode(errors="replace"), losses


def write_glb(moment: Moment) -> tuple[bytes, list[str]]:
    """The file's bytes, and what it could not hold, which is nothing."""
    import pygltflib as gltf

    file, blob = gltf.GLTF2(scene=0, scenes=[gltf.Scene(nodes=[])]), bytearray()

    def add_accessor(content: bytes, target: int, **fields: Any) -> int:
        file.bufferViews.append(gltf.BufferView(buffer=0, byteOffset=len(blob), byteLength=len(content), target=target))
        file.accessors.append(gltf.Accessor(bufferView=len(file.accessors), **fields))
        blob.extend(content)
        return len(file.accessors) - 1

    def add_root(name: str, tags: dict[str, Any], **fields: Any) -> None:
        file.scenes[0].nodes.append(len(file.nodes))
        file.nodes.append(gltf.Node(name=name, extras={PREFIX + key: tags[key] for key in tags}, **fields))

    for part in _parts(moment):
        # The node carries the offset, so that float32 vertices stay precise far from the world's origin.
        mesh = len(file.meshes) if len(part.triangles) else None
        add_root(part.area, {"area": part.area, "cost": part.cost}, mesh=mesh, translation=list(moment.origin))
        if mesh is not None:
            points, corners = (part.vertices - moment.origin).astype("<f4"), part.triangles.astype("<u4")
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
            file.meshes.append(gltf.Mesh(name=part.area, primitives=[primitive]))
    for link in moment.usable_links:
        add_root(link.name, _link_tags(link), translation=list(link.start), children=[len(file.nodes) + 1])
        file.nodes.append(gltf.Node(name="end", translation=np.subtract(link.end, link.start).tolist()))
    file.asset.generator = "navai"
    file.buffers.append(gltf.Buffer(byteLength=len(blob)))
    file.set_binary_blob(bytes(blob))
    return b"".join(file.save_to_bytes()), []


def _link_tags(link: LinkRecord) -> dict[str, Any]:
    tags = {"link": True, "one_way": not link.bidirectional, "single_file": link.single_file, "area": link.area}
    return tags | {key: value for key in ("cost", "duration") if (value := getattr(link, key)) is not None}


def _parts(moment: Moment) -> list[_Part]:
    """The open ground by area, with no T-junctions or gaps at steps: other programs join only shared vertices."""
    settings = moment.settings
    agent = AgentSize(settings.agent_radius, settings.agent_height, settings.max_climb)
    triangles, polygons = moment.surface.triangulate()
    kept = moment.open_polygons[polygons]
    storey = max(0.6 * agent.height, min(1.25 * agent.climb, 0.9 * agent.height))  # As the core tells storeys apart.
    faces = Faces.of_triangles(triangles[kept]).sewn(agent.tolerance, storey).triangulated(agent.tolerance)
    if not len(faces.counts):
        raise FileError("all of its ground is behind shut doors; open one")
    heights = np.full(len(faces.plan), -np.inf)
    np.maximum.at(heights, faces.corners, faces.heights)
    vertices = np.stack([faces.plan[:, 0], heights, faces.plan[:, 1]], axis=1)
    areas, parts = moment.areas[polygons[kept][faces.sources]], []
    for number, (area, cost) in enumerate(moment.area_costs.items()):
        used, corners = np.unique(faces.corners.reshape(-1, 3)[areas == number, ::-1], return_inverse=True)
        parts.append(_Part(area, cost, vertices[used], corners.reshape(-1, 3)))
    return parts
