"""Writes courtyard.glb: a hall, a library and a store beside a garden, with stairs to a balcony.

Every solid is one of two shared meshes, placed by nested transforms as an editor would place it. Tags in the nodes'
names mark a door, a link, an area, spawn points and patrol routes.
"""

import math
import sys
from pathlib import Path

import numpy as np
import pygltflib as gltf

Vector = tuple[float, float, float]

COLOURS = {
    "paving": (0.62, 0.6, 0.55),
    "stone": (0.8, 0.74, 0.62),
    "wood": (0.42, 0.25, 0.12),
    "tiles": (0.55, 0.2, 0.13),
    "leaves": (0.16, 0.36, 0.14),
}
WALL_HEIGHT, WALL_THICKNESS, BALCONY_HEIGHT = 4.5, 0.5, 3.0


def prism(sides: int, radius: float) -> np.ndarray:
    """Triangles of shape (m, 3, 3) that face outwards, from y = 0 to y = 1."""
    angles = -(np.arange(sides) + 0.5) * math.tau / sides
    low = np.stack([radius * np.cos(angles), np.zeros(sides), radius * np.sin(angles)], axis=1).round(6)
    high = low + np.array([0, 1, 0])
    triangles = []
    for this in range(sides):
        following = (this + 1) % sides
        triangles += [(low[this], low[following], high[following]), (low[this], high[following], high[this])]
        if 0 < this < sides - 1:
            triangles += [(high[0], high[this], high[following]), (low[0], low[following], low[this])]
    return np.array(triangles, "<f4")


class Builder:
    """A glTF document. Each method adds a node and returns its index."""

    def __init__(self) -> None:
        self.document = gltf.GLTF2(scene=0, scenes=[gltf.Scene(nodes=[0])], nodes=[gltf.Node(name="Courtyard")])
        self._meshes: dict[tuple[int, str], int] = {}
        content = b""
        for view, shape in enumerate((prism(4, math.sqrt(0.5)), prism(20, 0.5))):
            points = shape.reshape(-1, 3)
            self.document.bufferViews.append(
                gltf.BufferView(buffer=0, byteOffset=len(content), byteLength=shape.nbytes)
            )
            limits = {"min": points.min(axis=0).tolist(), "max": points.max(axis=0).tolist()}
            self.document.accessors.append(
                gltf.Accessor(bufferView=view, componentType=gltf.FLOAT, count=len(points), type=gltf.VEC3, **limits)
            )
            content += shape.tobytes()
        self.document.buffers.append(gltf.Buffer(byteLength=len(content)))
        self.document.set_binary_blob(content)
        for name, colour in COLOURS.items():
            surface = gltf.PbrMetallicRoughness(baseColorFactor=[*colour, 1], metallicFactor=0)
            self.document.materials.append(gltf.Material(name=name, pbrMetallicRoughness=surface))

    def group(self, parent: int, name: str, at: Vector = (0, 0, 0), yaw: float = 0, mirrored: bool = False) -> int:
        """A node with no mesh, turned by `yaw` degrees and perhaps mirrored in Z."""
        half = math.radians(yaw) / 2
        node = gltf.Node(name=name, translation=list(at), scale=[1, 1, -1] if mirrored else None)
        node.rotation = [0, round(math.sin(half), 7), 0, round(math.cos(half), 7)] if yaw else None
        self.document.nodes.append(node)
        self.document.nodes[parent].children.append(len(self.document.nodes) - 1)
        return len(self.document.nodes) - 1

    def box(self, parent: int, name: str, at: Vector, size: Vector, material: str = "stone", yaw: float = 0) -> int:
        """A box with the middle of its base at `at`."""
        return self._fill(self.group(parent, name, at, yaw), 0, size, material)

    def drum(self, parent: int, name: str, at: Vector, width: float, height: float, material: str = "stone") -> int:
        """An upright cylinder with the middle of its base at `at`."""
        return self._fill(self.group(parent, name, at), 1, (width, height, width), material)

    def _fill(self, node: int, shape: int, size: Vector, material: str) -> int:
        if (shape, material) not in self._meshes:
            self._meshes[shape, material] = len(self.document.meshes)
            primitive = gltf.Primitive(
                attributes=gltf.Attributes(POSITION=shape), material=list(COLOURS).index(material)
            )
            self.document.meshes.append(gltf.Mesh(primitives=[primitive]))
        self.document.nodes[node].mesh, self.document.nodes[node].scale = self._meshes[shape, material], list(size)
        return node


def wall(build: Builder, parent: int, name: str, at: Vector, length: float, yaw: float, *arches: float) -> int:
    """A wall along its own +X, with an arch 2.6 m wide at each of some distances along it."""
    group = build.group(parent, name, at, yaw)
    ends = [-WALL_THICKNESS / 2, *(arch + side for arch in arches for side in (-1.3, 1.3)), length + WALL_THICKNESS / 2]
    for start, end in zip(ends[::2], ends[1::2], strict=True):
        build.box(group, "Wall", ((start + end) / 2, 0, 0), (end - start, WALL_HEIGHT, WALL_THICKNESS))
    for arch in arches:
        build.box(group, "Lintel", (arch, 2.6, 0), (2.6, WALL_HEIGHT - 2.6, WALL_THICKNESS))
    return group


