"""Running a crowd, and measuring it from its positions."""

import numpy as np
from scipy.spatial import cKDTree

import navai
from tests.scenes import box, floor, level

STEP = 1 / 60


def world_on(*parts, **options):
    return navai.World(navai.bake(level(*parts)), **options)


def open_ground(half=20):
    return world_on(floor(-half, -half, half, half))


def wall_with_gaps(*gaps, half=10, thickness=0.3):
    """A floor cut along x = 0 by a wall that is open between each pair of z."""
    ends = [-half, *(z for gap in gaps for z in gap), half]
    walls = [box((-thickness / 2, 0, a), (thickness / 2, 3, b)) for a, b in zip(ends[::2], ends[1::2], strict=True)]
    return [floor(-15, -half, 15, half), *walls]


def narrow_corridor():
    """Two rooms joined by 10 m of corridor that is 1.2 m wide."""
    return [floor(-12, -5, 12, 5), box((-5, 0, -5), (5, 3, -0.6)), box((-5, 0, 0.6), (5, 3, 5))]


def block(x, ranks, files, spacing=1.1, y=0):
    """Places in ranks that run away from the origin along x."""
    return np.array(
        [(x + np.sign(x) * i * spacing, y, (j - (files - 1) / 2) * spacing) for i in range(ranks) for j in range(files)]
    )


def arrived(agents):
    return lambda: np.all(np.equal(agents.move_status, navai.MoveStatus.ARRIVED))


def run(world, seconds, until=lambda: False, each_step=lambda: None):
    """Returns everyone's positions at each step, shape (steps + 1, n, 3), and the events with their times."""
    agents, events = world.agents, []
    track = [agents.position]
    for _ in range(round(seconds / STEP)):
        each_step()
        events += [(world.time, event) for event in world.step(STEP) if event.kind != navai.EventKind.SPAWNED]
        track.append(agents.position)
        if until():
            break
    return np.array(track), events


def times_of(events, kind):
    return [time for time, event in events if event.kind == kind]


def gaps(points):
    """Each point's distance to its nearest neighbour."""
    return cKDTree(points).query(points, 2)[0][:, 1]


def share_apart(track, distance=0.8 * 0.8):
    return np.mean([gaps(points) >= distance for points in track[::6]])


def walked(track):
    return np.linalg.norm(np.diff(track, axis=0), axis=-1).sum(axis=0)


def on_mesh(mesh, track):
    return mesh.nearest_points(track.reshape(-1, 3)).distances.max() < 0.01
