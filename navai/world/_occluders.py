"""Things that block sight and can move on every frame, because the navmesh knows nothing of them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from navai._arguments import FixedAttributes, as_flag, as_instance, as_integer, as_name, format_point
from navai._errors import StaleHandleError
from navai._native import core
from navai.level import Volume
from navai.world._lineage import Ids, parting

if TYPE_CHECKING:
    from navai.world._simulation import Simulation

_SOLID = core.BLOCKS_BODIES | core.BLOCKS_RAYS


@dataclass(frozen=True)
class Blocker:
    """A door, an obstacle or an occluder, as rays find it."""

    name: str
    volume: Volume
    blocks: int
    prism: core.Prism


class Occluder(FixedAttributes):
    """A volume that blocks sight, such as smoke, a lorry or a sliding door. `world.add_occluder` makes one."""

    __slots__ = ("_id", "_lineage", "_occluders")

    def __init__(self, occluders: "Occluders", number: int) -> None:
        self._occluders, self._id, self._lineage = occluders, number, occluders.ids.lineage

    @property
    def exists(self) -> bool:
        """False once it has been removed."""
        return self._id in self._occluders.placed and self._id < parting(self._lineage, self._occluders.ids.lineage)

    @property
    def name(self) -> str:
        """What explanations call it."""
        return self._blocker.name

    @property
    def volume(self) -> Volume:
        """The space that it fills."""
        return self._blocker.volume

    @property
    def solid(self) -> bool:
        """Whether it stops shots too."""
        return bool(self._blocker.blocks & _SOLID)

    def move_to(self, place: Volume | ArrayLike) -> None:
        """Move its centre to a point, or give it a new `Volume`."""
        old = self._blocker
        volume = place if isinstance(place, Volume) else old.volume.moved_to(place)
        self._occluders.put(self._id, volume, old.name, self.solid)

    def remove(self) -> None:
        """Take it out of the world."""
        self._check()
        self._occluders.remove(self._id)

    @property
    def _blocker(self) -> Blocker:
        self._check()
        return self._occluders.placed[self._id]

    def _check(self) -> None:
        if not self.exists:
            raise StaleHandleError("this occluder has been removed; check `occluder.exists` first")

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Occluder)
            and (self._occluders, self._id) == (other._occluders, other._id)
            and self._id < parting(self._lineage, other._lineage)
        )

    def __hash__(self) -> int:
        return self._id

    def __repr__(self) -> str:
        return f"<Occluder {f'{self.name!r} at {format_point(self.volume.centre)}' if self.exists else '(removed)'}>"


class Occluders:
    """A world's occluders, and the scene that they make with the navmesh's doors and obstacles."""

    def __init__(self, simulation: "Simulation") -> None:
        self._live = simulation.mesh._live
        self.placed: dict[int, Blocker] = {}
        self._last_id, self.ids = 0, Ids()
        self._mesh_scene: core.Scene | None = None
        self._on_mesh: list[Blocker] = []
        self._whole: tuple[core.Scene, list[Blocker]] | None = None

    def add(self, volume: Volume, name: str, solid: bool) -> Occluder:
        """Place a new one."""
        self.put(self._last_id + 1, volume, name, solid)
        self._last_id += 1
        self.ids.giving(self._last_id)
        return Occluder(self, self._last_id)

    def put(self, number: int, volume: Volume, name: str, solid: bool) -> None:
        """Place one, or move it."""
        blocks = core.BLOCKS_SIGHT | (_SOLID if as_flag("solid", solid) else 0)
        self.placed[number] = self._blocker(as_name("name", name), as_instance("volume", volume, Volume), blocks)
        self._whole = None

    def remove(self, number: int) -> None:
        """Take one away."""
        del self.placed[number]
        self._whole = None

    def scene(self) -> tuple[core.Scene, list[Any]]:
        """What blocks sight and shots now, and something with a `name` for each of its prisms."""
        scene, shapes = self._live.scene()
        if not self.placed:
            return scene, shapes
        if scene is not self._mesh_scene:
            self._mesh_scene, self._whole = scene, None
            self._on_mesh = [
                self._blocker(shape.name, shape.volume, _SOLID | (0 if shape.see_through else core.BLOCKS_SIGHT))
                for shape in shapes
            ]
        if self._whole is None:
            blockers = [*self._on_mesh, *self.placed.values()]
            prisms, blocks = [each.prism for each in blockers], [each.blocks for each in blockers]
            self._whole = core.Scene(self._live.level._tree, prisms, blocks), blockers
        return self._whole

    def record(self) -> dict[str, Any]:
        """All of it, for a snapshot."""
        placed = [
            [
                number,
                each.name,
                bool(each.blocks & _SOLID),
                each.volume.outline.tolist(),
                each.volume.bottom,
                each.volume.top,
            ]
            for number, each in self.placed.items()
        ]
        return {"last_id": self._last_id, "placed": placed}

    def load(self, record: dict[str, Any] | None) -> None:
        """Go back to a record, which is checked. A snapshot from before there were occluders has none."""
        self.placed, self._last_id, self._whole = {}, 0, None
        if record is None:
            return
        self._last_id = as_integer("the last occluder's id", record["last_id"], 0, 2**63)
        for number, name, solid, *shape in record["placed"]:
            self.put(as_integer("an occluder's id", number, 1, self._last_id), Volume(*shape), name, solid)

    def _blocker(self, name: str, volume: Volume, blocks: int) -> Blocker:
        prism = core.Prism(self._live.grid.origin, volume.outline, volume.bottom, volume.top)
        return Blocker(name, volume, blocks, prism)