def add_house(build: Builder) -> None:
    house = build.group(0, "House", (-24, 0, -15))
    build.box(house, "Roof [unwalkable]", (7, WALL_HEIGHT, 15), (15, 0.3, 31), "tiles")
    front = wall(build, house, "Front", (14, 0, 0), 30, -90, 4, 15, 26)
    build.box(front, "Store door [door]", (26, 0, 0), (2.6, 2.6, 0.2), "wood")
    wall(build, house, "Library wall", (0, 0, 8), 14, 0, 3)
    wall(build, house, "Store wall", (0, 0, 22), 14, 0, 3)

    hall = build.group(house, "Hall", (7, 0, 15))
    build.box(hall, "Table", (0, 0, 0), (5.5, 0.8, 1), "wood")
    for mirrored in (False, True):
        aisle = build.group(hall, "Aisle", mirrored=mirrored)
        for x in (-3.6, 0, 3.6):
            build.drum(aisle, "Column", (x, 0, 3.8), 0.9, WALL_HEIGHT)
    library = build.group(house, "Library", (7, 0, 0))
    for x in (-3.5, 0, 3.5):
        build.box(library, "Bookcase", (x, 0, 2.25), (0.7, 2.4, 3.9), "wood")
    store = build.group(house, "Store", (7, 0, 27))
    for x, z, yaw in ((-5.6, 1.7, 0), (-4.1, 1.8, 12), (0.5, -1.2, 30), (1.8, -0.4, 5)):
        build.box(store, "Crate", (x, 0, z), (1.3, 1.5, 1.3), "wood", yaw)


def add_garden(build: Builder) -> None:
    garden = build.group(0, "Garden", (4, 0, 0))
    build.drum(garden, "Basin [unwalkable]", (0, 0, 0), 5, 0.7)
    build.drum(garden, "Fountain", (0, 0, 0), 1.4, 2.4)
    for yaw in (0, 90, 180, 270):
        quarter = build.group(garden, "Quarter", yaw=yaw)
        build.box(quarter, "Hedge", (5, 0, 7), (4.8, 2, 0.8), "leaves")
        build.box(quarter, "Hedge", (7, 0, 5), (0.8, 2, 4.8), "leaves")
        build.box(quarter, "Bench", (4.4, 0, 4.4), (2, 0.5, 0.6), "wood", 45)
    build.box(garden, "Flower bed [volume area=flowers cost=4]", (0, -0.2, 12.9), (12, 1, 3.4), "leaves")
    for x in (-10, 10):
        tree = build.group(garden, "Tree", (x, 0, -11.5))
        build.drum(tree, "Trunk", (0, 0, 0), 0.8, 3, "wood")
        build.drum(tree, "Crown [unwalkable]", (0, 3, 0), 3.4, 2, "leaves")


def add_balcony(build: Builder) -> None:
    balcony = build.group(0, "Balcony", (21, 0, 0))
    build.box(balcony, "Terrace", (0, 0, 0), (5.5, BALCONY_HEIGHT, 12))
    for mirrored in (False, True):
        side = build.group(balcony, "Side", mirrored=mirrored)
        build.box(side, "Parapet [see_through]", (-2.6, BALCONY_HEIGHT, 3.6), (0.3, 0.9, 4.8))
        stairs = build.group(side, "Stairs", (1, 0, 6))
        for step in range(11):
            build.box(stairs, "Step", (0, 0, 0.25 + step / 2), (3.5, BALCONY_HEIGHT - (step + 1) / 4, 0.5))
    ladder = build.group(balcony, "Ladder [link single_file duration=1.5]", (-3.7, 0, 0))
    build.group(ladder, "Ladder top", (1.9, BALCONY_HEIGHT, 0))


def add_markers(build: Builder) -> None:
    markers = build.group(0, "Markers")
    build.group(markers, "Start [spawn=player]", (-21.5, 0, 0), 90)
    build.group(markers, "Lookout [spawn=guards]", (19.6, BALCONY_HEIGHT, 3.5), -90)
    for at in ((4, 0, -12), (15, 0, 12), (15, 0, -7)):
        build.group(markers, "Lair [spawn=zombies]", at)
    rounds = {
        "Garden round": ((13.5, 9.5), (13.5, -9.5), (-5.5, -9.5), (-5.5, 9.5)),
        "House round": ((-12, -9.5), (-21, -9.5), (-22.5, -2), (-12, -2), (-8, -2), (-8, -11)),
    }
    for name, points in rounds.items():
        route = build.group(markers, f"{name} [route]")
        for index, (x, z) in enumerate(points):
            build.group(route, f"Point {index + 1}{' [stop]' if index % 2 else ''}", (x, 0, z))


def main() -> None:
    build = Builder()
    build.box(0, "Ground", (0, -0.5, 0), (48.5, 0.5, 30.5), "paving")
    for x, z, length, yaw in ((-24, -15, 48, 0), (24, -15, 30, -90), (24, 15, 48, 180), (-24, 15, 30, 90)):
        wall(build, 0, "Outer wall", (x, 0, z), length, yaw)
    for add in (add_house, add_garden, add_balcony, add_markers):
        add(build)
    build.document.save_binary(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).with_name("courtyard.glb"))


if __name__ == "__main__":
    main()
