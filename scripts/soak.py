"""Plays the stock behaviours for a long time, and flags what a player would find stupid.

    python -m scripts.soak [LEVEL ...] [--minutes 10] [--seed N]

With no level it plays the project's own, and the corpus if NAVAI_CORPUS says where that is. A level, a seed and a
length repeat a run exactly. The judges see only a `Film` of what happened, and measure it against the level.
"""

import argparse
import math
import os
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import navai
from benchmarks.groups.jams import LEVELS
from navai import Agent, Agents, EventKind, MoveStatus, Stance
from navai.behaviours import Civilian, Guard, Shooter, Zombie

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]
Findings = Iterator[tuple[int, int, str]]
"""A frame, a seat, and what is wrong."""

RATE = 30  # Frames a second.
UP = np.array([0.0, 1.0, 0.0])
CAST = {"host's player": 1, "player": 1, "Guard": 6, "Zombie": 8, "Shooter": 4, "Civilian": 6}
_TURN = 3  # Frames between a stock behaviour's turns.
_STAGE = 3000  # Square metres. On a larger level the cast keeps to one part, so that they meet.
_ELBOW_ROOM = 8  # Square metres for each. On a smaller level the cast is smaller.
_ROOT = Path(__file__).parent.parent
_OWN_LEVELS = ("examples/levels/*.glb", "demos/levels/*.glb", "demos/levels/*.map")


# What is seen.


@dataclass
class Film:
    """A run. Each array has a row for each frame, and a column for each seat, which one agent holds at a time."""

    mesh: navai.NavMesh
    roles: list[str]
    id: NDArray[np.int32]
    alive: Mask
    external: Mask
    on_link: Mask
    position: Floats
    facing: Floats
    goal: Floats
    move_status: NDArray[np.uint8]
    stance: NDArray[np.uint8]
    winding_up: Mask
    state: NDArray[np.str_]
    task_name: NDArray[np.str_]
    enemy: NDArray[np.int32]  # The id of whomever it is fighting, or 0.
    attacks: Mask

    def lives(self) -> Iterator[tuple[int, slice]]:
        """Each seat, and stretch of frames, in which one agent lives and navai moves it."""
        for seat in range(len(self.roles)):
            for frames in _stretches(self.id[:, seat] * (self.alive & ~self.external)[:, seat]):
                yield seat, frames

    def strides(self) -> tuple[Indices, ...]:
        """The frames and seats in which somebody has walked on from the frame before."""
        walking = self.alive & ~self.external & ~self.on_link
        moved = (self.position[1:] != self.position[:-1]).any(axis=2)
        frames, seats = np.nonzero(moved & walking[1:] & walking[:-1] & (self.id[1:] == self.id[:-1]))
        return frames + 1, seats


class Camera:
    """Makes a `Film`, a frame at a time."""

    _READ = tuple(field.name for field in fields(Film)[2:-2])

    def __init__(self, mesh: navai.NavMesh, roles: list[str]) -> None:
        self._mesh, self._roles = mesh, roles
        self._frames: list[list[NDArray[Any]]] = []

    def shoot(self, agents: Agents, events: navai.Events) -> None:
        """Add a frame. The agents are in the order of their seats."""
        ids, enemies = agents.id, agents.enemy
        attacks = np.zeros(len(ids), np.bool_)
        if len(events):
            attacks = np.isin(ids, events.of(EventKind.FIRED, EventKind.SWUNG).agents.id)
        fighting = enemies.exists & ((agents.task_name == "engage") | agents.has_behaviour(Shooter))
        self._frames.append([*(getattr(agents, name) for name in self._READ), enemies.id * fighting, attacks])

    def film(self) -> Film:
        """All the frames so far."""
        return Film(self._mesh, self._roles, *map(np.array, zip(*self._frames, strict=True)))


@dataclass(frozen=True)
class Flag:
    """One piece of stupidity."""

    judge: str
    time: float
    who: str
    what: str

    def __str__(self) -> str:
        return f"{self.time:7.2f} s  {self.judge}: {self.who} {self.what}"


# The judges.


