"""Ladders, jump pads and trains, as links between the floors that they join."""

import math
from collections.abc import Mapping

import numpy as np

from navai._arguments import Floats
from navai.level._quake._floor_probe import HEIGHT, STEP, UP, WIDTH, FloorProbe
from navai.level._quake._games import Game
from navai.level._quake._movers import Mover
from navai.level._quake._syntax import Entity
from navai.level._quake._tree import Tree, direction_of

_GRAVITY, _TOP_SPEED = 800, 2000  # In units and seconds, as are those below.
_CLIMBING_SPEED = 200
_FLIGHT_STEP, _LONGEST_FLIGHT = 0.05, 10
# Heights to look for floor at, from a ladder's ends: it may stop short of a floor, or reach past it.
_BY_FOOT, _BY_HEAD = (0, -HEIGHT, HEIGHT), (0, -HEIGHT, -2 * HEIGHT, HEIGHT / 2)
_MOST_CORNERS = _MOST_LEDGES = 64


def add_ladder(tree: Tree, node: int, bounds: Floats, ground: FloorProbe) -> bool:
    """A link from the floor at a ladder's foot to that at its head. False if it leads nowhere."""
    feet = (ground.landing(bounds, bounds[0, 2] + slack) for slack in _BY_FOOT)
    if (foot := next((floor for floor in feet if floor is not None), None)) is None:
        return False
    heads = (ground.landing(bounds, bounds[1, 2] + slack) for slack in _BY_HEAD)
    if (head := next((floor for floor in heads if floor is not None and floor[2] > foot[2] + STEP), None)) is None:
        return False
    seconds = float(head[2] - foot[2]) / _CLIMBING_SPEED
    tree.add_link(node, "ladder", foot, head, duration=seconds, single_file=True)
    return True


def add_jump_pad(tree: Tree, node: int, pad: Mover, target: Floats | None, ground: FloorProbe) -> None:
    """A one-way link to where a `trigger_push` throws whoever steps on it."""
    bounds, game = pad.bounds, pad.game
    middle = bounds.mean(axis=0)
    if (start := ground.under(middle, middle[2] - bounds[0, 2] + HEIGHT)) is None:
        return
    position = start + HEIGHT / 2 * UP
    if game != Game.QUAKE and target is not None and target[2] > middle[2]:
        # The target is the top of the arc.
        rise = math.sqrt(2 * (target[2] - middle[2]) / _GRAVITY)
        velocity = np.append((target - middle)[:2] / rise, _GRAVITY * rise).clip(-1e5, 1e5)
    elif game in (Game.QUAKE_3, Game.HALF_LIFE):  # Half-Life's is a wind, and not a throw.
        return
    else:
        velocity = direction_of(pad.entity) * 10 * (pad.entity.number("speed") or 1000)
        velocity = velocity.clip(-_TOP_SPEED, _TOP_SPEED)
        if velocity[2] <= 0:
            return
        # It pushes for as long as one is inside.
        moving = np.abs(velocity) > 1e-6
        exits = (np.where(velocity > 0, bounds[1], bounds[0]) - position)[moving] / velocity[moving]
        beyond = position + velocity * max(exits.min(initial=_LONGEST_FLIGHT), 0)
        position = ground.sweep(position, beyond)[0]
    end, seconds, peak = _fly(position, velocity, ground)
    if end is not None and end[2] <= start[2] + STEP and np.linalg.norm(end - start) < 2 * WIDTH:
        # Thrown straight up, one steers on to the highest ledge.
        heights = np.arange(peak - HEIGHT, start[2] + HEIGHT / 2, -HEIGHT / 2)[:_MOST_LEDGES]
        end = next((floor for height in heights if (floor := ground.landing(bounds, height)) is not None), None)
    if end is not None:
        tree.add_link(node, "jump_pad", start, end, duration=seconds, one_way=True)


def _fly(position: Floats, velocity: Floats, ground: FloorProbe) -> tuple[Floats | None, float, float]:
    """The floor that a body comes down on, after how many seconds, and the greatest height on the way."""
    peak = position[2]
    for step in range(1, round(_LONGEST_FLIGHT / _FLIGHT_STEP)):
        fall = _GRAVITY * _FLIGHT_STEP * UP
        position, normal = ground.sweep(position, position + (velocity - fall / 2) * _FLIGHT_STEP)
        velocity, peak = velocity - fall, max(peak, position[2])
        if normal is not None:
            velocity = velocity - normal * min(velocity @ normal, 0)
        if velocity[2] <= 0 and (floor := ground.under(position, HEIGHT / 2)) is not None:
            return floor, step * _FLIGHT_STEP, peak
    return None, 0, peak


def add_train(
    tree: Tree, node: int, train: Mover, targets: Mapping[str, Entity], to_z_up: Floats, ground: FloorProbe
) -> None:
    """A link from a train's top to the landing at each corner where it waits, and at its farthest."""
    bounds, corners = train.bounds, [train.entity]
    while (corner := targets.get(corners[-1].keys.get("target", ""))) and corner not in corners:
        if len(corners) > _MOST_CORNERS:
            break
        corners.append(corner)
    if len(corners) < 3 or (bounds[1] - bounds[0])[:2].min() < 1.5 * WIDTH:
        return
    shifts = np.array([corner.origin - corners[1].origin for corner in corners[1:]]) @ to_z_up.T
    distances = np.cumsum(np.linalg.norm(np.diff(shifts, axis=0, prepend=0), axis=1))
    top, farthest = np.append(bounds.mean(axis=0)[:2], bounds[1, 2]), np.linalg.norm(shifts, axis=1).argmax()
    for index, (corner, shift) in enumerate(zip(corners[1:], shifts, strict=True)):
        stops = index == farthest or corner.number("wait")
        if stops and shift.any() and (landing := ground.landing(bounds + shift, top[2] + shift[2])) is not None:
            seconds = float(distances[index]) / max(train.entity.number("speed") or 100, 1)
            returns = corners[-1].keys.get("target") == train.entity.keys["target"]
            tree.add_link(node, "lift", top, landing, duration=min(seconds, 1e6), one_way=not returns)
