"""Agents with a `time_gap` of 0.6 s, a radius of 0.2 m and free speeds of 1.34 +- 0.2 m/s, against real people.

Speed is measured in a corridor 3 m wide that forms a ring 75 m round, and compared with Weidmann's curve (1993),
1.34 (1 - exp(-1.913 (1 / density - 1 / 5.4))). Flow is that of the middle 60% of 200 who leave a room by a passage 2 m
long, over the passage's whole width; experiments give about 1.9 people a metre a second.
"""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

import navai
from benchmarks.rows import Row, Target
from benchmarks.run import Run
from benchmarks.scenes import Box, Floats, floor_with

_RADIUS, _TIME_GAP = 0.2, 0.6
_MIDDLE, _WIDTH, _SIDES = 12.0, 3.0, 64
_CHECKED = (0.5, 2, 3)
_PICTURE = Path(__file__).parents[2] / "docs/images/people.png"


def measure(run: Run) -> Iterator[Row]:
    speeds = {density: corridor_speed(density) for density in run.choose((0.25, 0.5, 1, 1.5, 2, 2.5, 3, 4), _CHECKED)}
    for density in _CHECKED:
        label, expected = f"{density:g} to a square metre", float(weidmann(density))
        yield Row(f"{label}: speed", speeds[density], expected, "Weidmann", unit="m/s")
        yield Row(f"{label}: off by", abs(speeds[density] - expected), target=Target("at most", 0.15), unit="m/s")
    flows = {width: bottleneck_flow(width) for width in (1, 1.5, 2)}
    label = "bottlenecks of 1, 1.5 and 2 m: people a metre a second"
    yield Row(f"{label}, the least", min(flows.values()), target=Target("at least", 1.5), unit="number")
    yield Row(f"{label}, the most", max(flows.values()), target=Target("at most", 2.3), unit="number")
    if not run.quick:
        _plot(speeds)


def weidmann(density: Any) -> Any:
    """Metres a second at so many people to a square metre."""
    return 1.34 * (1 - np.exp(-1.913 * (1 / density - 1 / 5.4)))


def _people(level: navai.Level, points: Floats) -> tuple[navai.World, navai.Agents]:
    world = navai.World(navai.bake(level, agent_radius=_RADIUS), threads=1)
    people = world.spawn_many(points)
    people.time_gap, people.max_speed = _TIME_GAP, world.random.normal(1.34, 0.2, len(people)).clip(0.7, 2)
    return world, people


def corridor_speed(density: float) -> float:
    """The mean speed round the ring, once the crowd has had 30 s to settle."""
    angles = np.linspace(0, math.tau, _SIDES, endpoint=False)
    circle = np.column_stack([np.cos(angles), np.zeros(_SIDES), np.sin(angles)])
    vertices = np.vstack([circle * (_MIDDLE - _WIDTH / 2), circle * (_MIDDLE + _WIDTH / 2)])
    here, beside = np.arange(_SIDES), (np.arange(_SIDES) + 1) % _SIDES
    triangles = np.vstack([np.c_[here, beside, here + _SIDES], np.c_[beside, beside + _SIDES, here + _SIDES]])
    count = round(density * math.tau * _MIDDLE * _WIDTH)
    radii = _MIDDLE + (np.arange(count) * 0.618034 % 1 - 0.5) * (_WIDTH - 3 * _RADIUS)
    places = radii * np.exp(1j * np.linspace(0, math.tau, count, endpoint=False))
    world, people = _people(navai.Level(vertices, triangles), _points(places))
    speeds = []
    for second in range(45):
        for _ in range(4):  # Each makes for a point 3 m further round, as far from the wall as it began.
            bearings = np.arctan2(people.position[:, 2], people.position[:, 0])
            people.move_to(_points(radii * np.exp(1j * (bearings + 3 / _MIDDLE))))
            world.step(0.25)
        before, places = places, people.position[:, 0] + 1j * people.position[:, 2]
        speeds += [np.mean(np.angle(places / before) * np.abs(places))] * (second >= 30)
    return float(np.mean(speeds))


def _points(places: Any) -> Floats:
    return np.column_stack([places.real, np.zeros(len(places)), places.imag])


def bottleneck_flow(width: float) -> float:
    """People a metre a second."""
    walls = [Box("wall", 0, side * (width / 2 + 4), 2, 8) for side in (-1, 1)]
    starts = np.array([(-3 - 0.6 * rank, 0, 0.6 * file - 2.7) for rank in range(20) for file in range(10)])
    world, people = _people(floor_with((-20, -6), (40, 6), walls), starts)
    people.move_to(starts * (1, 1, 1.5) + (40, 0, 0))
    times: list[float] = []
    while len(times) < 160 and world.time < 300:
        world.step(0.1)
        times += [world.time] * (int((people.position[:, 0] > 0).sum()) - len(times))
    return 120 / (times[159] - times[39]) / width if len(times) >= 160 else 0.0


def _plot(speeds: dict[float, float]) -> None:
    from matplotlib.figure import Figure

    figure, densities = Figure(figsize=(5, 3), layout="constrained"), np.linspace(0.05, 5.4, 200)
    axes, curve = figure.subplots(), weidmann(densities)
    axes.fill_between(densities, curve - 0.15, curve + 0.15, color="0.9", label="within 0.15 m/s")
    axes.plot(densities, curve, color="0.3", label="Weidmann (1993)")
    axes.plot(list(speeds), list(speeds.values()), "o", label="navai")
    axes.set(xlabel="People a square metre", ylabel="Speed (m/s)", xlim=(0, 5.4), ylim=(0, 1.6))
    axes.legend(frameon=False)
    figure.savefig(_PICTURE, dpi=110)
