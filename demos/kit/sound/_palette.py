"""Every sound by name, with how it sits in the mix."""

import functools
import zlib
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import navai
from navai.demos.kit.sound import _recipes as recipes
from navai.demos.kit.sound._signals import Random, Signal


class Entry(NamedTuple):
    """One sound.

    Attributes:
        recipe: What makes it.
        peak: Its greatest sample, at full volume.
        reach: The metres within which it is at full volume. It is half as strong twice as far away.
        variants: How many takes there are. With more than one, the pitch of each playing also varies.
        voices: How many may play at once.
    """

    recipe: Callable[[Random], Signal]
    peak: float
    reach: float = 3.0
    variants: int = 1
    voices: int = 3


PALETTE = {
    entry.recipe.__name__: entry
    for entry in (
        Entry(recipes.pistol, 0.55, 10, 3),
        Entry(recipes.rifle, 0.5, 10, 3, 5),
        Entry(recipes.shotgun, 0.7, 12, 2),
        Entry(recipes.enemy_shot, 0.5, 8, 3, 6),
        Entry(recipes.dry_fire, 0.25),
        Entry(recipes.reload, 0.35, voices=1),
        Entry(recipes.hit_marker, 0.25, voices=2),
        Entry(recipes.hurt, 0.55, variants=3, voices=2),
        Entry(recipes.footstep, 0.2, 2.5, 4, 6),
        Entry(recipes.jump, 0.22, variants=2),
        Entry(recipes.land, 0.4, variants=2),
        Entry(recipes.slide, 0.28, variants=2, voices=1),
        Entry(recipes.mantle, 0.3, variants=2, voices=1),
        Entry(recipes.door_open, 0.4, 4, 2),
        Entry(recipes.door_shut, 0.5, 4, 2),
        Entry(recipes.door_slide, 0.4, 5),
        Entry(recipes.plank_break, 0.6, 6, 3),
        Entry(recipes.plank_repair, 0.45, 4, 2),
        Entry(recipes.groan, 0.4, 3, 5, 6),
        Entry(recipes.swipe, 0.45, 3, 3),
        Entry(recipes.purchase, 0.35),
        Entry(recipes.refusal, 0.18, voices=1),
        Entry(recipes.round_start, 0.6, voices=1),
        Entry(recipes.coin, 0.35, 6, 2),
        Entry(recipes.bag_thud, 0.55, 4, 2),
        Entry(recipes.takedown, 0.5, variants=2),
        Entry(recipes.suspicion, 0.25, 10, voices=1),
        Entry(recipes.detection, 0.55, 10, voices=1),
        Entry(recipes.alarm, 0.12, 15),
        Entry(recipes.mask, 0.45, voices=1),
        Entry(recipes.trespass, 0.25, voices=1),
        Entry(recipes.shout, 0.5, variants=3, voices=1),
        Entry(recipes.scream, 0.35, 6, 4),
        Entry(recipes.phone, 0.2, 6),
        Entry(recipes.tie, 0.3),
        Entry(recipes.pager, 0.2, 6),
        Entry(recipes.keycard, 0.22),
        Entry(recipes.drill, 0.25, 5),
        Entry(recipes.drill_start, 0.4, 5),
        Entry(recipes.drill_jam, 0.45, 12),
        Entry(recipes.drill_done, 0.55, 12),
        Entry(recipes.squad, 0.3, 30, voices=1),
        Entry(recipes.assault, 0.25, voices=1),
        Entry(recipes.win, 0.5, voices=1),
        Entry(recipes.lose, 0.5, voices=1),
    )
}
SOUNDS = tuple(PALETTE)


def look_up(name: str) -> Entry:
    """A sound's entry."""
    if name not in SOUNDS:
        raise navai.ArgumentError(f"there is no sound named {name!r}; choose from {', '.join(SOUNDS)}")
    return PALETTE[name]


@functools.cache
def synthesise(name: str, variant: int = 0) -> NDArray[np.float32]:
    """A sound's mono samples. They are made when first asked for, and are the same in every run."""
    entry = look_up(name)
    signal = entry.recipe(np.random.default_rng([zlib.crc32(name.encode()), variant]))
    samples: NDArray[np.float32] = (signal * (entry.peak / np.abs(signal).max())).astype(np.float32)
    samples.flags.writeable = False
    return samples