def dithering(film: Film) -> Findings:
    """Going back to an enemy, a state or a stance that it has only just left, three times in ten seconds."""
    for seat, frames in film.lives():
        # To duck for a second is a tactic, but to turn to another enemy for that long is not.
        for name, column, brief in (("enemies", film.enemy, 2), ("states", film.state, 2), ("stances", film.stance, 1)):
            values = column[frames, seat]
            changes = np.flatnonzero(values[1:] != values[:-1]) + 1
            left, back = changes[:-1], changes[1:]
            fickle = (values[left - 1] == values[back]) & (back - left < brief * RATE)
            if name == "enemies":
                # A death forces a change; and between its turns, `enemy` can name one that it never takes up.
                lives = film.alive[frames][back] & (film.id[frames][back] == values[left, None])
                fickle &= lives.any(axis=1) & (back - left >= _TURN)
            if name == "states":  # A blow is a short state, with a purpose.
                striking = film.winding_up[frames, seat]
                fickle &= ~striking[left] & ~striking[back]
            for first, last in _bursts(back[fickle], 3, 10):
                yield frames.start + first, seat, f"between {name} {values[last]} and {values[last - 1]}"


def shaking(film: Film) -> Findings:
    """Turning back again and again on one spot: with its body, a few centimetres or a stride, or with its head."""
    for seat, frames in film.lives():
        position, facing = film.position[frames, seat], film.facing[frames, seat]
        yaw = np.degrees(np.unwrap(np.arctan2(facing[:, 0], facing[:, 2])))
        across = position[:, 0], position[:, 2]
        # How far each swing goes, how many there are, in how many seconds, and how wide the spot is.
        for what, signals, swing, count, seconds, spot in (
            ("trembles", across, 0.03, 6, 2, 0.5),
            ("runs to and fro", across, 0.4, 7, 8, 2.5),
            ("bobs", [position[:, 1]], 0.15, 6, 2, 0.5),
            ("shakes its head", [yaw], 15, 6, 2, 1),
        ):
            for signal in signals:
                for first, last in _bursts(_reversals(signal, swing), count, seconds):
                    if np.linalg.norm(np.ptp(position[first : last + 1, ::2], axis=0)) < spot:
                        yield frames.start + first, seat, f"{what}, {count} times in {(last - first) / RATE:.1f} s"


def trespassing(film: Film) -> Findings:
    """Passing through the level with its waist or its head, or having no ground at its feet."""
    # A world's rays, unlike a level's, pass through open doors.
    cast, sizes = partial(navai.World(film.mesh, threads=1).raycasts, agents=False), film.mesh.settings
    frames, seats = film.strides()
    starts, ends = film.position[frames - 1, seats], film.position[frames, seats]
    lengths = np.linalg.norm(ends - starts, axis=1)
    for part, share in (("waist", 0.5), ("head", 0.8)):
        hits = cast(starts + UP * share * sizes.agent_height, ends - starts, lengths)
        for row in np.flatnonzero(hits.hit):
            yield frames[row], seats[row], f"passes through `{hits.node_names[row]}` with its {part}"
    rows = np.arange(len(ends))
    for offset in np.array([(0, 0, 0), (1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1)]) * sizes.agent_radius / 2:
        above = ends[rows] + offset + UP * sizes.max_climb
        rows = rows[~cast(above, -UP, 2 * sizes.max_climb).hit]
    for row in rows:
        yield frames[row], seats[row], "has no ground within a step of its feet"


def jumping(film: Film) -> Findings:
    """Rising or falling in one frame by more than the highest step, on top of the steepest slope."""
    sizes = film.mesh.settings
    frames, seats = film.strides()
    moves = film.position[frames, seats] - film.position[frames - 1, seats]
    slopes = np.linalg.norm(moves[:, ::2], axis=1) * math.tan(math.radians(sizes.max_slope))
    # A bake knows heights only to a cell.
    for row in np.flatnonzero(np.abs(moves[:, 1]) > sizes.max_climb + sizes.cell_height + slopes):
        yield frames[row], seats[row], f"by {moves[row, 1]:+.2f} m in one frame"


