"""Hazards, the level's and a scenario's: adding them to a world, and reading them back."""

import math
from collections.abc import Sequence

import navai
from navai.scenario._entries import HazardEntry
from navai.scenario._fixtures import by_name, matches, shape_of
from navai.scenario._warnings import without_removed

_SLACK = 1e-6  # Seconds.


def add_hazards(world: navai.World, entries: Sequence[HazardEntry], removed: Sequence[str]) -> list[HazardEntry]:
    """The level's, bar those removed, and then the entries'. Returns those that the navmesh did not have already."""
    wanted = [*without_removed("hazards", _marked(world.mesh.level), removed), *entries]
    lacking = [entry for entry, found in zip(wanted, matches(wanted, world.hazards), strict=True) if found is None]
    for entry in lacking:
        world.add_hazard(entry.volume(), entry.seconds, damage=entry.damage, name=entry.name)
    return lacking


def hazards_of(world: navai.World, old: Sequence[HazardEntry]) -> tuple[list[HazardEntry], list[str]]:
    """Entries for those that the level does not mark, as written if unchanged; and the names of marks that have gone.

    One that has burnt out is still part of the set-up. One that a run has lit for a while is not.
    """
    marked = _marked(world.mesh.level)
    found = matches([*old, *marked.values()], world.hazards)
    entries = [
        entry
        for entry, hazard in zip(old, found, strict=False)
        if hazard is not None or (entry.seconds is not None and entry.seconds <= world.time + _SLACK)
    ]
    for hazard in world.hazards:
        stays = math.isinf(hazard.time_left)
        if hazard not in found and (stays or not world.time):
            seconds = None if stays else hazard.time_left
            entries.append(
                HazardEntry(name=hazard.name, damage=hazard.damage, seconds=seconds, **shape_of(hazard.volume))
            )
    return entries, [name for name, hazard in zip(marked, found[len(old) :], strict=True) if hazard is None]


def _marked(level: navai.Level) -> dict[str, HazardEntry]:
    return by_name(HazardEntry(name=mark.name, damage=mark.damage, **shape_of(mark.volume)) for mark in level.hazards)
