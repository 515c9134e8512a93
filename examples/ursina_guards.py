"""Sneak past guards to the gold, in Ursina. WASD walks, and Escape quits. Needs `pip install "navai[ursina]"`.

The level is made of entities, and Ursina moves the player: its agent is external, and follows it.
"""

from ursina import Entity, Text, Ursina, Vec3, application, camera, color, held_keys, raycast, time, window
from ursina.shaders import basic_lighting_shader

import navai
from navai.behaviours import Guard
from navai.debug import Overlay
from navai.integrations.ursina import Adapter, read_level

app = Ursina(title="navai in Ursina", size=(960, 540), borderless=False, icon="")
window.editor_ui.enabled, window.color = False, color.hex("#1d2330")
camera.position, camera.rotation_x, camera.fov = (0, 34, -24), 56, 50

Entity(name="Lawn", model="cube", y=-0.5, scale=(30, 1, 18), color=color.hex("#4f6b52"))
WALLS = [(-7, -3, 1, 12), (0, 4, 9, 1), (3, -4, 3, 3), (9, 2, 1, 8), (-11, 4, 2, 2)]
RIM = [(0, 9, 31, 1), (0, -9, 31, 1), (15, 0, 1, 18), (-15, 0, 1, 18)]
for x, z, width, depth in WALLS + RIM:
    place = {"position": (x, 1, z), "scale": (width, 2, depth), "collider": "box"}
    Entity(name="Wall", model="cube", color=color.hex("#d9cdb4"), shader=basic_lighting_shader, **place)
patrol = Entity(name="Round", nav_route=True)
for number, (x, z) in enumerate([(-4, -7), (7, -7), (7, 1), (-4, 1)]):
    Entity(parent=patrol, name=f"Point {number}", position=(x, 0, z))

level = read_level()
world = navai.World(navai.bake(level))
adapter, overlay = Adapter(world), Overlay(world, layers=["routes", "vision", "paths", "memory"])


def figure(x: float, z: float, colour: str, turn: float = 0) -> Entity:
    body = Entity(position=(x, 0, z), rotation_y=turn)
    Entity(parent=body, model="sphere", y=0.9, scale=(0.9, 1.8, 0.9), color=color.hex(colour))
    Entity(parent=body, model="cube", position=(0, 1.4, 0.4), scale=(0.5, 0.2, 0.3), color=color.white)
    return body


thief = figure(-12, -6, "#0050ff")
player = adapter.spawn(thief, team="player", external=True)
guards = [adapter.spawn(body, Guard()) for body in (figure(7, -7, "#e5484d"), figure(12, 7, "#e5484d", -90))]
guards[0].patrol(level.routes["Round"])
gold = Entity(model="diamond", position=(12, 1, -1), scale=1.5, color=color.gold)
banner, beginning = Text("Reach the gold", origin=(0, 0), y=0.45, scale=1.5), world.snapshot()


def update() -> None:
    dt = min(time.dt, 0.1)
    for way in Vec3(held_keys["d"] - held_keys["a"], 0, 0), Vec3(0, 0, held_keys["w"] - held_keys["s"]):
        if way.length() and not raycast(thief.position + Vec3(0, 1, 0), way, distance=0.5 + 4 * dt).hit:
            thief.look_at(thief.position + way)
            thief.position += way * 4 * dt
    gold.rotation_y += 90 * dt
    adapter.step(dt)
    adapter.draw(overlay)
    if not player.alive or player.distance_to(adapter.to_navai(gold.position)) < 1.6:
        banner.text = "You got it! Once more?" if player.alive else "Caught. Try again"
        world.restore(beginning)


def input(key: str) -> None:
    if key == "escape":
        application.quit()


app.run()