def lying(film: Film) -> Findings:
    """Holding a status that the walk to its goal belies. It is measured twice a second."""
    every, radius = RATE // 2, film.mesh.settings.agent_radius
    position, goal, status = film.position[::every], film.goal[::every], film.move_status[::every]
    alive, ids = film.alive[::every], film.id[::every]
    going = alive & ~film.on_link[::every] & ~np.isnan(goal[..., 0])
    paths = film.mesh.find_paths(position[going], goal[going], exact=True, threads=1)
    walk, routed = np.full(going.shape, np.inf), np.zeros_like(going)
    walk[going], routed[going] = paths.lengths, paths.complete

    apart = np.linalg.norm(position[:, :, None] - position[:, None], axis=3)
    beside = (apart < 4 * radius) & alive[:, None] & ~np.eye(len(film.roles), dtype=np.bool_)
    on_goal = (np.linalg.norm(goal[:, :, None] - position[:, None], axis=3) < 2 * radius) & alive[:, None]
    # It stops beside whoever is on its goal, and may then be nudged.
    there = routed & (walk <= (3 + 2.2 * on_goal.any(axis=2)) * radius + 0.01)
    same_goal = np.linalg.norm(goal[:, :, None] - goal[:, None], axis=3) < 2 * radius
    for _ in film.roles:
        there |= routed & (beside & same_goal & (there & (status == MoveStatus.ARRIVED))[:, None]).any(axis=2)

    for what, false, seconds in (
        ("ARRIVED", (status == MoveStatus.ARRIVED) & ~there, 2),
        ("UNREACHABLE, with a route,", (status == MoveStatus.UNREACHABLE) & routed, 3),
        ("MOVING, with no route,", (status == MoveStatus.MOVING) & ~routed, 3),
        ("STUCK, with nobody near,", (status == MoveStatus.STUCK) & ~beside.any(axis=2), 5),
    ):
        for seat in range(len(film.roles)):
            for held in _stretches((ids * (false & going))[:, seat]):
                if (lasts := (held.stop - held.start - 1) * every / RATE) >= seconds:
                    left = walk[held.start, seat]
                    yield held.start * every, seat, f"says {what} for {lasts} s, {left:.1f} m from its goal"

    for seat in range(len(film.roles)):
        for held in _stretches((ids * (going & (status == MoveStatus.MOVING)))[:, seat]):
            best = held.start
            for now in range(held.start, held.stop):
                if walk[now, seat] < walk[best, seat] - radius or math.dist(goal[now, seat], goal[best, seat]) > 1:
                    best = now
                elif (now - best) * every > 20 * RATE:
                    yield best * every, seat, f"says MOVING for 20 s, and stays {walk[best, seat]:.1f} m from its goal"
                    break


def haunting(film: Film) -> Findings:
    """Doing anything while dead."""
    dead = ~film.alive[1:] & ~film.alive[:-1] & (film.id[1:] == film.id[:-1])
    for what, does in (
        ("moves", (film.position[1:] != film.position[:-1]).any(axis=2)),
        ("turns", (film.facing[1:] != film.facing[:-1]).any(axis=2)),
        ("changes state", film.state[1:] != film.state[:-1]),
        ("attacks", film.attacks[1:] | film.winding_up[1:]),
        ("says MOVING", film.move_status[1:] == MoveStatus.MOVING),
    ):
        for frame, seat in np.argwhere(dead & does).tolist():
            yield frame + 1, seat, f"{what} while dead"


JUDGES: tuple[Callable[[Film], Findings], ...] = (dithering, shaking, trespassing, jumping, lying, haunting)


def judge(film: Film) -> list[Flag]:
    """Every judge's flags, in order of time. One that goes on about an agent is heard only the first time."""
    flags = []
    for each in JUDGES:
        latest: dict[int, float] = {}
        for frame, seat, what in sorted(each(film)):
            at = frame, seat
            before, latest[seat] = latest.get(seat, -math.inf), frame
            if frame - before > 5 * RATE:
                doing = filter(None, (film.state[at], film.task_name[at], MoveStatus(film.move_status[at]).name))
                place = ", ".join(f"{value:.2f}" for value in film.position[at])
                who = f"{film.roles[seat]} {film.id[at]} ({', '.join(doing)}) at ({place})"
                flags.append(Flag(each.__name__, (frame + 1) / RATE, who, what))
    return sorted(flags, key=lambda flag: flag.time)


