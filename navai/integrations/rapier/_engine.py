"""The only module that imports rapier3d, whose interface is still changing."""

import enum
import math
import reprlib
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np

import navai
from navai._arguments import Floats
from navai.integrations.rapier._vectors import Rectangle

try:
    import rapier3d as rapier
except ImportError as error:
    raise ImportError(f"navai.integrations.rapier needs Rapier ({error}): pip install 'navai[rapier]'") from error

Handle: TypeAlias = rapier.RigidBodyHandle
Fixed: TypeAlias = rapier.ColliderHandle
Rigid: TypeAlias = rapier.RigidBody
Shape: TypeAlias = rapier.SharedShape

_STEPS_TO_REST = 2  # A driven body moves in one step, and loses its velocity in the next.
_GRAVITY = (0.0, -9.81, 0.0)
_FRICTION = 0.7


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


def box(size: Floats) -> Shape:
    """A box of these full extents."""
    return rapier.SharedShape.cuboid(*(size / 2).tolist())


def ball(radius: float) -> Shape:
    """A sphere."""
    return rapier.SharedShape.ball(radius)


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


class Engine:
    """A Rapier world, ours or a host's."""

    def __init__(self, world: Any) -> None:
        self.shared = world is not None  # Then a host may change it in ways that are not seen here.
        self.stale = True  # Whether something has been added or put somewhere since Rapier's queries were updated.
        self._stirred, self._contents = 0, (0, 0)
        if world is None:
            world = rapier.PhysicsWorld(gravity=_GRAVITY)
            # Waking other threads costs more than a game's few bodies do.
            world.set_num_threads(1)
        elif not isinstance(world, rapier.PhysicsWorld):
            raise navai.ArgumentError(f"rapier must be a rapier3d.PhysicsWorld or None, not {reprlib.repr(world)}")
        self.world: rapier.PhysicsWorld = world
        self.bodies: rapier.RigidBodySet = self.world.rigid_bodies

    def step(self, dt: float) -> None:
        """Advance, unless nothing could move. Even an idle step waits on another thread, which a busy machine feels."""
        contents = len(self.bodies), len(self.world.colliders)
        awake = any(body.is_dynamic and not body.is_sleeping for _, body in self.bodies)
        if self.shared or self._stirred or awake or contents != self._contents:
            self._stirred, self._contents = max(self._stirred - 1, 0), contents
            self.world.integration_parameters.dt = dt
            self.world.step()
            self.stale = False

    def refresh(self) -> None:
        """Let queries see what has been added or put somewhere. Rapier does so by itself only in a step."""
        if self.stale:
            self.stale = False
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
        return self.world.add_collider(_collider(shape, Layer.SCENERY))

    def remove_fixed(self, scenery: Fixed) -> None:
        """Whatever rested on it wakes."""
        self._stirred, self.stale = _STEPS_TO_REST, True
        self.world.remove_collider(scenery)
        for _, body in self.bodies:
            if body.is_dynamic:
                body.wake_up()

    def add_driven(self, shape: Shape, place: Floats, layer: Layer) -> Handle:
        """A body that goes where it is told, and pushes loose things aside."""
        self._stirred, self.stale = _STEPS_TO_REST, True
        body = rapier.RigidBody.kinematic_position_based().translation(to_vector(place))
        return self.world.add_body(body, [_collider(shape, layer)])

    def add_loose(self, shape: Shape, place: Floats, layer: Layer, mass: float, bounce: float, drag: float) -> Handle:
        """A body that falls and tumbles. `drag` slows its spin."""
        self.stale = True
        body = rapier.RigidBody.dynamic().translation(to_vector(place)).ccd_enabled(True).angular_damping(drag)
        collider = _collider(shape, layer).mass(mass).restitution(bounce)
        handle = self.world.add_body(body, [collider.restitution_combine_rule(rapier.CoefficientCombineRule.MAX)])
        self.bodies[handle].recompute_mass_properties_from_colliders(self.world.colliders)
        return handle

    def place(self, body: Rigid, position: Floats | None = None, velocity: Floats | None = None) -> None:
        """Set a loose body's position or velocity, and wake it."""
        if position is not None:
            body.translation, self.stale = rapier.Vec3(*position.tolist()), True
        if velocity is not None:
            body.linvel = rapier.Vec3(*velocity.tolist())
        body.wake_up()

    def drive(self, handle: Handle, place: list[float], farthest: float) -> None:
        """Send a driven body somewhere in the next step. Past `farthest` metres it jumps, so as to fling nothing."""
        self._stirred = _STEPS_TO_REST
        body, goal = self.bodies[handle], (place[0], place[1], place[2])
        if math.dist(goal, body.translation.to_tuple()) > farthest:
            body.translation, self.stale = rapier.Vec3(*goal), True
        body.set_next_kinematic_translation(goal)

    def loose_bounds(self) -> Iterator[Rectangle]:
        """The ground under each collider of each dynamic body."""
        self.refresh()  # Until then, colliders lag behind a body that has been put somewhere.
        colliders = self.world.colliders
        for _, body in self.bodies:
            if body.is_dynamic:
                for collider in body.colliders:
                    bounds = colliders[collider].compute_aabb()
                    low, high = bounds.mins, bounds.maxs
                    yield low.x, low.z, high.x, high.z


def _pose(place: Floats) -> rapier.Isometry3:
    return rapier.Isometry3.from_translation(*place.tolist())


def _collider(shape: Shape, layer: Layer) -> rapier.ColliderBuilder:
    groups = rapier.InteractionGroups(rapier.Group(layer), rapier.Group.ALL)
    return rapier.Collider.new(shape).collision_groups(groups).friction(_FRICTION)
