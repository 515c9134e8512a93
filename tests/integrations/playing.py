"""Plays an example as it is written, through the X server: `python playing.py EXAMPLE FOLDER`.

It holds W and D until the player has gone a metre and a half, and then presses Escape. The folder gets the player's
places before and after, in the world and on the screen, with a picture and what the first enemy saw of it.
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import ImageGrab

import navai

EXAMPLE, FOLDER = Path(sys.argv[1]).absolute(), Path(sys.argv[2])


def xdotool(*words):
    subprocess.run(["xdotool", *words], check=True, timeout=60)


def player_on_screen():
    """Where the only pure blue thing is, in pixels; None until it has been drawn."""
    red, green, blue = np.moveaxis(np.asarray(ImageGrab.grab().convert("RGB")), 2, 0)
    rows, columns = np.nonzero((blue > 120) & (red < 10) & (green < blue // 2))
    return np.array([np.median(columns), np.median(rows)]) if len(rows) > 30 else None


class Player(navai.Observer):
    def __init__(self, world):
        self.world, self.script = world, self.play()

    def stepped(self, events):
        if self.world.time > 30:
            sys.exit("the player was not drawn, did not move, or could not leave")
        next(self.script, None)

    def position(self):
        agents = self.world.agents
        return agents[agents.team == "player"].position[0]

    def play(self):
        xdotool("mousemove", "300", "250")
        while (first_pixel := player_on_screen()) is None:
            yield
        start, agents = self.position(), self.world.agents
        sight = self.world.explain_sight(agents[agents.team != "player"][0], agents[agents.team == "player"][0])
        (FOLDER / "sight.txt").write_text(str(sight))
        xdotool("keydown", "w", "keydown", "d")
        while np.linalg.norm(self.position() - start) < 1.5:
            yield
        while (pixel := player_on_screen()) is None or np.abs(pixel - first_pixel).max() < 12:  # The screen lags.
            yield
        moves = {"world": (self.position() - start).tolist(), "screen": (pixel - first_pixel).tolist()}
        (FOLDER / "moves.json").write_text(json.dumps(moves))
        ImageGrab.grab().save(FOLDER / "screen.png", compress_level=1)
        xdotool("keyup", "w", "keyup", "d", "keydown", "Escape")


class Watched(navai.World):
    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.add_observer(Player(self))


navai.World = Watched
# Panda3D looks for models beside the main script, and Ursina for its `update` there.
sys.argv[0] = str(EXAMPLE)
sys.path.insert(0, str(EXAMPLE.parent))
script = type(sys)("__main__")
script.__file__ = str(EXAMPLE)
sys.modules["playing"], sys.modules["__main__"] = sys.modules["__main__"], script
exec(compile(EXAMPLE.read_text(), EXAMPLE, "exec"), vars(script))