def _stretches(values: NDArray[Any]) -> Iterator[slice]:
    """The runs of one value other than zero."""
    edges = [0, *(np.flatnonzero(values[1:] != values[:-1]) + 1).tolist(), len(values)]
    return (slice(start, stop) for start, stop in pairwise(edges) if values[start])


def _bursts(frames: Indices, count: int, seconds: float) -> Iterator[tuple[int, int]]:
    """The first and last of any `count` frames in a row that come within some seconds."""
    pairs = zip(frames.tolist(), frames[count - 1 :].tolist(), strict=False)
    return ((first, last) for first, last in pairs if last - first <= seconds * RATE)


def _reversals(signal: Floats, swing: float) -> Indices:
    """The frames at which a signal turns, and then goes back by at least `swing`."""
    slopes = np.sign(np.diff(signal))
    corners = [*(np.flatnonzero(slopes[1:] != slopes[:-1]) + 1).tolist(), len(signal) - 1]
    turns, peak, way = [], 0, 0.0
    for frame in corners:
        change = signal[frame] - signal[peak]
        if change * way > 0:
            peak = frame
        elif abs(change) >= swing:
            if way:
                turns.append(peak)
            peak, way = frame, math.copysign(1, change)
    return np.array(turns, np.intp)


# The game.


class Game:
    """Two players among the stock behaviours. Everyone is replaced in time, or revived, so it never dies down.

    The host moves one player, who now and then stands where nobody can walk. In every other minute, new zombies are a
    team of their own, and so everybody's enemy.
    """

    def __init__(self, mesh: navai.NavMesh, seed: int) -> None:
        for door in mesh.doors:
            door.is_open = True
        self.world, self._random = navai.World(mesh, seed=seed, threads=1), np.random.default_rng(seed)
        self._behaviours = {kind.__name__: kind() for kind in (Guard, Zombie, Shooter, Civilian)}
        anywhere = mesh.random_points(500, seed=seed)
        islands = mesh.islands_at(anywhere)
        home = anywhere[islands == np.bincount(islands).argmax()][0]
        places = mesh.random_points(2000, seed=seed, reachable_from=home)
        area = mesh.area * np.bincount(islands).max() / len(islands)
        share, room = _STAGE / area, min(area / (_ELBOW_ROOM * sum(CAST.values())), 1)
        self.roles = [role for role, count in CAST.items() for _ in range(math.ceil(count * room))]
        self._places = places[np.argsort(mesh.distances(home, places, threads=1))][: max(round(2000 * share), 50)]
        self._anywhere = anywhere
        self._due = np.zeros(len(self.roles))  # When each is replaced, or a player does something else.
        self._trail: list[Floats] = []  # Where the host's player will be on the next frames, the soonest last.
        self._seated = [self._spawn(seat) for seat in range(len(self.roles))]
        self.agents = self._in_order()
        self._alive = self.agents.alive

    def step(self) -> navai.Events:
        """Play one frame."""
        alive = self.agents.alive
        self._due[self._alive & ~alive], self._alive = self.world.time + 3, alive
        for seat in np.flatnonzero(self._due <= self.world.time).tolist():
            agent = self._seated[seat]
            if agent.alive and agent.behaviour is None:
                self._play(seat)
            elif not agent.alive and self._random.random() < 0.3:
                agent.health = 100
                self._due[seat] = self.world.time + (20 if agent.behaviour else 0)
            else:
                agent.despawn()
                self._seated[seat] = self._spawn(seat)
                self.agents = self._in_order()
        if not alive[0]:
            self._trail = []
        if self._trail:
            self._seated[0].position = self._trail.pop()
        return self.world.step(1 / RATE)

    def _in_order(self) -> Agents:
        everyone = self.world.agents
        ids = everyone.id.tolist()
        return everyone[np.array([ids.index(agent.id) for agent in self._seated])]

    def _spawn(self, seat: int) -> Agent:
        role, random, world = self.roles[seat], self._random, self.world
        place, angle = random.choice(self._places), random.uniform(0, math.tau)
        if role not in self._behaviours:
            player = world.spawn(place, team="player", external=seat == 0)
            player.health, self._due[seat] = 600, world.time
            return player
        team = "undead" if role == "Zombie" and world.time // 60 % 2 else "npc"
        agent = world.spawn(place, self._behaviours[role], team=team, facing=(math.sin(angle), 0, math.cos(angle)))
        if role == "Guard" and random.random() < 0.6:
            agent.patrol(random.choice(self._places, 3))
        self._due[seat] = world.time + random.uniform(30, 120)
        return agent

    def _play(self, seat: int) -> None:
        """Have a player go somewhere or stand, and perhaps shoot or throw something."""
        player, random, world = self._seated[seat], self._random, self.world
        self._due[seat] = world.time + random.uniform(2, 15)
        player.stance, speed = ((Stance.CROUCH, 1.0), (Stance.WALK, 2.0), (Stance.RUN, 4.5))[random.integers(3)]
        goal = random.choice(self._places) if random.random() < 0.75 else player.position
        if not player.external:
            player.max_speed = speed
            player.move_to(goal)
        elif random.random() < 0.1:
            player.position, self._trail = random.choice(self._anywhere), []
        elif len((path := world.mesh.find_path(player.position, goal, follow_ground=True)).points):
            along = np.append(0, np.cumsum(np.linalg.norm(np.diff(path.points, axis=0), axis=1)))
            marks = np.arange(0, along[-1], speed / RATE)[::-1]
            self._trail = list(np.column_stack([np.interp(marks, along, axis) for axis in path.points.T]))
        if random.random() < 0.3:
            world.make_noise(random.choice(self._places), radius=20)
        if random.random() < 0.5:
            world.make_noise(player.position, radius=20, source=player)
            for other in self.agents[self.agents.alive & (self.agents.team != "player")]:
                if random.random() < 0.3 and player.can_shoot(other):
                    other.take_damage(30, source=player)


