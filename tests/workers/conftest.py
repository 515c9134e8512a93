import numpy as np
import pytest

import navai
from navai.scenario import Scenario
from tests import scenes

RANGE = "behaviours.Guard.vision.walk.range"
PLAYER = (6.0, 0.0, 2.0)


@pytest.fixture
def watched(tmp_path):
    """A player who stands 6.3 m in front of a guard, and a zombie who distracts it from wherever the seed says."""
    navai.bake(scenes.level(scenes.floor(-2, -4, 10, 6)), cell_size=0.2).save(tmp_path / "floor.nav")
    return Scenario(
        level=tmp_path / "floor.nav",
        player={"at": PLAYER, "agent": {"health": 1}},
        behaviours={"Guard": {"vision": {"near_detection_time": 0.2, "far_detection_time": 0.5}}},
        agents=[{"behaviour": "Guard", "at": (0, 0, 0), "facing": PLAYER}, {"behaviour": "Zombie", "team": "player"}],
    )


def hamlet():
    """Something of everything that a tile depends on, far from the origin. The barn is many tiles wide."""
    random = np.random.default_rng(3)
    crates = [scenes.box(low, low + random.uniform(0.3, 2, 3)) for low in random.uniform(0, (38, 0, 18), (30, 3))]
    parts = {
        "Ground": scenes.floor(0, 0, 40, 40),
        "Overlapping ground": scenes.floor(3, 3, 17.3, 15.1),
        "Hill": scenes.ramp(24, 2, 36, 8, 0, 2),
        "Steps": scenes.stairs(4, 4, 8, 7, 0, 1.5, 6),
        "Barn": scenes.box((2, 0, 22), (30, 4, 38), bottom=False),
        "Bog [area=mud]": scenes.floor(10, 8, 20, 14, 0.01),
        "Gate [door]": scenes.box((31, 0, 25), (39, 2, 25.2)),
        "Pond [volume area=water]": scenes.box((32, -1, 28), (38, 1, 36)),
        "Crates": np.concatenate(crates),
    }
    return scenes.level(**{name: np.add(part, (5000, 20, -3000)) for name, part in parts.items()})


HAMLET_OPTIONS = {"cell_size": 0.2, "tile_size": 4, "max_drop": 2}


def saved(mesh, file):
    mesh.save(file)
    return file.read_bytes()
