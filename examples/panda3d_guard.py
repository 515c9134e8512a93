"""A guard chases the player in Panda3D. WASD runs, and Escape quits. Needs `pip install "navai[panda3d]"`."""

from direct.showbase.ShowBase import ShowBase
from panda3d.core import DirectionalLight, load_prc_file_data

import navai
from navai.behaviours import Guard
from navai.debug import Overlay
from navai.integrations.panda3d import Adapter, read_level

load_prc_file_data("", "win-size 960 540\nframebuffer-srgb true\nbackground-color 0.02 0.03 0.05")
base = ShowBase()
base.cam.set_pos_hpr((0, -36, 56), (0, -57, 0))
for heading in (-40, 130):
    base.render.set_light(sun := base.render.attach_new_node(DirectionalLight("sun")))
    sun.set_hpr(heading, -16, 0)
scenery = base.loader.load_model("levels/courtyard.glb").copy_to(base.render)
for name in ("Roof", "Tiles", "*volume"):
    scenery.find_all_matches(f"**/{name}*").hide()
world = navai.World(navai.bake(read_level(scenery)))
adapter, overlay = Adapter(world, base.render, longest_step=0.1), Overlay(world, layers=["vision", "paths", "memory"])

ball, bear = base.loader.load_model("misc/sphere").copy_to(base.render), base.render.attach_new_node("guard")
ball.set_pos_hpr_scale((2, -10, 0.6), 0, 0.6)
ball.set_color(0, 0.08, 1, 1)
base.loader.load_model("panda").copy_to(bear).set_hpr_scale((180, 0, 0), 0.2)  # The model faces backwards.
bear.set_pos_hpr((13.5, -9, 0), (90, 0, 0))
player, guard = adapter.spawn(ball, team="player", lift=0.6), adapter.spawn(bear, Guard(agent={"damage": 0}))
player.max_speed, held = 5, base.mouseWatcherNode.is_button_down

base.accept("escape", base.userExit)
while True:
    player.steer(5 * adapter.to_navai((held("d") - held("a"), held("w") - held("s"), 0)))
    adapter.step(base.clock.dt)
    adapter.draw(overlay)
    base.task_mgr.step()