def play(mesh: navai.NavMesh, minutes: float, seed: int) -> Film:
    """Film a game."""
    game = Game(mesh, seed)
    camera = Camera(mesh, game.roles)
    for _ in range(max(round(minutes * 60 * RATE), 2)):
        events = game.step()
        camera.shoot(game.agents, events)
    return camera.film()


def known_levels() -> dict[str, Path]:
    """The project's levels and the corpus's, by name."""
    levels = {path.name: path for pattern in _OWN_LEVELS for path in sorted(_ROOT.glob(pattern))}
    if corpus := os.environ.get("NAVAI_CORPUS"):
        levels |= {name: Path(corpus, "levels", name) for name in LEVELS}
    return levels


def bake(name: str) -> navai.NavMesh:
    """A known level with the options that suit it, or any other file."""
    loading, baking = LEVELS.get(name, ({}, {}))
    return navai.bake(navai.load_level(known_levels().get(name, name), **loading), threads=1, **baking)


def main(arguments: list[str] | None = None) -> int:
    """Soak each level, and return 1 if anything was flagged."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("levels", nargs="*", metavar="LEVEL", help=f"a file, or one of {', '.join(known_levels())}")
    parser.add_argument("--minutes", type=float, default=10, help="simulated minutes on each level")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args(arguments)
    if not (options.levels or os.environ.get("NAVAI_CORPUS")):
        print("NAVAI_CORPUS is not set, so only the project's own levels are played.")
    flagged = False
    for name in options.levels or known_levels():
        try:
            mesh = bake(name)
        except navai.NavaiError as error:
            parser.error(str(error))
        film = play(mesh, options.minutes, options.seed)
        flags = judge(film)
        played = f"{len(np.unique(film.id))} agents, {np.count_nonzero(film.alive[:-1] & ~film.alive[1:])} deaths"
        print(f"{name}, seed {options.seed}, {options.minutes:g} minutes, {played}: {len(flags)} flags")
        print("".join(f"  {flag}\n" for flag in flags), end="", flush=True)
        flagged |= bool(flags)
    return int(flagged)


if __name__ == "__main__":
    sys.exit(main())
