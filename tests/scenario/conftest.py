import shutil
from pathlib import Path

import pytest

import navai
from tests import scenes

VERSION_1 = Path(__file__).parents[1] / "data/version1.scenario.toml"


def yard():
    """A floor 20 m by 10 m round the origin, halved at x = 0 by a wall with a gate; and a ledge 2 m up past x = 10."""
    walls = scenes.box((-0.2, 0, -5), (0.2, 3, -1)), scenes.box((-0.2, 0, 1), (0.2, 3, 5))
    gate = {"Gate [door]": scenes.box((-0.1, 0, -1), (0.1, 3, 1))}
    return scenes.level(scenes.floor(-10, -5, 10, 5), scenes.floor(10, -5, 14, 5, 2), *walls, **gate)


@pytest.fixture
def mesh():
    return navai.bake(yard(), cell_size=0.2)


@pytest.fixture
def file(mesh, tmp_path):
    """A scenario that uses every key."""
    mesh.save(tmp_path / "yard.nav")
    return Path(shutil.copy(VERSION_1, tmp_path / "yard.toml"))
