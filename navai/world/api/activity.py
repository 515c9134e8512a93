"""One word for what each agent is doing, by which a host picks its clip."""

from typing import Any

import numpy as np

from navai import portable
from navai.world.state.columns import Where, as_slots
from navai.world.state.kinds import Stance
from navai.world.step import Simulation
from navai.world.systems.tasks.use import USING, Use

_WORDS = (
    "idle",
    "crouch",
    "walk",
    "sneak",
    "run",
    "shoot",
    "strike",
    "link",
    "stagger",
    "dead",
    "open",
    "hover",
    "fly",
)
_STILL = 0.15  # Metres a second.
_RECOIL = 0.3  # Seconds after a shot.


def activity(simulation: Simulation, where: Where) -> Any:
    """Each of these gives way to the next: how it moves, what it fights with, its station, its cue, and death."""
    slots, body, use = as_slots(where), simulation.table.body, simulation.tasks[Use]
    velocities, stances = body.velocity[slots], body.stance[slots]
    moving = portable.hypot(velocities[:, 0], velocities[:, 2]) > _STILL
    codes = np.where(moving & (stances == Stance.RUN.value), 4, 2 * moving + (stances == Stance.CROUCH.value))
    codes = np.where(body.altitude[slots] > 0, 11 + moving, codes)
    codes[simulation.clock.time - simulation.guns.columns.fired_at[slots] < _RECOIL] = 5
    codes[simulation.blows.columns.blow_target_id[slots] != 0] = 6
    if openers := simulation.doors.openers():
        codes[np.isin(slots, openers)] = 10
    codes[body.link[slots] != 0] = 7
    codes[body.reeling[slots]] = 8
    words = list(_WORDS)

    def name(chosen: Any, numbers: Any, word: Any) -> None:
        distinct, rows = np.unique(numbers[chosen], return_inverse=True)
        codes[chosen] = len(words) + rows
        words.extend(map(word, distinct.tolist()))

    if (using := simulation.tasks.has(use, slots) & (use.columns.use_stage[slots] == USING)).any():
        name(using, use.columns.station[slots], lambda number: simulation.stations.records[number].activity)
    if (cues := simulation.cues.lasting(slots)).any():
        name(cues != 0, cues, simulation.texts.values.__getitem__)
    codes[~body.alive[slots]] = 9
    return words[codes[0]] if type(where) is int else np.array(words)[codes]
