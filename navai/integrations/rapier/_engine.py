"""The only module that imports rapier3d, whose interface is still changing."""

import enum
import math
import reprlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress
from typing import Any, NamedTuple, TypeAlias

import numpy as np

import navai
from navai._arguments import Floats
from navai.integrations.rapier._vectors import Rectangle, Triple, meeting

try:
    import rapier3d as rapier
except ImportError as error:
    raise ImportError(f'navai.integrations.rapier needs Rapier ({error}): pip install "navai[rapier]"') from error

Handle: TypeAlias = rapier.RigidBodyHandle
Fixed: TypeAlias = rapier.ColliderHandle
Rigid: TypeAlias = rapier.RigidBody
Shape: TypeAlias = rapier.SharedShape

_GRAVITY = (0.0, -9.81, 0.0)
_FRICTION = 0.7
_ITERATIONS = 12  # A solver that remembers no contacts needs three times Rapier's usual to hold a stack still.
_CALM_SPEED, _CALM_SPIN, _SLEEPS_AFTER = 0.05, 0.5, 0.5  # Metres a second, radians a second, and seconds.
_MARGIN = 0.05  # Metres within which things may touch in a step, besides what their speed adds.
_TIDY_EVERY = 16  # Steps.
_STILL: Triple = (0.0, 0.0, 0.0)


class Layer(enum.IntFlag):
    """Rapier's last four collision groups. A host's collider is in every group unless it says otherwise."""

    SCENERY = 1 << 28
    MOVERS = 1 << 29
    AGENTS = 1 << 30
    LIGHT = 1 << 31


class Contact(NamedTuple):
    """Where a ray or a capsule first touches something.

    Attributes:
        distance: Metres travelled until then.
        point: The place touched, shape (3,).
        normal: Of unit length, pointing out of what was touched; shape (3,).
    """

    distance: float
    point: Floats
    normal: Floats


def capsule(radius: float, bottom: float, top: float) -> Shape:
    """An upright capsule that reaches from `bottom` to `top`, which are heights above its origin."""
    return rapier.SharedShape.capsule((0, bottom + radius, 0), (0, max(top - radius, bottom + radius), 0), radius)


def hull(points: Floats) -> Shape:
    """The convex hull of points of shape (n, 3)."""
    return rapier.SharedShape.convex_hull(points.astype(np.float32))


def triangles(corners: Floats) -> Shape:
    """Two-sided triangles, shape (m, 3, 3)."""
    vertices = np.ascontiguousarray(corners.reshape(-1, 3), np.float32)
    indices = np.arange(len(vertices), dtype=np.uint32).reshape(-1, 3)
    # Without this, a sliding box trips on the seams of a flat floor.
    return rapier.SharedShape.trimesh(vertices, indices, rapier.TriMeshFlags.FIX_INTERNAL_EDGES_TWO_SIDED)


def to_array(vector: rapier.Vec3 | rapier.Point3) -> Floats:
    """One of Rapier's vectors, as shape (3,)."""
    return np.array(vector.to_tuple())


def to_vector(array: Floats) -> tuple[float, float, float]:
    """An array of shape (3,), in the form that Rapier reads most quickly."""
    x, y, z = array.tolist()
    return x, y, z


