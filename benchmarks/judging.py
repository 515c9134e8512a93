"""How well a crowd moves, judged from its positions alone, so that one rule serves any crowd."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from benchmarks.crowds import STEP, Crowd
from benchmarks.scenes import Floats

ARRIVAL_DISTANCE = 0.5
APART = 0.8
"""The share of their summed radii at which two agents count as apart."""

_STEPS_BETWEEN_SAMPLES = 6
_SMOOTHING_STEPS = 15


@dataclass(frozen=True)
class Verdict:
    """An agent has arrived once it has been within 0.5 m of its goal, and is sampled only until then.

    Sampling those who wait at their goals would flatter whichever crowd took longest.

    Attributes:
        arrived: The share that arrived within the time limit.
        time: Simulated seconds until the last did; infinite if one never did.
        time_for_most: The same for 95% of them, which still compares two crowds when one leaves a straggler.
        apart: The share of samples, ten a second, whose nearest neighbour was at least 80% of the summed radii away.
        closest: The 1st percentile of that distance, as a share of the summed radii.
        jitter: The root mean square of velocity less its own mean over a quarter of a second, in metres a second.
            Steady speeding up and smooth turns add almost nothing to it.
    """

    arrived: float
    time: float
    time_for_most: float
    apart: float
    closest: float
    jitter: float


def record(crowd: Crowd, goals: Floats, time_limit: float) -> Floats:
    """Step until all have arrived or the time is up. Returns the positions, shape (steps + 1, n, 3)."""
    track, arrived = [crowd.position], np.zeros(len(goals), np.bool_)
    while not arrived.all() and len(track) <= round(time_limit / STEP):
        crowd.step()
        track.append(crowd.position)
        arrived |= np.linalg.norm((crowd.position - goals)[:, ::2], axis=1) <= ARRIVAL_DISTANCE
    return np.array(track)


def judge(track: Floats, goals: Floats, radius: float) -> Verdict:
    """The verdict on a track of a quarter of a second or more, on one floor, seen from above."""
    flat = track[..., 0] + 1j * track[..., 2]
    travelling = ~np.logical_or.accumulate(np.abs(flat - (goals[:, 0] + 1j * goals[:, 2])) <= ARRIVAL_DISTANCE)

    samples = []
    for places, sampled in zip(flat[::_STEPS_BETWEEN_SAMPLES], travelling[::_STEPS_BETWEEN_SAMPLES], strict=True):
        distances = np.abs(places[:, None] - places)
        np.fill_diagonal(distances, np.inf)
        samples.append(distances.min(axis=1)[sampled] / (2 * radius))
    gaps = np.concatenate(samples)

    velocities = np.diff(flat, axis=0) / STEP
    smooth = sliding_window_view(velocities, _SMOOTHING_STEPS, axis=0).mean(axis=-1)
    middles = slice(_SMOOTHING_STEPS // 2, _SMOOTHING_STEPS // 2 + len(smooth))
    wobble = np.abs(velocities[middles] - smooth)[travelling[middles]]

    arrivals = np.where(travelling[-1], np.inf, travelling.sum(axis=0) * STEP)
    return Verdict(
        arrived=float(np.mean(~travelling[-1])),
        time=float(arrivals.max()),
        time_for_most=float(np.percentile(arrivals, 95, method="higher")),
        apart=float(np.mean(gaps >= APART)),
        closest=float(np.percentile(gaps, 1)),
        jitter=float(np.sqrt(np.mean(wobble**2))),
    )
