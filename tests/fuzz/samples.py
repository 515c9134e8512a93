"""Small, sound files to damage. Each function writes one to a path."""

import struct

import numpy as np

from navai.behaviours import Guard
from tests.exchange.yard import yard
from tests.level.gltf_builder import every_look
from tests.level.map_builder import box, box_faces, brush, entity, face, room, world
from tests.world.busy import busy_world, courts, play

# An L-shaped floor, a ramp and a wall.
_VERTICES = [(0, 0, 0), (0, 0, 8), (4, 0, 8), (4, 0, 4), (8, 0, 4), (8, 0, 0), (12, 1, 4), (12, 1, 0), (0, 3, 4)]
_FACES = [(3, 4, 5, 0, 1, 2), (5, 4, 6, 7), (0, 8, 1)]
_TRIANGLES = np.array([(face[0], *face[index : index + 2]) for face in _FACES for index in range(1, len(face) - 1)])


def _words(numbers):
    return " ".join(map(str, numbers))


def gltf(path):
    builder = every_look()
    slab = builder.mesh(builder.primitive(np.array(_VERTICES), _TRIANGLES))
    builder.node(name="Floor [area=mud cost=2]", mesh=slab, translation=[-12, 0, 0])
    builder.node(name="Gate", mesh=slab, translation=[-9, 0, 1], scale=[0.1, 1, 0.3], extras={"nav_door": True})
    builder.node(name="Pit [volume unwalkable]", mesh=slab, translation=[-11, -0.1, 6], scale=[0.1, 1, 0.1])
    end = builder.node(name="End", translation=[8, 0, 0])
    builder.node(name="Jump", children=[end], translation=[-10, 0, 2], extras={"nav_link": True, "nav_duration": 1.5})
    builder.node(name="Round [route]", children=[builder.node(name="Stop 1 [stop]"), builder.node(name="Stop 2")])
    builder.node(name="Start [spawn=player]", translation=[-10, 0, 2])
    builder.write(path)


def obj(path):
    vertices = "".join(f"v {_words(vertex)}\n" for vertex in _VERTICES)
    faces = "o Floor [area=mud cost=2]\nusemtl stone\nf 4 5 6 \\\n1 2 3\ng Ramp\ns 1\nf 6/1/1 5/2/1 7/1/1 8/2/1\n"
    path.write_text(
        f"# A yard\nmtllib yard.mtl\n{vertices}vt 0 0\nvt 1 1\nvn 0 1 0\n{faces}o Wall\nf -9//1 -1//1 -8//1\n"
    )


def _ply_header(encoding):
    vertex = "".join(f"property float {axis}\n" for axis in "xyz") + "property int quality\n"
    return (
        f"ply\nformat {encoding} 1.0\ncomment A yard\nelement vertex {len(_VERTICES)}\n{vertex}"
        f"element face {len(_FACES)}\nproperty list uchar int vertex_indices\n"
        "element edge 1\nproperty int vertex1\nproperty int vertex2\nend_header\n"
    )


def text_ply(path):
    rows = [*((*vertex, 7) for vertex in _VERTICES), *((len(face), *face) for face in _FACES), (0, 1)]
    path.write_text(_ply_header("ascii") + "".join(_words(row) + "\n" for row in rows))


def binary_ply(path):
    rows = [struct.pack("<3fi", *vertex, 7) for vertex in _VERTICES]
    rows += [struct.pack(f"<B{len(face)}i", len(face), *face) for face in _FACES]
    path.write_bytes(_ply_header("binary_little_endian").encode() + b"".join(rows) + struct.pack("<2i", 0, 1))


def text_stl(path):
    loops = ("".join(f"vertex {_words(_VERTICES[corner])}\n" for corner in each) for each in _TRIANGLES)
    facets = "".join(f"facet normal 0 1 0\nouter loop\n{loop}endloop\nendfacet\n" for loop in loops)
    path.write_text(f"solid yard\n{facets}endsolid yard\n")


def binary_stl(path):
    facets = (struct.pack("<12fH", 0, 1, 0, *corners.ravel(), 0) for corners in np.array(_VERTICES)[_TRIANGLES])
    path.write_bytes(struct.pack("<80sI", b"A yard", len(_TRIANGLES)) + b"".join(facets))


def quake_map(path):
    ramp = brush(*box_faces((256, 0, 0), (384, 64, 64)), face((-1, 0, 2), -256))
    valve = box((0, 96, 0), (32, 128, 32), "e1u1/crate", "[ 1 0 0 0 ] [ 0 -1 0 0 ] 0 1 1")
    pool = box((64, 0, 0), (128, 64, 16), "*water", "0 0 0 1 1 32 0 0")
    entities = [
        world(room((0, 0, 0), (384, 128, 192), "sky1"), ramp, valve, pool),
        entity("info_player_start", origin="48 64 24", angle=90),
        entity("light", origin="100 64 150", light=200, _color="1 0.5 0.5"),
        entity("func_door", box((184, 0, 0), (200, 128, 192)), angle=-1, spawnflags=1, lip=8, speed=100),
        entity("func_plat", box((320, 64, 88), (384, 128, 96)), height=88),
        entity("trigger_teleport", box((0, 0, 0), (32, 32, 64)), target="far"),
        entity("info_teleport_destination", origin="240 96 0", targetname="far"),
        entity("path_corner", origin="48 64 8", targetname="a", target="b", wait=1),
        entity("path_corner", origin="150 64 8", targetname="b", target="a"),
    ]
    path.write_text("// A hall\n" + "".join(entities))


def _furnished_yard():
    mesh = yard(cell_size=0.2)
    mesh.add_link((2, 0, 2), (22, 0, 6), name="tunnel", cost=4).enabled = False
    return mesh


def nav(path):
    _furnished_yard().save(path)


def exported(path):
    _furnished_yard().export(path)


def mset_table(path):
    exported(path.with_suffix(""))


def snapshot(path):
    mesh = courts()
    mesh.save(path.with_suffix(".nav"))
    busy = busy_world(mesh, zombies=6, threads=1)
    play(busy, 30)
    busy.snapshot().save(path)


def recording(path):
    busy = busy_world(courts(), zombies=6, threads=1)
    play(busy, 8)
    with busy.record(path, keyframe_every=5):
        play(busy, 3)
        saved, guard = busy.snapshot(), busy.spawn((3, 0, 3), Guard())
        guard.patrol([(3, 0, 3), (9, 0, 3)])
        play(busy, 2)
        for index in range(20):  # So many calls are stored as one change.
            guard.move_to((3, 0, index / 2))
        play(busy, 3)
        busy.restore(saved)
        play(busy, 1)
