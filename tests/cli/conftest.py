import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from navai.cli import main
from tests import scenes

COURTYARD = Path(__file__).parents[2] / "examples/levels/courtyard.glb"


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def data(self):
        return json.loads(self.out, parse_constant=pytest.fail)


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs a command line, split at spaces, in a folder that holds floors.obj.

    That has a floor 20 m by 10 m round the origin, and beside it one 6 m by 10 m, which is 0.6 m higher.
    """
    monkeypatch.chdir(tmp_path)
    write_obj("floors.obj", scenes.floor(-10, -5, 10, 5), scenes.floor(10, -5, 16, 5, 0.6))

    def run(line, *more):
        status = main([*line.split(), *map(str, more)])
        return Run(status, *capsys.readouterr())

    return run


def write_obj(name, *parts):
    lines = []
    for index, part in enumerate(parts):
        lines.append(f"o Part{index}")
        for triangle in part:
            lines += [f"v {x} {y} {z}" for x, y, z in triangle] + ["f -3 -2 -1"]
    Path(name).write_text("\n".join(lines))
