"""A jointed figure and its clips, written as egg text, so that `panda3d_escort.py` needs no files."""

import itertools
from functools import cache
from typing import Any

import numpy as np
from direct.actor.Actor import Actor
from panda3d.core import NodePath, StringStream
from panda3d.egg import EggData, load_egg_data

Triple = tuple[float, float, float]

SKIN, STEEL = (0.85, 0.6, 0.45), (0.1, 0.1, 0.12)
# Where each joint is, and its boxes: a centre, a size, and a colour or else a shade of the coat. +Y is ahead.
JOINTS: dict[str, tuple[Triple, list[tuple[Triple, Triple, Triple | float]]]] = {
    "body": ((0, 0, 0), [((0, 0, 1.15), (0.5, 0.28, 0.6), 1), ((0, 0, 1.6), (0.26, 0.26, 0.26), SKIN),
                         ((0, 0, 1.76), (0.34, 0.36, 0.12), 0.6)]),
    "left_leg": ((-0.14, 0, 0.85), [((-0.14, 0, 0.43), (0.2, 0.22, 0.86), 0.45)]),
    "right_leg": ((0.14, 0, 0.85), [((0.14, 0, 0.43), (0.2, 0.22, 0.86), 0.45)]),
    "left_arm": ((-0.33, 0, 1.38), [((-0.33, 0, 1.12), (0.15, 0.16, 0.62), 0.8)]),
    "right_arm": ((0.33, 0, 1.38), [((0.33, 0, 1.12), (0.15, 0.16, 0.62), 0.8),
                                    ((0.33, 0.08, 0.7), (0.08, 0.14, 0.6), STEEL)]),
}  # fmt: skip
# Seconds, and key frames by joint and channel: h, p and r turn it, and z is its height.
CLIPS: dict[str, tuple[float, dict[str, list[float]]]] = {
    "idle": (2.0, {"body z": [0, -0.02, 0], "right_arm p": [25, 30, 25]}),
    "walk": (0.6, {"left_leg p": [35, -35, 35], "right_leg p": [-35, 35, -35], "left_arm p": [-30, 30, -30],
                   "right_arm p": [50, 35, 50], "body z": [-0.06, 0, -0.06, 0, -0.06]}),
    "crouch": (1.0, {"body z": [-0.6], "left_leg p": [72], "right_leg p": [-72], "right_arm p": [60]}),
    "shoot": (0.2, {"right_arm p": [90, 102, 90], "left_arm p": [80], "left_arm h": [-35], "left_leg p": [15]}),
    "throw": (0.5, {"left_arm p": [150, 220, 60, 0], "body h": [0, 25, -20, 0]}),
    "strike": (0.9, {"body h": [0, -60, -80, -80, 90], "right_arm p": [30, 90, 90], "left_arm p": [0, 90, 90]}),
    "roar": (0.5, {"left_arm r": [140, 160, 140], "right_arm r": [-140, -160, -140], "body p": [10]}),
    "stagger": (0.4, {"body p": [0, 25, 0], "left_arm p": [0, 70, 0]}),
    "dead": (0.5, {"body p": [0, 20, 90], "body z": [0, 0, 0.15], "left_arm r": [0, 60], "right_arm r": [0, -40]}),
}  # fmt: skip
FRAME_RATE = 30


def words(numbers: Any) -> str:
    return " ".join(f"{number:g}" for number in numbers)


def load(text: str) -> NodePath:
    egg = EggData()
    if not egg.read(StringStream(f"<CoordinateSystem> {{ Z-up }} {text}".encode())):
        raise ValueError("the egg text is malformed")
    return NodePath(load_egg_data(egg))


def box_egg(pool: str, centre: Triple, size: Triple, colour: Any) -> str:
    """A pool of eight corners, and six flat faces."""
    text = f"<VertexPool> {pool} {{"
    for number, corner in enumerate(itertools.product((-0.5, 0.5), repeat=3)):
        text += f" <Vertex> {number} {{ {words(c + s * k for c, s, k in zip(centre, size, corner, strict=True))} }}"
    text += " }"
    faces = {"0 1 3 2": "-1 0 0", "4 6 7 5": "1 0 0", "0 4 5 1": "0 -1 0"}
    for corners, normal in (faces | {"2 3 7 6": "0 1 0", "0 2 6 4": "0 0 -1", "1 5 7 3": "0 0 1"}).items():
        look = f"<Normal> {{ {normal} }} <RGBA> {{ {words(colour)} 1 }}"
        text += f" <Polygon> {{ {look} <VertexRef> {{ {corners} <Ref> {{ {pool} }} }} }}"
    return text


def box(centre: Triple, size: Triple, colour: Triple) -> NodePath:
    return load(f"<Group> box {{ {box_egg('box', centre, size, colour)} }}")


def limbs_in_body(tag: str, contents: dict[str, str]) -> str:
    limbs = " ".join(f"<{tag}> {joint} {{ {text} }}" for joint, text in contents.items() if joint != "body")
    return f"<{tag}> body {{ {contents['body']} {limbs} }}"


@cache
def model(coat: Triple) -> NodePath:
    boxes, joints = "", {}
    for joint, (place, parts) in JOINTS.items():
        joints[joint] = f"<Transform> {{ <Translate> {{ {words(place)} }} }}"
        for number, (centre, size, paint) in enumerate(parts):
            colour = paint if isinstance(paint, tuple) else [paint * each for each in coat]
            boxes += box_egg(f"{joint}{number}", centre, size, colour)
            joints[joint] += f" <VertexRef> {{ {words(range(8))} <Ref> {{ {joint}{number} }} }}"
    return load(f"<Group> figure {{ <Dart> {{ 1 }} {boxes} {limbs_in_body('Joint', joints)} }}")


@cache
def clip(name: str) -> NodePath:
    seconds, keys = CLIPS[name]
    times, tables = np.linspace(0, 1, round(seconds * FRAME_RATE)), {}
    for joint, (place, _) in JOINTS.items():
        rows = ""
        for channel, rest in zip("hprxyz", (0, 0, 0, *place), strict=True):
            values = keys.get(f"{joint} {channel}", [0])
            frames = rest + np.interp(times, np.linspace(0, 1, len(values)), values)
            rows += f" <S$Anim> {channel} {{ <V> {{ {words(frames)} }} }}"
        tables[joint] = f"<Xfm$Anim_S$> xform {{ <Scalar> fps {{ {FRAME_RATE} }} <Char*> order {{ srpht }} {rows} }}"
    return load(f'<Table> {{ <Bundle> figure {{ <Table> "<skeleton>" {{ {limbs_in_body("Table", tables)} }} }} }}')


def figure(coat: Triple) -> Actor:
    """1.8 m tall, with a clip for each of `CLIPS`."""
    return Actor(model(coat), {name: clip(name) for name in CLIPS})
