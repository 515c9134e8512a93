"""The inspector's panels in a host's own ImGui frame. WASD walks, and Escape quits. Needs `navai[inspector]`.

The window and the loop are Hello ImGui's, and the game is drawn with ImGui's own shapes.
"""

from imgui_bundle import hello_imgui, imgui

import navai
from navai.behaviours import Guard
from navai.inspector import Panels

WALLS = [(5, 3, 7, 15), (11, 8, 19, 10), (13, 15, 17, 20)]  # Left, top, right and bottom, in metres.
holes = [[(left, top), (right, top), (right, bottom), (left, bottom)] for left, top, right, bottom in WALLS]
world = navai.World(navai.bake(navai.Level.from_polygons([(0, 0), (24, 0), (24, 24), (0, 24)], holes)))
player = world.spawn((2, 0, 21), team="player")
guard = world.spawn((21, 0, 4), Guard(agent={"damage": 0}), facing=(-1, 0, 0))
guard.patrol([(21, 0, 4), (9, 0, 4), (9, 0, 12), (21, 0, 12)])
player.max_speed = 4
panels = Panels(world)
panels.selection = guard
panels.show("Mind")


def pixel(x: float, z: float) -> tuple[float, float]:
    return 20 + 20 * x, 30 + 20 * z


def frame() -> None:
    w, a, s, d = (imgui.is_key_down(key) for key in (imgui.Key.w, imgui.Key.a, imgui.Key.s, imgui.Key.d))
    for _ in panels.steps(imgui.get_io().delta_time):  # None are due while the panels have paused it.
        player.steer((4 * (d - a), 0, 4 * (s - w)))
        world.step(1 / 60)

    canvas = imgui.get_background_draw_list()  # Colours are alpha, blue, green and red.
    canvas.add_rect_filled(pixel(0, 0), pixel(24, 24), 0xFF3A2F28)
    for first, second, third in guard.visible_ground().triangles[:, :, ::2].tolist():
        canvas.add_triangle_filled(pixel(*first), pixel(*second), pixel(*third), 0x4060D0F0)
    for left, top, right, bottom in WALLS:
        canvas.add_rect_filled(pixel(left, top), pixel(right, bottom), 0xFF78868D)
    for agent, colour in (player, 0xFFFF5000), (guard, 0xFF4D48E5):
        canvas.add_circle_filled(pixel(*agent.position[::2]), 9, colour)

    imgui.set_next_window_pos((520, 10), imgui.Cond_.first_use_ever)
    imgui.set_next_window_size((430, 520), imgui.Cond_.first_use_ever)
    if imgui.is_key_pressed(imgui.Key.escape) and not imgui.is_popup_open("", imgui.PopupFlags_.any_popup):
        panels.ask_to_close(lambda: setattr(options, "app_shall_exit", True))  # At once, if nothing is unsaved.
    panels.draw()


options = hello_imgui.RunnerParams()
options.callbacks.show_gui = frame
options.callbacks.setup_imgui_style = lambda: setattr(imgui.get_style(), "anti_aliased_fill", False)  # It shows seams.
options.app_window_params.window_title, options.app_window_params.window_geometry.size = "My game", (960, 540)
options.imgui_window_params.default_imgui_window_type = hello_imgui.DefaultImGuiWindowType.no_default_window
options.fps_idling.enable_idling, options.ini_disable = False, True
hello_imgui.run(options)
panels.close()
