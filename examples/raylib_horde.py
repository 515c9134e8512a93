"""Outrun a horde in raylib. WASD runs, and Escape quits. Needs `pip install raylib`.

raylib's axes are navai's, so nothing is converted. The level is a 2D outline with holes.
"""

import numpy as np
import pyray as rl

import navai
from navai.behaviours import Zombie
from navai.debug import Overlay

OUTLINE = [(-18, -10), (6, -10), (6, -4), (18, -4), (18, 10), (-18, 10)]
HOLES = [
    [(-11, -6), (-3, -6), (-3, -4), (-9, -4), (-9, 2), (-11, 2)],
    [(1, 1), (6, 5), (-1, 6)],
    [(10, 0), (13, 0), (13, 3), (10, 3)],
]
level = navai.Level.from_polygons(OUTLINE, HOLES, wall_height=1.2)
world = navai.World(navai.bake(level), seed=7)
player = world.spawn((-15, 0, 7), team="player")
horde = world.spawn_many(world.mesh.random_points(40, seed=1, centre=(15, 0, 3), radius=6), Zombie())
player.max_speed = 6
overlay, beginning, best = Overlay(world, layers=["paths"]), world.snapshot(), 0.0

corners = level.vertices[level.triangles]
normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
light = 0.7 + 0.3 * normals @ (0.4, 0.8, 0.3) / np.linalg.norm(normals, axis=1)
paints = np.where(level.triangle_nodes[:, None] == 0, (62, 72, 84), (226, 212, 184)) * light[:, None]
scenery = [(*each, (*paint, 255)) for each, paint in zip(corners.tolist(), paints.astype(int).tolist(), strict=True)]

rl.set_trace_log_level(rl.TraceLogLevel.LOG_WARNING)
rl.init_window(960, 540, "navai in raylib")
rl.set_target_fps(60)
camera = rl.Camera3D((0, 27, 19), (0, 0, 1), (0, 1, 0), 45, rl.CameraProjection.CAMERA_PERSPECTIVE)
while not rl.window_should_close():
    w, a, s, d = (rl.is_key_down(ord(key)) for key in "WASD")
    player.steer((6 * (d - a), 0, 6 * (s - w)))
    world.step(min(rl.get_frame_time(), 0.1))
    best = max(best, world.time)
    if not player.alive:
        world.restore(beginning)

    rl.begin_drawing()
    rl.clear_background((24, 28, 36, 255))
    rl.begin_mode_3d(camera)
    for triangle in scenery:
        rl.draw_triangle_3d(*triangle)
    for drawing in overlay.draw().values():
        for ends, colour in zip(drawing.lines.tolist(), drawing.line_colours[:, 0].tolist(), strict=True):
            rl.draw_line_3d(ends[0], ends[1], rl.color_from_normalized(colour))
    for agent in world.agents:
        paint = (0, 80, 255, 255) if agent == player else rl.ORANGE if agent.winding_up else (110, 170, 90, 255)
        rl.draw_cylinder(agent.position.tolist(), 0.3, 0.4, 1.2, 10, paint)
        rl.draw_sphere_ex((agent.eye_position + 0.1 * agent.facing).tolist(), 0.3, 4, 8, rl.BEIGE)
    rl.end_mode_3d()
    rl.draw_text(f"Health {player.health:.0f}    Time {world.time:.1f}    Best {best:.1f}", 20, 16, 20, rl.RAYWHITE)
    rl.end_drawing()
rl.close_window()
