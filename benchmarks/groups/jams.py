"""Scenes in which crowds jam or go astray, at 2 m/s, beside DetourCrowd or RVO2. Times are simulated.

Streets are 3 m wide, with posts and crates, and are made afresh for each of 10 seeds. An agent has arrived if it ends
within 1.5 m of its goal, which leaves room for two whose goals coincide. The gates are 2 m wide and 12 m apart, and the
crowd stands before one. In the corridor, which is 4 m wide, agents have a radius of 0.25 m. In the thin crowd each
makes for another's place, and progress is the mean walk gained in 20 s.
"""

from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from typing import Any

import numpy as np

import navai
from benchmarks.baseline import DetourMesh
from benchmarks.crowds import STEP, BaselineCrowd, Crowd, NavaiCrowd, Rvo2Crowd
from benchmarks.rows import Row, Target
from benchmarks.run import Run
from benchmarks.scenes import Box, Floats, floor_with

SPEED = 2.0
_PEER = "DetourCrowd"
_NEAR = 1.5
# Each with the options that suit its units.
LEVELS: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "nav_test.obj": ({}, {}),
    "dungeon.obj": ({}, {}),
    "undulating.obj": ({}, {}),
    "proto_level.glb": ({}, {"max_climb": 0.6}),
    "dive_arena.glb": ({}, {}),
    "zdm2.glb": ({}, {}),
    "lq_e1m1.map": ({}, {}),
    "qodot_standard.map": ({}, {}),
    "redeclipse_auster.obj": ({"scale": 0.125}, {"max_climb": 0.52}),
    "bridges.glb": ({"scale": 8}, {}),  # At its own scale, no island has room for 150 bodies.
    "tower_meshopt.glb": ({"scale": 4}, {}),
    "truck_town/town_model.gltf": ({"exclude": ["OuterGround*"]}, {}),
}


def measure(run: Run) -> Iterator[Row]:
    seeds = range(run.choose(10, 1))
    made = [navai.bake(streets(seed)) for seed in seeds]
    yield from _arrival_rows("narrow streets", made)
    for path in run.corpus_files(*run.choose(list(LEVELS), ["dungeon.obj"])):
        loading, baking = next(options for name, options in LEVELS.items() if name.endswith(path.name))
        yield from _arrival_rows(path.name, [navai.bake(navai.load_level(path, **loading), **baking)] * len(seeds))

    ours, theirs = (further_gate(crowd) for crowd in _both(*gates()))
    yield Row("300 at two gates: take the further", ours, theirs, _PEER, None, Target("at least", 0.25), "share")
    mesh, starts, goals = meeting()
    (passed, back), (peer_passed, peer_back) = (driven_back(crowd, goals) for crowd in _both(mesh, starts, goals))
    name = f"{len(starts)} meet in a corridor, 2.5 to a square metre"
    yield Row(f"{name}: pass", passed, peer_passed, _PEER, None, Target("at least", 1), "share")
    yield Row(f"{name}: furthest driven back", back, peer_back, _PEER, None, Target("under", 4), "m")
    if find_spec("pyrvo"):
        mesh, starts, goals = thin(side := run.choose(70, 30))
        share = progress(NavaiCrowd(mesh, starts, goals, SPEED), goals) / progress(
            Rvo2Crowd(starts, goals, SPEED, 4), goals
        )
        yield Row(f"{side**2:,} cross thinly: of RVO2's progress", share, target=Target("at least", 0.95), unit="share")


def _both(mesh: navai.NavMesh, starts: Floats, goals: Floats) -> tuple[Crowd, Crowd]:
    theirs = DetourMesh.bake(mesh.level, mesh.settings)
    return NavaiCrowd(mesh, starts, goals, SPEED), BaselineCrowd(theirs, mesh.settings, starts, goals, SPEED)


def _arrival_rows(name: str, meshes: list[navai.NavMesh]) -> Iterator[Row]:
    runs = np.array([arrivals(mesh, *random_goals(mesh, seed)) for seed, mesh in enumerate(meshes)])
    starts, goals = random_goals(meshes[0], 0)
    theirs = _peer_arrivals(meshes[0], starts, goals)
    label = f"150 on {name}: arrive in 3 minutes, in the worst seed"
    yield Row(label, runs[:, 0].min(), theirs, f"{_PEER}, seed 0", None, Target("at least", 0.97), "share")
    if silent := runs[:, 1].sum():
        yield Row(f"150 on {name}: neither arrive nor say STUCK", silent, target=Target("at most", 0), unit="count")


def _peer_arrivals(mesh: navai.NavMesh, starts: Floats, goals: Floats) -> float | None:
    """Of those for whom Detour has a path. None if plain Recast's bake leaves most with none."""
    ground = DetourMesh.bake(mesh.level, mesh.settings)
    routed = ground.find_paths(starts, goals).complete
    if routed.mean() < 0.5:
        return None
    peer = BaselineCrowd(ground, mesh.settings, starts, goals, SPEED)
    for _ in range(round(180 / STEP)):
        peer.step()
    return float(np.mean(np.linalg.norm(peer.position - goals, axis=1)[routed] < _NEAR))


