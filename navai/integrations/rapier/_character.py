"""A capsule for a player."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import navai
from navai._arguments import Floats, as_number, as_vector
from navai.integrations.rapier import _engine
from navai.integrations.rapier._crowd import Crowd
from navai.integrations.rapier._engine import Contact, Engine, Layer, Shape, to_array
from navai.integrations.rapier._saving import RapierCharacter
from navai.integrations.rapier._scenery import Scenery
from navai.integrations.rapier._vectors import LARGEST, LEVEL, UP, length, unit, without
from navai.integrations.rapier._walking import SKIN, GroundContact, MoveResult, Walker

_JOSTLE = 2.0  # The fastest that agents can push it, in metres a second.
_STRENGTH = 900.0  # Newtons with which it pushes loose things,
_SLOWEST_PUSH = 1.5  # and the metres a second that it tries to give even one that has stopped it.


class Character:
    """An upright capsule that the host moves. `Physics.add_character` makes one.

    It slides along walls and agents, takes steps and slopes, and pushes loose things. It never stands on an agent.
    """

    def __init__(
        self,
        world: navai.World,
        engine: Engine,
        scenery: Scenery,
        crowd: Crowd,
        feet: ArrayLike,
        radius: float,
        height: float,
        climb: float,
        slope: float,
    ) -> None:
        self._engine, self._scenery, self._crowd = engine, scenery, crowd
        self._radius = as_number("radius", radius, least=0.05, most=10)
        self._height = self._as_height(height)
        self._solids = engine.probe(ignore=Layer.AGENTS | Layer.LIGHT)
        self._movers, self._loose = engine.probe(only=Layer.MOVERS), engine.probe_loose()
        self._walker = Walker(
            self._capsule(self._height),
            self._solids,
            engine.probe(ignore=Layer.LIGHT),
            as_number("max_climb", climb, least=0, most=10),
            as_number("max_slope", slope, least=0, most=89),
        )
        self._place: Floats = np.zeros(3)  # The capsule's lowest point, which floats a little above the feet.
        self._ground: GroundContact | None = None
        self.teleport(feet)
        RapierCharacter(world, self._save, self._load)

    @property
    def feet(self) -> Floats:
        """Where it stands, shape (3,)."""
        return self._place - UP * SKIN

    @property
    def radius(self) -> float:
        """In metres."""
        return self._radius

    @property
    def height(self) -> float:
        """In metres. `resize` changes it."""
        return self._height

    @property
    def grounded(self) -> bool:
        """Whether it stands on something no steeper than its `max_slope`."""
        return self._ground is not None

    @property
    def ground_normal(self) -> Floats:
        """The normal of what it stands on, shape (3,); straight up in the air."""
        return (self._ground.normal if self._ground else UP).copy()

    @property
    def ground_velocity(self) -> Floats:
        """How fast what it stands on moved in the last step, shape (3,). To ride it, `shift` by this times dt."""
        under = self._ground and self._solids.nearest(self._ground.point, 0.25)
        if not under or under[2] is None:
            return np.zeros(3)
        return self._engine.velocity_at(under[2], under[0])

    def move(self, velocity: ArrayLike, dt: float) -> Floats:
        """Travel for `dt` seconds, and return the velocity that is left. Gravity is the caller's to add.

        On the ground it follows slopes and steps, and only an upward velocity lifts it off.
        """
        wanted, dt = as_vector("velocity", velocity, longest=LARGEST), as_number("dt", dt, least=0, most=1)
        self._scenery.follow()
        self._make_way(dt)
        if self._ground and wanted[1] <= 0:
            outcome = self._walker.walk(self._place, self._ground, wanted * LEVEL * dt)
            left = wanted * LEVEL
        else:
            outcome = self._walker.fly(self._place, wanted * dt)
            left = wanted * LEVEL if outcome.ground else wanted
        self._take(outcome)
        for normal in outcome.stops:
            left = without(left, normal)
        self._push_loose_things(wanted * LEVEL, dt)
        return left * LEVEL if outcome.ground else left

    def shift(self, offset: ArrayLike) -> None:
        """Be carried or pushed some way, as far as walls allow, keeping its footing."""
        self._scenery.follow()
        start = self._place
        self._place = self._walker.fly(start, as_vector("offset", offset, longest=LARGEST)).place
        if self._ground:
            self._ground = GroundContact(self._ground.point + self._place - start, self._ground.normal)

    def teleport(self, feet: ArrayLike) -> None:
        """Put it somewhere, whatever is in the way. It finds ground that is a little above or below."""
        self._scenery.follow()
        place = as_vector("feet", feet, longest=LARGEST) + UP * SKIN
        lift = self._radius if self._solids.overlaps(self._walker.shape, place) else 0.0
        landed, ground = self._walker.settle(place + UP * lift, lift + 0.1)
        self._take(MoveResult(landed if ground else place, [], ground))

    def resize(self, height: float) -> float:
        """Shrink, or grow as far as the ceiling allows, keeping its feet where they are. Returns the new height."""
        height = self._as_height(height)
        if height > self._height:
            self._scenery.follow()
            ceiling = self._solids.sweep(self._walker.shape, self._place, UP, height - self._height + SKIN)
            if ceiling:
                height = self._height + max(ceiling.distance - SKIN, 0)
        if height != self._height:
            self._height, self._walker.shape = height, self._capsule(height)
        return height

    def sweep(self, start: ArrayLike, end: ArrayLike, *, height: float | None = None) -> Contact | None:
        """The first thing that it would touch if its feet went straight from `start` to `end`. Agents do not count."""
        self._scenery.follow()
        origin = as_vector("start", start, longest=LARGEST)
        motion = as_vector("end", end, longest=LARGEST) - origin
        shape = self._walker.shape if height is None else self._capsule(self._as_height(height))
        return self._solids.sweep(shape, origin + UP * SKIN, unit(motion), length(motion)) if motion.any() else None

    def _save(self) -> list[Any]:
        return [self._place.tolist(), self._height, self._ground and [each.tolist() for each in self._ground]]

    def _load(self, state: list[Any] | None) -> None:
        if state is None:  # It was made after the snapshot.
            return
        place, height, ground = state
        self._place, self._ground = np.array(place), GroundContact(*map(np.array, ground)) if ground else None
        self._height, self._walker.shape = height, self._capsule(height)

    def _take(self, outcome: MoveResult) -> None:
        self._place, self._ground = outcome.place, outcome.ground

    def _make_way(self, dt: float) -> None:
        """Give way to agents and to doors. These are swept moves, so neither can force it through a wall."""
        push = self._crowd.pressure(self._place, self._radius, self._height)
        if size := length(push):
            self.shift(push * min(0.5, _JOSTLE * dt / size))
        if self._movers.overlaps(self._walker.shape, self._place):
            for height in np.linspace(self._radius, self._height - SKIN - self._radius, 4):
                centre = self._place + UP * height
                if found := self._movers.nearest(centre, self._radius + 1):
                    surface, inside, _ = found
                    out = surface - centre if inside else centre - surface
                    depth = self._radius + (length(out) if inside else -length(out))
                    if depth > 0:
                        self.shift(unit(out) * (depth + SKIN / 2))

    def _push_loose_things(self, velocity: Floats, dt: float) -> None:
        if not velocity.any():
            return
        heading, speed = unit(velocity), max(length(velocity), _SLOWEST_PUSH)
        for handle in self._loose.overlaps(self._walker.shape, self._place + heading * 3 * SKIN):
            if handle is None or not (body := self._engine.bodies[handle]).is_dynamic:
                continue
            away = unit(heading + unit((to_array(body.translation) - self._place) * LEVEL))
            lacking = speed * float(heading @ away) - float(to_array(body.linvel) @ away)
            if lacking > 0:
                self._engine.push(handle, away * min(lacking * body.mass, _STRENGTH * dt))

    def _capsule(self, height: float) -> Shape:
        return _engine.capsule(self._radius, 0, height - SKIN)

    def _as_height(self, height: float) -> float:
        return as_number("height", height, least=2 * self._radius + SKIN, most=100)

    def __repr__(self) -> str:
        return "<Character at ({:.2f}, {:.2f}, {:.2f})>".format(*self.feet)
