"""Drive the flock through the gate before the clock runs out.

WASD or the arrows run, Shift creeps, Tab hands the dog to the autopilot, R starts again and F1 opens the inspector.
It needs the extra `navai[inspector]`.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import trimesh
from imgui_bundle import imgui
from numpy.typing import NDArray

import navai
from navai.inspector import Figures, Inspector
from navai.inspector.render import Camera, Character, Input, Renderer, Window, transforms

Array = NDArray[Any]

STEP, TIME_LIMIT, FLOCK, DOG_SPEED = 1 / 60, 90, 16, 7.5
GATEWAY, FOLD = np.array((10.0, 0, 0)), navai.Volume.box((14.5, 1, 0), (7, 3, 10))
GRASS, STRAW, STONE, WOOD, LEAF = (40, 85, 16), (125, 92, 30), (75, 72, 66), (120, 26, 12), (14, 48, 12)
WOOL, BLACK = (255, 250, 235), (8, 7, 7)


def unit(vectors: Array) -> Array:
    lengths: Array = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.maximum(lengths, 1e-6)


class Sheep(navai.AgentBehaviour):
    class Settings(navai.Settings):
        shy_distance: float = navai.setting(6.0, 1, 20, unit="m", doc="How near the dog may come.")
        calming_time: float = navai.setting(1.2, 0.1, 10, unit="s", doc="How long a fright lasts.")
        company: float = navai.setting(0.6, 0, 2, doc="How strongly a frightened sheep keeps to the flock.")

    senses = False
    fright = navai.column("float64")
    grazing, shying, penned = navai.State(initial=True), navai.State(), navai.State()

    def update(self, agents: navai.Agents, dt: float) -> None:
        nearness = 1 - agents.distance_to(agents.nearest_enemy) / self.settings.shy_distance
        agents.fright = np.clip(np.maximum(2 * nearness, agents.fright - dt / self.settings.calming_time), 0, 1)

    def flockmates(self, agents: navai.Agents) -> navai.Neighbours:
        everyone = agents.world.agents
        return agents.neighbours(10, among=everyone[everyone.has_behaviour(self) & (everyone.state != self.penned)])

    @grazing.to(penned)
    @shying.to(penned)
    def in_the_fold(self, agents: navai.Agents) -> Any:
        return FOLD.contains(agents.position)

    @grazing.to(shying)
    def startled(self, agents: navai.Agents) -> Any:
        return agents.fright > 0.1

    @shying.to(grazing)
    def calm(self, agents: navai.Agents) -> Any:
        return agents.fright == 0

    @grazing.on_enter
    def graze(self, agents: navai.Agents) -> None:
        mates = self.flockmates(agents)
        agents.max_speed = 0.6
        agents.wander(3, centre=agents.position + mates.mean(mates.offsets), pause=(2, 6))

    @shying.during
    def shy(self, agents: navai.Agents, dt: float) -> None:
        mates = self.flockmates(agents)
        together = mates.mean(mates.offsets / 3 + mates.agents.velocity / 4)
        away = unit(agents.position - agents.nearest_enemy.position)
        agents.max_speed = 1.2 + 2.8 * agents.fright
        agents.steer(4 * unit(away + self.settings.company * together))

    @penned.on_enter
    def settle(self, agents: navai.Agents) -> None:
        agents.max_speed = 1.2
        agents.wander(2.5, centre=FOLD.centre + np.array((1, -1, 0)), pause=(3, 8))


def shape(size: Sequence[float], at: Sequence[float], colour: Sequence[int], *, rounded: bool = False) -> Any:
    mesh = trimesh.creation.icosphere(2, 0.5) if rounded else trimesh.creation.box()
    mesh.visual.vertex_colors = colour
    return mesh.apply_scale(size).apply_translation(at)


def animal(coat: Sequence[int], girth: float, muzzle: Sequence[int]) -> Character:
    """A metre tall, and facing +Z."""
    parts = [shape((0.1, 0.45, 0.1), (x * girth, 0.22, z), BLACK) for x in (-0.25, 0.25) for z in (-0.35, 0.35)]
    parts += [shape((0.2, 0.09, 0.1), (x, 0.95, 0.6), BLACK, rounded=True) for x in (-0.17, 0.17)]
    parts += [shape((girth, 0.8 * girth, 1.3), (0, 0.6, 0), coat, rounded=True)]
    parts += [shape((0.3, 0.32, 0.42), (0, 0.82, 0.68), BLACK, rounded=True)]
    parts += [
        shape((0.17, 0.17, 0.3), at, hue, rounded=True)
        for at, hue in [((0, 0.76, 0.85), muzzle), ((0, 0.75, -0.68), WOOL)]
    ]
    return Character(navai.load_model(trimesh.Scene(parts)))


def make_field() -> navai.NavMesh:
    walls: list[tuple[float, ...]] = [(0, -13, 38, 0.5), (0, 13, 38, 0.5), (-19, 0, 0.5, 26.5), (19, 0, 0.5, 26.5)]
    walls += [(10, -7.75, 0.5, 10.5), (10, 7.75, 0.5, 10.5), (14.5, -5.25, 9, 0.5), (14.5, 5.25, 9, 0.5)]
    parts = {f"Wall {x} {z}": shape((width, 1, depth), (x, 0.5, z), STONE) for x, z, width, depth in walls}
    parts["Pasture"], parts["Straw"] = shape((38, 1, 26), (0, -0.5, 0), GRASS), shape((9, 0.1, 10), (14.5, 0, 0), STRAW)
    parts["Downs [ignore]"] = shape((400, 1, 400), (0, -0.52, 0), (30, 66, 14))
    parts["Gate [door]"] = trimesh.util.concatenate([shape((0.15, 0.14, 5), (10, y, 0), WOOD) for y in (0.2, 0.6, 1)])
    for x, z in [(-12, -8), (0, -6), (-3, 8), (13, -9), (16, 9), (16.5, -10), (-23, -6), (-9, -17), (6, -16), (23, 3)]:
        parts[f"Trunk {x} {z}"] = shape((0.45, 2, 0.45), (x, 1, z), (40, 20, 9))
        parts[f"Crown {x} {z} [ignore]"] = shape((2.8, 2.6, 2.8), (x, 2.9, z), LEAF, rounded=True)
    return navai.bake(navai.load_level(trimesh.Scene(parts)), agent_height=1)


class Trial:
    """The rules. All that changes is in the world, so the inspector can rewind a trial."""

    def __init__(self, seed: int = 1) -> None:
        self.world = navai.World(make_field(), seed=seed)
        self.gate = self.world.mesh.door("Gate")
        self.dog = self.world.spawn((-16, 0, 9), team="dog")
        self.flock = self.world.spawn_many(
            self.world.mesh.random_points(FLOCK, seed=seed, centre=(-5, 0, 0), radius=7), Sheep()
        )
        self.world.agents.height = 1
        self.dog.max_speed, self.dog.acceleration, self.dog.turn_rate = DOG_SPEED, 30, 720
        self.gate.is_open = True

    @property
    def strays(self) -> navai.Agents:
        loose: Array = self.flock.state != Sheep.penned
        return self.flock[loose]

    @property
    def over(self) -> bool:
        return not self.gate.is_open or self.world.time >= TIME_LIMIT

    def step(self, velocity: Array | None = None) -> None:
        """With no velocity for the dog, the autopilot drives."""
        if velocity is None:
            self.dog.move_to(self.driving_point())
        else:
            self.dog.steer(velocity)
        if len(self.world.step(STEP).of(navai.EventKind.STATE_CHANGED)) and not self.strays:
            self.gate.is_open = False

    def driving_point(self) -> Array:
        """Behind the sheep that is furthest from the gate, or a point on a wide circle that leads there."""
        last = self.strays[self.strays.distance_to(GATEWAY).argmax()].position
        goal = GATEWAY + np.array((3 if abs(last[2]) < 2 else -2, 0, 0))
        behind, bearing = unit(last - goal), unit(self.dog.position - last)
        wanted = last + (3.3 * behind if bearing @ behind > 0.8 else 6 * unit(bearing + 0.7 * unit(behind - bearing)))
        return np.asarray(np.clip(wanted, (-18, 0, -12), (9, 0, 12)))


def wished_velocity(keys: Input) -> Array:
    def axis(more: Sequence[str], less: Sequence[str]) -> int:
        return any(map(keys.down, more)) - any(map(keys.down, less))

    way = np.array((axis(("d", "right_arrow"), ("a", "left_arrow")), 0, axis(("s", "down_arrow"), ("w", "up_arrow"))))
    return unit(way) * DOG_SPEED * (0.35 if keys.down("left_shift") else 1)


def draw_score(trial: Trial) -> None:
    left = max(TIME_LIMIT - trial.world.time, 0)
    score = f"{FLOCK - len(trial.strays)} of {FLOCK} penned     {left:.0f} s left"
    ending = ("     Out of time." if trial.strays else "     That'll do!") if trial.over else ""
    canvas = imgui.get_background_draw_list()
    for shift, colour in ((2, 0xB0000000), (0, 0xFFFFFFFF)):
        canvas.add_text(imgui.get_font(), 28, (24 + shift, 16 + shift), colour, score + ending)
    canvas.add_text((24, 52), 0xFFFFFFFF, "WASD run    Shift creep    Tab autopilot    R restart    F1 inspect")


def play(window: Window, trial: Trial) -> Iterator[Inspector]:
    """Yields after each frame, until the window is closed."""
    renderer, keys, start, automatic = Renderer(window), window.input, trial.world.snapshot(), False
    renderer.level, renderer.grid = trial.world.mesh.level, False
    figures = Figures(trial.world, looks={Sheep: animal(WOOL, 0.9, BLACK), "dog": animal((70, 24, 6), 0.45, WOOL)})
    with Inspector(trial.world, renderer=renderer) as inspector:
        while window.begin_frame():
            inspector.visible ^= keys.pressed("f1")
            automatic ^= keys.pressed("tab")
            if keys.pressed("r"):
                trial.world.restore(start)
            for _ in inspector.steps(window.dt):
                if not trial.over:
                    trial.step(None if automatic else wished_velocity(keys))
            hinge = GATEWAY + np.array((0, 0, -2.5))
            renderer.set_node("Gate", transform=transforms(hinge, yaw=120 * trial.gate.is_open) @ transforms(-hinge))
            figures.submit(renderer, blend=1 if trial.over else inspector.blend)
            if not inspector.visible:
                draw_score(trial)
            focus = trial.dog.position * 0.2
            inspector.draw(Camera.looking_at(focus + np.array((0, 25, 25)), focus, fov=42))
            window.end_frame()
            yield inspector


if __name__ == "__main__":
    with Window("Sheepdog") as game_window:
        for _ in play(game_window, Trial()):
            pass
