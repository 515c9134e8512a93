"""Bakes the level that it is given, simulates, saves and loads, with an installed wheel and in the current folder."""

import subprocess
import sys
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path

import navai
from navai.behaviours import Guard, Zombie


def command(*arguments: str) -> None:
    subprocess.run([sys.executable, "-m", "navai", *arguments], check=True, stdout=subprocess.DEVNULL)


package = Path(navai.__file__).parent
assert package.samefile(str(distribution("navai").locate_file("navai"))), f"navai was imported from {package}"
assert all((package / name).is_file() for name in ("py.typed", "_core.pyi")), "its types are missing"

navai.bake(sys.argv[1]).save("level.nav")
mesh = navai.NavMesh.load("level.nav")
if sys.platform == "linux":
    recast = {line.split()[-1] for line in Path("/proc/self/maps").read_text().splitlines() if "libRecast" in line}
    assert all(Path(library).is_relative_to(package.parent.resolve()) for library in recast), f"it uses {recast}"

world = navai.World(mesh, seed=7)
places = mesh.random_points(23, seed=7)
world.spawn(places[0], team="player")
world.spawn_many(places[1:3], Guard())
horde = world.spawn_many(places[3:], Zombie())
world.step(2)
assert (horde.position != places[3:]).any(), "nobody moved"

world.snapshot().save("moment.snapshot")
other = navai.World(navai.NavMesh.load("level.nav"))
other.restore(navai.Snapshot.load("moment.snapshot"))
world.step(1)
other.step(1)
assert other.state_hash() == world.state_hash(), "the loaded world went another way"

command("simulate", "level.nav", "--zombies", "20", "--guards", "2", "--seconds", "2", "--picture", "run.png")
assert Path("run.png").stat().st_size
if find_spec("rapier3d"):  # It comes with the extra `demos`.
    command("demo", "arena", "--autoplay", "--headless", "--seconds=1", "--size=480x270", "--screenshot=demo.png")
    assert Path("demo.png").stat().st_size
print(f"Python {sys.version.split()[0]} on {sys.platform}: hash {world.state_hash()}")
