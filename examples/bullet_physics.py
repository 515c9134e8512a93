"""Bullet moves every body and says what can be seen. WASD runs, and Escape quits. Needs `navai[panda3d]`.

navai knows nothing of the crates. Push them about and hide behind them: the guard loses sight of you, and whoever
walks into one is held up by it.
"""

import numpy as np
from direct.gui.OnscreenText import OnscreenText
from direct.showbase.ShowBase import ShowBase
from panda3d.bullet import BulletBoxShape, BulletCapsuleShape, BulletRigidBodyNode, BulletWorld
from panda3d.core import AmbientLight, BitMask32, DirectionalLight, NodePath, Point3, Vec3

import navai
from navai.behaviours import Guard
from navai.debug import Overlay
from navai.integrations.panda3d import Adapter, read_level

THINGS, PEOPLE = BitMask32(0b11), BitMask32(0b10)  # They collide with each other, but bit 0 is what rays look for.
Triple = tuple[float, float, float]

base = ShowBase()
base.set_background_color(0.1, 0.12, 0.16)
base.cam.set_pos_hpr((0, -25, 34), (0, -54, 0))
for light in AmbientLight("sky"), DirectionalLight("sun"):
    light.color = (0.55, 0.55, 0.55, 1)
    base.render.set_light(lamp := base.render.attach_new_node(light))
    lamp.set_hpr(-30, -55, 0)
physics, scenery = BulletWorld(), base.render.attach_new_node("scenery")
physics.set_gravity((0, 0, -9.81))


def add_body(centre: Triple, size: Triple, colour: Triple, mass: float = 0, person: bool = False) -> NodePath:
    body, half = BulletRigidBodyNode("body"), Vec3(*size) / 2
    body.add_shape(BulletCapsuleShape(half.x, size[2] - size[0]) if person else BulletBoxShape(half))
    body.mass, body.into_collide_mask, body.deactivation_enabled = mass, PEOPLE if person else THINGS, False
    if person:
        body.angular_factor, body.friction = (0, 0, 0), 0
    node = (base.render if mass else scenery).attach_new_node(body)
    node.set_pos(centre)
    model = base.loader.load_model("misc/sphere" if person else "box").copy_to(node)
    model.set_pos_hpr_scale(0 if person else -half, 0, half if person else size)
    model.set_texture_off(1)
    model.set_color(*colour, 1, 1)
    physics.attach(body)
    return node


add_body((0, 0, -0.5), (25, 17, 1), (0.3, 0.36, 0.42))
for x, y, width, depth in [(0, 8, 25, 1), (0, -8, 25, 1), (12, 0, 1, 15), (-12, 0, 1, 15), (-4, 4, 1, 7)]:
    add_body((x, y, 1), (width, depth, 2), (0.85, 0.8, 0.7))
crates = [add_body((x, y, 1), (2, 2, 2), (0.75, 0.5, 0.25), 30) for x, y in [(-3, -4), (-3, -1.9), (3, 2), (6, -4)]]
bodies = [
    add_body((-9, -5, 0.9), (0.8, 0.8, 1.8), (0, 0.3, 1), 80, person=True),
    add_body((8, -1, 0.9), (0.8, 0.8, 1.8), (0.9, 0.25, 0.25), 80, person=True),
]

world = navai.World(navai.bake(read_level(scenery)))
adapter, overlay = Adapter(world, base.render), Overlay(world, layers=["paths", "memory", "frustums"])


def feet() -> np.typing.NDArray[np.float64]:
    return adapter.to_navai([body.get_pos() - Vec3(0, 0, 0.9) for body in bodies])


def line_of_sight(starts: np.typing.ArrayLike, ends: np.typing.ArrayLike, scenery: str) -> list[bool]:
    lines = zip(adapter.to_host(starts), adapter.to_host(ends), strict=True)
    return [not physics.ray_test_closest(Point3(*a), Point3(*b), BitMask32(1)).has_hit() for a, b in lines]


world.line_of_sight = line_of_sight
player = world.spawn(feet()[0], team="player")
guard = world.spawn(feet()[1], Guard(agent={"damage": 0}), facing=(-1, 0, 0))
guard.patrol(adapter.to_navai([(8, -1, 0), (-8, 5, 0), (2, 5, 0)]))
player.max_speed, overlay.selection, held = 5, guard, base.mouseWatcherNode.is_button_down

meter = OnscreenText(pos=(0, 0.88), scale=0.07, fg=(1, 1, 1, 1), mayChange=True)
base.accept("escape", base.userExit)
while True:
    dt = min(base.clock.dt, 0.1)
    player.steer(5 * adapter.to_navai((held("d") - held("a"), held("w") - held("s"), 0)))
    world.step(dt)
    for body, (x, y, _) in zip(bodies, adapter.to_host(world.agents.velocity), strict=True):
        body.node().linear_velocity = (x, y, body.node().linear_velocity.z)  # Falling is left to Bullet.
    physics.do_physics(dt, 12, 1 / 120)
    world.agents.correct_position(feet())
    meter.text = f"The guard is {guard.state.replace('_', ' ')}. Its meter is at {guard.awareness:.0%}"
    adapter.draw(overlay)
    base.task_mgr.step()
