"""Obstacles, links and doors, from a scenario to a navmesh and back."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

import navai
from navai.scenario._classes import look_up
from navai.scenario._entries import LinkEntry, ObstacleEntry, rounded

_TOLERANCE = 0.005  # Metres. Stored points are rounded.


def furnish(
    mesh: navai.NavMesh, obstacles: Sequence[ObstacleEntry], links: Sequence[LinkEntry], doors: Mapping[str, str]
) -> None:
    """Add what the navmesh does not have yet, so that building on it again adds nothing."""
    known = named_doors(mesh)
    for door, state in [(look_up("door", name, known), state) for name, state in doors.items()]:
        door.is_open = state == "open"
    placed, joined = mesh.obstacles, [_link_entry(link, ()) for link in mesh.links if not link.baked]
    for entry in obstacles:
        volume = entry.volume()
        if not any(each.name == entry.name and _alike(each.volume, volume) for each in placed):
            mesh.add_obstacle(volume, name=entry.name, see_through=entry.see_through)
    for link in links:
        if _rounded_link(link) not in joined:
            mesh.add_link(**dict(link))


def named_doors(mesh: navai.NavMesh) -> dict[str, navai.Door]:
    """Every door by its name, or by "Name #2" and so on where several share one."""
    seen: Counter[str] = Counter()
    doors = {}
    for door in mesh.doors:
        seen[door.name] += 1
        doors[door.name if seen[door.name] == 1 else f"{door.name} #{seen[door.name]}"] = door
    return doors


def obstacle_entries(mesh: navai.NavMesh, declared: Sequence[ObstacleEntry]) -> list[ObstacleEntry]:
    """The obstacles that have been added to a navmesh, as they were declared where they have not changed."""
    volumes = [(entry, entry.volume()) for entry in declared]
    return [
        next((entry for entry, volume in volumes if entry.name == each.name and _alike(volume, each.volume)), None)
        or _obstacle_entry(each)
        for each in mesh.obstacles
        if not each.baked
    ]


def link_entries(mesh: navai.NavMesh, declared: Sequence[LinkEntry]) -> list[LinkEntry]:
    """The same for links. One that is disabled is left out."""
    return [_link_entry(link, declared) for link in mesh.links if link.enabled and not link.baked]


def _link_entry(link: navai.Link, declared: Sequence[LinkEntry]) -> LinkEntry:
    entry = _rounded_link(LinkEntry(**{name: getattr(link, name) for name in LinkEntry.model_fields}))
    return next((each for each in declared if _rounded_link(each) == entry), entry)


def _rounded_link(link: LinkEntry) -> LinkEntry:
    return LinkEntry(**dict(link) | {"start": rounded(link.start), "end": rounded(link.end)})


def _obstacle_entry(obstacle: navai.Obstacle) -> ObstacleEntry:
    volume = obstacle.volume
    common: dict[str, Any] = {"name": obstacle.name, "see_through": obstacle.see_through}
    corners, height = volume.outline, volume.top - volume.bottom
    across, along = sorted(np.diff(corners[:3], axis=0), key=lambda side: -abs(side[0]) / np.linalg.norm(side))
    size = np.maximum(rounded([np.linalg.norm(across), height, np.linalg.norm(along)]), 0.001)
    yaw = (math.degrees(math.atan2(-across[1], across[0])) + 90) % 180 - 90
    box = ObstacleEntry(centre=rounded(volume.centre), size=size, yaw=rounded(yaw), **common)
    if _alike(box.volume(), volume):
        return box
    return ObstacleEntry(points=rounded(np.insert(corners, 1, volume.bottom, axis=1)), height=rounded(height), **common)


def _alike(one: navai.Volume, other: navai.Volume) -> bool:
    if max(abs(one.bottom - other.bottom), abs(one.top - other.top)) > _TOLERANCE:
        return False
    gaps = np.linalg.norm(one.outline[:, None] - other.outline, axis=2)
    return bool(max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) <= _TOLERANCE)
