"""A small character whose measurements are known: 200 units tall, with feet that cover 120 units in a walk."""

import numpy as np
import trimesh

from tests.level.gltf_builder import GltfBuilder

HEIGHT, WALK_STRIDE, RUN_STRIDE = 200, 120, 200
_TIMES = np.linspace(0, 1, 41)


def box(gltf, size, centre, **fields):
    shape = trimesh.creation.box(size).apply_translation(centre)
    return gltf.primitive(shape.vertices, shape.faces, **fields), np.asarray(shape.vertices)


def add_tracks(gltf, name, seconds, tracks):
    """`tracks` maps a node and a path to evenly timed values."""
    samplers = [
        {"input": gltf.accessor(np.linspace(0, seconds, len(values))), "output": gltf.accessor(values)}
        for values in tracks.values()
    ]
    channels = [{"sampler": k, "target": {"node": node, "path": path}} for k, (node, path) in enumerate(tracks)]
    gltf.add("animations", name=name, samplers=samplers, channels=channels)


def foot_path(stride, start):
    """For half a cycle it slides back along the ground, and then it swings forward through the air."""
    phase = (_TIMES + start) % 1
    return np.c_[0 * phase, 15 * np.maximum(-np.sin(2 * np.pi * phase), 0), stride * (abs(phase - 0.5) - 0.25)]


def puppet(clips=("Idle", "Walk", "Run", "Attack", "Death"), turn=0, travels=False, weapons=()):
    """Rigid legs, a skinned trunk that bends at the waist, and a nose that a morph target lengthens."""
    gltf = GltfBuilder()
    legs = [gltf.node(name="Leg", mesh=gltf.mesh(box(gltf, (20, 80, 20), (x, 40, 0))[0])) for x in (-15, 15)]
    held = [gltf.node(name=name, mesh=gltf.mesh(box(gltf, (5, 5, 9), (0, 130, 0))[0])) for name in weapons]
    hand = gltf.node(name="hand.R", children=held)
    nose, corners = box(gltf, (10, 10, 40), (0, 90, 30))
    nose["targets"] = [{"POSITION": gltf.accessor((corners[:, 2:] > 30) * [0, 0, 60])}]
    face = gltf.node(name="Nose", mesh=gltf.mesh(nose))
    waist = gltf.node(name="Waist", translation=[0, 80, 0], children=[face, hand])
    hips = gltf.node(name="Hips", children=[*legs, waist])
    trunk, corners = box(gltf, (50, 120, 30), (0, 140, 0))
    trunk["attributes"]["JOINTS_0"] = gltf.accessor([[0, 1, 0, 0]] * 8, np.uint8)
    trunk["attributes"]["WEIGHTS_0"] = gltf.accessor(
        [[0, 1, 0, 0] if y > 99 else [0.7, 0.3, 0, 0] for y in corners[:, 1]]
    )
    binds = gltf.accessor([np.eye(4).ravel(), trimesh.transformations.translation_matrix((0, -80, 0)).T.ravel()])
    gltf.node(
        name="Trunk", mesh=gltf.mesh(trunk), skin=gltf.add("skins", joints=[hips, waist], inverseBindMatrices=binds)
    )
    gltf.node(name="Root", children=[hips], rotation=[0, np.sin(np.radians(turn / 2)), 0, np.cos(np.radians(turn / 2))])

    def gait(stride, start):
        tracks = {(leg, "translation"): foot_path(stride, start + side / 2) for side, leg in enumerate(legs)}
        return tracks | ({(hips, "translation"): [[0, 0, 0], [0, 0, stride]]} if travels else {})

    upright, bowed = [0, 0, 0, 1], [0.5, 0, 0, 0.866]
    actions = {
        "Idle": (2.0, {(waist, "rotation"): [upright] * 2}),
        "Walk": (1.0, gait(WALK_STRIDE, 0)),
        "Run": (0.5, gait(RUN_STRIDE, 0.5)),
        "Attack": (0.8, {(waist, "rotation"): [upright, bowed, upright], (face, "weights"): [0, 1, 0]}),
        "Shoot": (0.2, {(face, "weights"): [1, 0]}),
        "Death": (1.5, {(hips, "rotation"): [upright, [0.7071, 0, 0, 0.7071]]}),
    }
    for name in clips:
        add_tracks(gltf, name, *actions[name])
    return gltf
