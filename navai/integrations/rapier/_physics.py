"""A Rapier world, kept in step with a navai world."""

import reprlib
import weakref
from typing import Any

from numpy.typing import ArrayLike

import navai
from navai._arguments import as_instance, as_integer, as_number, as_vector
from navai.integrations.rapier._body import Bodies, Body
from navai.integrations.rapier._character import Character
from navai.integrations.rapier._crowd import Crowd, square
from navai.integrations.rapier._engine import Contact, Engine, Layer, Motion, Recipe, to_vector
from navai.integrations.rapier._saving import RapierPhysics
from navai.integrations.rapier._scenery import Scenery
from navai.integrations.rapier._vectors import LARGEST, unit

_HEAVY = 20.0  # Kilograms. Anything lighter is kicked aside, and does not block a character.
_LONGEST_STEP = 0.1
_SMALLEST = 1e-3
_USUAL_SLOPE, _SHEER = 45.0, 80.0


class Physics:
    """Rigid bodies in a navai world. Its level, shut doors, obstacles, solid occluders and living agents are solid.

    Its bodies and characters are in the world's snapshots, and go back with `world.restore`.

    Args:
        world: The world to follow. Nothing here changes it.
        rapier: A `rapier3d.PhysicsWorld` to add the bodies to. By default a new one, with the Earth's gravity.
        level: Whether to add the level's triangles. Pass False if `rapier` has them already.
    """

    def __init__(self, world: navai.World, rapier: Any = None, *, level: bool = True) -> None:
        self._world, self._engine = as_instance("world", world, navai.World), Engine(rapier)
        self._scenery, self._crowd = Scenery(self._engine, world, level=level), Crowd(self._engine, world)
        self._solids = self._engine.probe(ignore=Layer.AGENTS | Layer.LIGHT)
        self._characters: weakref.WeakSet[Character] = weakref.WeakSet()
        self._bodies = Bodies(self._engine)
        self.follow(0)
        self._engine.refresh()
        RapierPhysics(world, self._save, self._load)

    @property
    def world(self) -> navai.World:
        """The world that it follows."""
        return self._world

    @property
    def rapier(self) -> Any:
        """The `rapier3d.PhysicsWorld`, for joints, events and whatever else is not offered here.

        Once it has been used, a run no longer repeats exactly after a restore.
        """
        self._engine.refresh()
        self._engine.shared = self._engine.stale = True
        return self._engine.world

    @property
    def embodied(self) -> navai.Agents:
        """The agents that had capsules in the last step: those near a character, an external agent or a loose thing."""
        agents = self._crowd.agents
        return agents[agents.exists]

    @property
    def bodies(self) -> tuple[Body, ...]:
        """The loose things, oldest first."""
        return self._bodies.all

    def body(self, id: int) -> Body:
        """The loose thing with an id, as after loading a snapshot from another process.

        Raises:
            ArgumentError: There is none.
        """
        number = as_integer("id", id, 0, 2**63)
        if (body := next((each for each in self.bodies if each.id == number), None)) is None:
            raise navai.ArgumentError(f"no body has the id {id}; `bodies` has those that exist")
        return body

    def step(self, dt: float) -> None:
        """Follow the world, then advance Rapier by `dt` seconds, at most 0.1. Call it after `world.step`."""
        if as_number("dt", dt, least=0, most=_LONGEST_STEP):
            self.follow(dt)
            self._engine.step(dt)

    def follow(self, dt: float) -> None:
        """Only follow the world. A host that steps its own Rapier world calls this before each step of `dt` seconds."""
        dt = as_number("dt", dt, least=0, most=LARGEST)
        self._scenery.follow(dt)
        bounds = list(self._engine.loose_bounds())
        bounds += [square(character.feet.tolist(), character.radius) for character in self._characters]
        self._crowd.follow(bounds, dt)
        self._bodies.note_velocities()

    def add_box(
        self,
        centre: ArrayLike,
        size: ArrayLike,
        *,
        mass: float = 10.0,
        velocity: ArrayLike = (0, 0, 0),
        bounce: float = 0.1,
    ) -> Body:
        """A loose box of full extents `size` (x, y, z) and `mass` kilograms. `bounce` is from 0 to 1."""
        extents = as_vector("size", size, longest=LARGEST)
        if extents.min() < _SMALLEST:
            raise navai.ArgumentError(f"size must be at least {_SMALLEST} m on every axis, not {reprlib.repr(size)}")
        return self._add(to_vector(extents), centre, mass, velocity, bounce, drag=0.5)

    def add_ball(
        self,
        centre: ArrayLike,
        radius: float,
        *,
        mass: float = 1.0,
        velocity: ArrayLike = (0, 0, 0),
        bounce: float = 0.4,
    ) -> Body:
        """A loose ball, which rolls to a stop within a few seconds."""
        size = (as_number("radius", radius, least=_SMALLEST, most=LARGEST),)
        return self._add(size, centre, mass, velocity, bounce, drag=8)

    def add_barrier(self, volume: navai.Volume) -> None:
        """An invisible wall, for good. It stops characters and loose things, but not agents, sight or shots."""
        as_instance("volume", volume, navai.Volume)
        self._scenery.add_barrier(volume)

    def add_character(
        self,
        feet: ArrayLike,
        *,
        radius: float = 0.3,
        height: float = 1.75,
        max_climb: float | None = None,
        max_slope: float | None = None,
    ) -> Character:
        """A capsule for the host to move. By default it climbs a little more than the navmesh's agents can."""
        baked = self._world.mesh.settings
        climb = baked.max_climb * 1.1 if max_climb is None else max_climb
        # An imported navmesh accepts any slope, which says nothing of what should be walkable.
        usual = baked.max_slope if baked.max_slope < _SHEER else _USUAL_SLOPE
        slope = usual + 2 if max_slope is None else max_slope
        character = Character(self._world, self._engine, self._scenery, self._crowd, feet, radius, height, climb, slope)
        self._characters.add(character)
        return character

    def raycast(self, origin: ArrayLike, direction: ArrayLike, max_distance: float = 1000.0) -> Contact | None:
        """The first thing along a ray that a character could stand on: neither an agent nor a light thing."""
        heading = unit(as_vector("direction", direction, longest=LARGEST))
        if not heading.any():
            raise navai.ArgumentError("direction is (0, 0, 0); a ray needs a direction")
        self._scenery.follow()
        start = as_vector("origin", origin, longest=LARGEST)
        return self._solids.ray(start, heading, as_number("max_distance", max_distance, least=0, most=LARGEST))

    def _save(self) -> dict[str, Any]:
        return {"scenery": self._scenery.save(), "crowd": self._crowd.save(), "bodies": self._bodies.save()}

    def _load(self, state: dict[str, Any] | None) -> None:
        if state is None:
            self.follow(0)  # Everything jumps to its place. Sent there in a step, it would fling whatever it touched.
            return
        self._scenery.load(state["scenery"])
        self._crowd.load(state["crowd"])
        self._bodies.load(state["bodies"])  # Last, since the others may wake them.

    def _add(
        self, size: tuple[float, ...], centre: ArrayLike, mass: float, velocity: ArrayLike, bounce: float, drag: float
    ) -> Body:
        place = to_vector(as_vector("centre", centre, longest=LARGEST))
        speed = to_vector(as_vector("velocity", velocity, longest=LARGEST))
        mass = as_number("mass", mass, least=_SMALLEST, most=LARGEST)
        bounce = as_number("bounce", bounce, least=0, most=1)
        recipe = Recipe(size, mass, bounce, drag, int(Layer.SCENERY if mass >= _HEAVY else Layer.LIGHT))
        return self._bodies.add(recipe, Motion(place, velocity=speed))

    def __repr__(self) -> str:
        return f"<Physics: {len(self.bodies):,} loose things, {len(self.embodied):,} agents with bodies>"