def streets(seed: int) -> navai.Level:
    """Sixteen blocks, and the clutter between them."""
    random, places = np.random.default_rng(seed), np.arange(4) * 11 + 7.0
    boxes = [Box("block", x, z, 8, 8) for x in places for z in places]
    for _ in range(60):
        across, along = random.integers(5) * 11 + 1.5 + random.uniform(-1.2, 1.2), random.uniform(0, 47)
        size = random.choice([0.3, 0.3, 0.8])
        x, z = (across, along) if random.choice([True, False]) else (along, across)
        boxes.append(Box("clutter", x, z, size, size, 1.2, random.uniform(0, 90)))
    return floor_with((0, 0), (47, 47), boxes)


def random_goals(mesh: navai.NavMesh, seed: int) -> tuple[Floats, Floats]:
    """150 starts and goals on the largest island, no more than two minutes' walk apart."""
    samples = mesh.random_points(500)
    islands = mesh.islands_at(samples)
    home = samples[islands == np.bincount(islands).argmax()][0]
    starts, goals = (mesh.random_points(600, seed=2 * seed + each, reachable_from=home) for each in (1, 2))
    paths = mesh.find_paths(starts, goals)
    rows = np.flatnonzero(paths.complete & (paths.lengths < 120 * SPEED))[:150]
    return starts[rows], goals[rows]


def arrivals(mesh: navai.NavMesh, starts: Floats, goals: Floats) -> tuple[float, int]:
    """The share that arrive, and how many of the rest have never said `STUCK`."""
    world = navai.World(mesh, threads=1)
    agents, said = world.spawn_many(starts), set[int]()
    agents.move_to(goals)
    while world.time < 180 and not (agents.move_status == navai.MoveStatus.ARRIVED).all():
        said.update(world.step(1).of(navai.EventKind.STUCK).agents.id.tolist())
    there = agents.distance_to(goals) < _NEAR
    return float(there.mean()), len(set(agents.id[~there].tolist()) - said)


def gates() -> tuple[navai.NavMesh, Floats, Floats]:
    """A wall along x = 0, with gates at z = 0 and z = 12."""
    walls = [Box("wall", 0, z, 0.4, depth) for z, depth in ((-10.5, 19), (6, 10), (21.5, 17))]
    starts = _lattice(np.arange(20) - 25.0, np.arange(15) - 7.0)
    return navai.bake(floor_with((-30, -20), (45, 30), walls)), starts, starts * (1.5, 1, 1.5) + (50, 0, 0)


def further_gate(crowd: Crowd) -> float:
    """The share that cross the wall by the further gate."""
    crossed_at = np.full(len(crowd.position), np.nan)
    for _ in range(round(150 / STEP)):
        crowd.step()
        crossing = np.isnan(crossed_at) & (crowd.position[:, 0] > 0)
        crossed_at[crossing] = crowd.position[crossing, 2]
        if not np.isnan(crossed_at).any():
            break
    return float(np.mean(crossed_at > 6))


def meeting() -> tuple[navai.NavMesh, Floats, Floats]:
    """Two crowds, each 15 m long, face to face in a corridor with a room at each end."""
    walls = [Box("wall", 0, z, 60, 10) for z in (-7, 7)]
    mesh = navai.bake(floor_with((-60, -12), (60, 12), walls), agent_radius=0.25)
    starts = _lattice(-2 - np.arange(25) * 0.6, np.linspace(-1.65, 1.65, 6))
    goals = _lattice(58 - np.arange(25.0), np.linspace(-8, 8, 6))
    return mesh, np.vstack([starts, -starts]), np.vstack([goals, -goals])


def driven_back(crowd: Crowd, goals: Floats) -> tuple[float, float]:
    """The share that get through the corridor, and the most ground that any lost."""
    ways = np.sign(goals[:, 0])
    best, worst = crowd.position[:, 0] * ways, 0.0
    for _ in range(round(180 / STEP)):
        crowd.step()
        along = crowd.position[:, 0] * ways
        best = np.maximum(best, along)
        worst = max(worst, float((best - along)[best < 30].max(initial=0)))
        if (best >= 30).all():
            break
    return float(np.mean(best >= 30)), worst


def thin(side: int) -> tuple[navai.NavMesh, Floats, Floats]:
    """One agent to 4 square metres, on an open floor."""
    starts = _lattice(np.arange(side) * 2.0, np.arange(side) * 2.0, 0.4)
    mesh = navai.bake(floor_with((-10, -10), (2 * side + 10, 2 * side + 10)), cell_size=0.4)
    return mesh, starts, np.random.default_rng(1).permutation(starts)


def progress(crowd: Crowd, goals: Floats) -> float:
    """The mean of the metres by which each gets nearer to its goal in 20 s."""
    before = np.linalg.norm(crowd.position - goals, axis=1)
    for _ in range(round(20 / STEP)):
        crowd.step()
    return float(np.mean(before - np.linalg.norm(crowd.position - goals, axis=1)))


def _lattice(xs: Iterable[float], zs: Iterable[float], nudge: float = 0.04) -> Floats:
    points = np.array([(x, 0, z) for x in xs for z in zs])
    nudged: Floats = points + np.random.default_rng(1).uniform(-nudge, nudge, points.shape) * (1, 0, 1)
    return nudged