class Probe:
    """Questions about the things in some layers."""

    def __init__(self, engine: "Engine", query: rapier.QueryFilter) -> None:
        self._engine, self._filter = engine, query.exclude_sensors()
        self._pipeline, self._colliders = engine.world.query_pipeline, engine.world.colliders

    @property
    def _queries(self) -> rapier.QueryPipeline:
        self._engine.refresh()
        return self._pipeline

    def sweep(self, shape: Shape, start: Floats, direction: Floats, reach: float) -> Contact | None:
        """The first thing that a moving shape runs into. It may leave what it already overlaps."""
        options = rapier.ShapeCastOptions(reach, 0.0, False)
        found = self._queries.cast_shape(_pose(start), to_vector(direction), shape, options, self._filter)
        return found and Contact(found[1].time_of_impact, to_array(found[1].witness1), to_array(found[1].normal1))

    def ray(self, origin: Floats, direction: Floats, reach: float) -> Contact | None:
        """The first surface along a ray, whose direction is of unit length."""
        ray = rapier.Ray(to_vector(origin), to_vector(direction))
        if (found := self._queries.cast_ray_and_get_normal(ray, reach, False, self._filter)) is None:
            return None
        normal = to_array(found[1].normal)
        return Contact(found[1].toi, origin + direction * found[1].toi, normal if normal @ direction < 0 else -normal)

    def overlaps(self, shape: Shape, place: Floats) -> list[Handle | None]:
        """The body of each collider that a shape overlaps; None for a collider that has no body."""
        found: list[rapier.ColliderHandle] = []
        self._queries.intersect_shape(_pose(place), shape, found.append, self._filter)
        return [self._colliders[collider].parent for collider in found]

    def nearest(self, point: Floats, reach: float) -> tuple[Floats, bool, Handle | None] | None:
        """The nearest place on a surface, whether the point is inside that thing, and its body."""
        found = self._queries.project_point(to_vector(point), False, self._filter, reach)
        return found and (to_array(found[1].point), found[1].is_inside, self._colliders[found[0]].parent)


class Recipe(NamedTuple):
    """What a loose thing is made from. `size` is a box's full extents, or a ball's radius alone."""

    size: tuple[float, ...]
    mass: float
    bounce: float
    drag: float
    layer: int


class Motion(NamedTuple):
    """All that changes in a loose thing. `turn` is a quaternion, and `calm` the seconds for which it has been slow."""

    position: Triple
    turn: tuple[float, float, float, float] = (0.0, 0.0, 0.0, 1.0)
    velocity: Triple = _STILL
    spin: Triple = _STILL
    calm: float = 0.0

    def woken(self, *, position: Triple | None = None, velocity: Triple | None = None) -> "Motion":
        """No longer calm, and perhaps put somewhere or set moving."""
        return Motion(position or self.position, self.turn, velocity or self.velocity, self.spin)


@dataclass(slots=True)
class _Loose:
    recipe: Recipe
    shape: Shape
    reach: float  # From its centre to its furthest corner.
    motion: Motion


@dataclass(slots=True)
class _Solid:
    """Scenery, or a driven body. `bounds` is the least corner and then the greatest, round its origin."""

    shape: Shape
    layer: Layer
    bounds: tuple[float, ...]
    place: Triple = _STILL
    goal: Triple = _STILL
    velocity: Triple = _STILL

    def swept(self) -> list[float]:
        low, high = map(min, self.place, self.goal), map(max, self.place, self.goal)
        return [at + bound for at, bound in zip((*low, *high), self.bounds, strict=True)]


class Engine:
    """A Rapier world, ours or a host's.

    Rapier's step depends on its past: cached contacts, and the order of its handles and trees. None of that can be
    saved without the whole level. So, unless a host shares it, the world only answers queries, and each step is solved
    in an empty one that is given what is moving and what is near. The result then follows from `Motion`s alone.
    """

    def __init__(self, world: Any) -> None:
        self.shared = world is not None  # Then a host may change it in ways that are not seen here.
        self.stale = True  # Whether something has been added or put somewhere since Rapier's queries were updated.
        if world is not None and not isinstance(world, rapier.PhysicsWorld):
            raise navai.ArgumentError(f"rapier must be a rapier3d.PhysicsWorld or None, not {reprlib.repr(world)}")
        self.world: rapier.PhysicsWorld = _new_world() if world is None else world
        self.bodies: rapier.RigidBodySet = self.world.rigid_bodies
        self._solver, self._untidy = _new_world(), 0
        self._solver.integration_parameters.num_solver_iterations = _ITERATIONS
        self._fixed: dict[Fixed, _Solid] = {}
        self._driven: dict[Handle, _Solid] = {}
        self._loose: dict[Handle, _Loose] = {}

    def step(self, dt: float) -> None:
        """Advance by `dt` seconds."""
        if self.shared:
            self.world.integration_parameters.dt = dt
            self.world.step()
            self.stale = False
            return
        moving = [each for each in self._driven.values() if each.goal != each.place]
        if moving or any(each.motion.calm < _SLEEPS_AFTER for each in self._loose.values()):
            self._solve(moving, dt)
        for handle, each in self._driven.items():
            if each.goal == each.place:
                each.velocity = _STILL
            else:
                (x, y, z), (x0, y0, z0) = each.goal, each.place
                self.put(handle, each.goal, ((x - x0) / dt, (y - y0) / dt, (z - z0) / dt))

    def refresh(self) -> None:
        """Let queries see what has been added or put somewhere. Rapier does so by itself only in a step."""
        if self.stale:
            self.stale, self._untidy = False, self._untidy + 1
            if not self.shared and self._untidy % _TIDY_EVERY == 0:
                self.world.detect_collisions()  # Or its lists of what has changed would grow for ever.
            self.world.update_query_pipeline()

    def probe(self, *, ignore: int = 0, only: int = 2**32 - 1) -> Probe:
        """Ask about some layers."""
        groups = rapier.InteractionGroups(rapier.Group.ALL, rapier.Group(only & ~int(ignore)))
        return Probe(self, rapier.QueryFilter(groups=groups))

    def probe_loose(self) -> Probe:
        """Ask about dynamic bodies, ours and a host's."""
        return Probe(self, rapier.QueryFilter.only_dynamic())

    def add_fixed(self, shape: Shape) -> Fixed:
        """Scenery. It has no body, since every step looks through the bodies for loose ones."""
        self.stale = True
        scenery = self.world.add_collider(_collider(shape, Layer.SCENERY))
        self._fixed[scenery] = _Solid(shape, Layer.SCENERY, _bounds(shape))
        return scenery

    def remove_fixed(self, scenery: Fixed) -> None:
        """Whatever rested on it wakes."""
        self.stale = True
        self.world.remove_collider(scenery)
        self._wake(self._fixed.pop(scenery).swept())
        if self.shared:
            self.world.wake_up_all()

    def add_driven(self, shape: Shape, place: Floats, layer: Layer) -> Handle:
        """A body that goes where it is told, and pushes loose things aside."""
        self.stale, at = True, to_vector(place)
        handle = self.world.add_body(_driven_body(at), [_collider(shape, layer)])
        self._driven[handle] = solid = _Solid(shape, layer, _bounds(shape), at, at)
        self._wake(solid.swept())
        return handle

    def add_loose(self, recipe: Recipe, motion: Motion) -> Handle:
        """A body that falls and tumbles."""
        halves = [side / 2 for side in recipe.size]
        shape = rapier.SharedShape.cuboid(*halves) if len(halves) == 3 else rapier.SharedShape.ball(*recipe.size)
        loose = _Loose(recipe, shape, math.hypot(*halves) if len(halves) == 3 else recipe.size[0], motion)
        self.stale, handle = True, _add_loose(self.world, loose)
        self.bodies[handle].recompute_mass_properties_from_colliders(self.world.colliders)
        self._loose[handle] = loose
        return handle

    def remove(self, handle: Handle) -> None:
        """Take away a driven or a loose body. Whatever rested on it wakes."""
        self.stale = True
        if handle in self.bodies:
            self.world.remove_body(handle)
        self._wake(self._driven.pop(handle).swept() if handle in self._driven else _reach(self._loose.pop(handle), 0))

    def lift(self, handle: Handle) -> None:
        """Wake whatever rests on a loose body that is about to be put elsewhere."""
        self._wake(_reach(self._loose[handle], 0))

    def motion(self, handle: Handle) -> Motion:
        """How a loose body of ours lies and moves."""
        return _motion_of(self.bodies[handle], 0.0) if self.shared else self._loose[handle].motion

    def set_motion(self, handle: Handle, motion: Motion) -> None:
        """The reverse of `motion`."""
        body, self._loose[handle].motion, self.stale = self.bodies[handle], motion, True
        body.position = _isometry(motion)
        body.linvel, body.angvel = rapier.Vec3(*motion.velocity), rapier.Vec3(*motion.spin)
        body.wake_up()

    def push(self, handle: Handle, impulse: Floats) -> None:
        """Give a dynamic body a blow through its centre, ours or a host's."""
        body = self.bodies[handle]
        body.apply_impulse(to_vector(impulse))
        if loose := self._loose.get(handle):
            loose.motion = loose.motion.woken(velocity=body.linvel.to_tuple())

    def drive(self, handle: Handle, place: list[float], farthest: float) -> None:
        """Send a driven body somewhere in the next step. Past `farthest` metres it jumps, so as to fling nothing."""
        solid, goal = self._driven[handle], (place[0], place[1], place[2])
        if self.shared:
            solid.place = self.bodies[handle].translation.to_tuple()
        if math.dist(goal, solid.place) > farthest:
            self._wake(solid.swept())
            self.put(handle, goal)
            self._wake(solid.swept())
        solid.goal = goal
        if self.shared:
            self.bodies[handle].set_next_kinematic_translation(goal)

    def put(self, handle: Handle, place: Triple, velocity: Triple = _STILL) -> None:
        """Have a driven body be somewhere, as if it had just come there at a velocity."""
        solid, self.stale = self._driven[handle], True
        solid.place, solid.goal, solid.velocity = place, place, velocity
        self.bodies[handle].translation = rapier.Vec3(*place)

    def travel(self, handle: Handle) -> tuple[Triple, Triple]:
        """A driven body's place and velocity, as `put` takes them."""
        body, solid = self.bodies[handle], self._driven[handle]
        return (body.translation.to_tuple(), body.linvel.to_tuple()) if self.shared else (solid.place, solid.velocity)

    def velocity_at(self, handle: Handle, point: Floats) -> Floats:
        """Of any body, at a point on it."""
        if handle in self._driven and not self.shared:
            return np.array(self._driven[handle].velocity)
        body, arm = self.bodies[handle], point - to_array(self.bodies[handle].translation)
        if self.shared:
            return to_array(body.velocity_at_point(to_vector(point)))
        return to_array(body.linvel) + np.cross(to_array(body.angvel), arm)

    def loose_bounds(self) -> Iterator[Rectangle]:
        """The ground under each collider of each dynamic body."""
        if not (self.shared or self._loose):
            return
        self.refresh()  # Until then, colliders lag behind a body that has been put somewhere.
        colliders = self.world.colliders
        for _, body in self.bodies:
            if body.is_dynamic:
                for collider in body.colliders:
                    bounds = colliders[collider].compute_aabb()
                    low, high = bounds.mins, bounds.maxs
                    yield low.x, low.z, high.x, high.z

    def _wake(self, bounds: list[float]) -> None:
        x0, y0, z0, x1, y1, z1 = bounds
        for each in self._loose.values():
            (x, y, z), reach = each.motion.position, each.reach + _MARGIN
            if x0 - reach < x < x1 + reach and y0 - reach < y < y1 + reach and z0 - reach < z < z1 + reach:
                each.motion = each.motion.woken()

    def _solve(self, moving: list[_Solid], dt: float) -> None:
        if not (awake := self._awake(moving, dt)):
            return
        solver, solids = self._solver, [*self._fixed.values(), *self._driven.values()]
        near = meeting([each.swept() for each in solids], [_reach(each, dt) for _, each in awake]).any(axis=1)
        solver.clear()
        # Everything goes in in an order that does not depend on when it was made.
        for solid in sorted(
            compress(solids, np.ravel(near)), key=lambda each: (each.layer, each.place, each.goal, each.bounds)
        ):
            if solid.layer is Layer.SCENERY:
                solver.add_collider(_collider(solid.shape, solid.layer))
            else:
                driven = solver.add_body(_driven_body(solid.place), [_collider(solid.shape, solid.layer)])
                solver.rigid_bodies[driven].set_next_kinematic_translation(solid.goal)
        awake.sort(key=lambda pair: (pair[1].motion, pair[1].recipe))
        twins = [_add_loose(solver, each) for _, each in awake]
        solver.integration_parameters.dt = dt
        solver.step()
        for (handle, each), twin in zip(awake, twins, strict=True):
            body = solver.rigid_bodies[twin]
            slow = body.linvel.norm() < _CALM_SPEED and body.angvel.norm() < _CALM_SPIN
            motion = _motion_of(body, min(each.motion.calm + dt, _SLEEPS_AFTER) if slow else 0.0)
            self.set_motion(handle, motion)

    def _awake(self, moving: list[_Solid], dt: float) -> list[tuple[Handle, _Loose]]:
        """The loose things that are moving or may be pushed, and all that those may touch."""
        if not (loose := list(self._loose.items())):
            return []
        reaches = np.array([_reach(each, dt) for _, each in loose])
        found = np.array([each.motion.calm < _SLEEPS_AFTER for _, each in loose])
        found |= meeting(reaches, [each.swept() for each in moving]).any(axis=1)
        awake = found.copy()
        while found.any() and not awake.all():
            found = meeting(reaches, reaches[found]).any(axis=1) & ~awake
            awake |= found
        return list(compress(loose, awake))


def _new_world() -> rapier.PhysicsWorld:
    world = rapier.PhysicsWorld(gravity=_GRAVITY)
    world.set_num_threads(1)  # Waking other threads costs more than a game's few bodies do.
    return world


def _bounds(shape: Shape) -> tuple[float, ...]:
    bounds = shape.compute_aabb(rapier.Isometry3.from_translation(0, 0, 0))
    return *bounds.mins.to_tuple(), *bounds.maxs.to_tuple()


def _reach(loose: _Loose, dt: float) -> list[float]:
    """The least and the greatest corner of where it may get to."""
    (x, y, z), reach = loose.motion.position, loose.reach + _MARGIN + math.hypot(*loose.motion.velocity) * dt
    return [x - reach, y - reach, z - reach, x + reach, y + reach, z + reach]


def _driven_body(place: Triple) -> rapier.RigidBodyBuilder:
    return rapier.RigidBody.kinematic_position_based().translation(place)


def _add_loose(world: rapier.PhysicsWorld, loose: _Loose) -> Handle:
    recipe, motion = loose.recipe, loose.motion
    body = rapier.RigidBody.dynamic().position(_isometry(motion)).linvel(motion.velocity).angvel(motion.spin)
    collider = _collider(loose.shape, Layer(recipe.layer)).mass(recipe.mass).restitution(recipe.bounce)
    collider = collider.restitution_combine_rule(rapier.CoefficientCombineRule.MAX)
    return world.add_body(body.ccd_enabled(True).angular_damping(recipe.drag), [collider])


def _isometry(motion: Motion) -> rapier.Isometry3:
    return rapier.Isometry3(rapier.Vec3(*motion.position), rapier.Rotation3.from_tuple(motion.turn))


def _motion_of(body: Rigid, calm: float) -> Motion:
    velocity, spin = (body.linvel.to_tuple(), body.angvel.to_tuple()) if calm < _SLEEPS_AFTER else (_STILL, _STILL)
    return Motion(body.translation.to_tuple(), body.rotation.to_tuple(), velocity, spin, calm)


def _pose(place: Floats) -> rapier.Isometry3:
    return rapier.Isometry3.from_translation(*place.tolist())


_GROUPS = {layer: rapier.InteractionGroups(rapier.Group(layer), rapier.Group.ALL) for layer in Layer}


def _collider(shape: Shape, layer: Layer) -> rapier.ColliderBuilder:
    return rapier.Collider.new(shape).collision_groups(_GROUPS[layer]).friction(_FRICTION)
