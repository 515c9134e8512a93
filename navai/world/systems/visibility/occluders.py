"""Things that block sight and can move on every frame, because the navmesh knows nothing of them."""

from dataclasses import dataclass
from typing import Any

from navai._arguments import as_flag, as_instance, as_integer, as_name
from navai._native import core
from navai.level import Volume
from navai.navmesh._live import LiveMesh
from navai.world.state.kept import KeptDict, Listing
from navai.world.state.lineage import Ids
from navai.world.state.saved import Part, Saved

_SOLID = core.BLOCKS_BODIES | core.BLOCKS_RAYS


@dataclass(frozen=True)
class Blocker:
    """A door, an obstacle or an occluder, as rays find it."""

    name: str
    volume: Volume
    blocks: int
    prism: core.Prism

    @property
    def solid(self) -> bool:
        """Whether it stops shots."""
        return bool(self.blocks & _SOLID)


def _row(number: int, each: Blocker) -> list[Any]:
    return [number, each.name, each.solid, each.volume.outline.tolist(), each.volume.bottom, each.volume.top]


class Occluders(Part):
    """A world's occluders, and the scene that they make with the navmesh's doors and obstacles."""

    def __init__(self, live: LiveMesh) -> None:
        self._live = live
        self.placed: dict[int, Blocker] = {}
        self._last_id, self.ids = 0, Ids()
        self._listing = Listing(_row)
        self._record: KeptDict | None = None
        self._revision = -1
        self._bare: tuple[core.Scene, list[Any]] | None = None  # The navmesh's own.
        self._on_mesh: list[Blocker] | None = None
        self._whole: tuple[core.Scene, list[Any]] | None = None

    def add(self, volume: Volume, name: str, solid: bool) -> int:
        """Place a new one, and return its id."""
        self.put(self._last_id + 1, volume, name, solid)
        self._last_id += 1
        self.ids.giving(self._last_id)
        return self._last_id

    def put(self, number: int, volume: Volume, name: str, solid: bool) -> None:
        """Place one, or move it."""
        blocks = core.BLOCKS_SIGHT | (_SOLID if as_flag("solid", solid) else 0)
        self.placed[number] = self._blocker(as_name("name", name), as_instance("volume", volume, Volume), blocks)
        self._whole = self._record = None

    def remove(self, number: int) -> None:
        """Take one away."""
        del self.placed[number]
        self._whole = self._record = None

    def scene(self) -> tuple[core.Scene, list[Any]]:
        """What blocks sight and shots now, and something with a `name` for each of its prisms."""
        if self._revision != (revision := self._live.revision):
            bare = self._live.scene()
            if self._bare is None or bare[0] is not self._bare[0]:
                self._bare, self._on_mesh, self._whole = bare, None, None
            self._revision = revision
        if self._whole is None:
            assert self._bare is not None
            self._whole = self._with_occluders(self._bare[1]) if self.placed else self._bare
        return self._whole

    def _with_occluders(self, shapes: list[Any]) -> tuple[core.Scene, list[Any]]:
        if self._on_mesh is None:
            self._on_mesh = [
                self._blocker(shape.name, shape.volume, _SOLID | (0 if shape.see_through else core.BLOCKS_SIGHT))
                for shape in shapes
            ]
        blockers = [*self._on_mesh, *self.placed.values()]
        prisms, blocks = [each.prism for each in blockers], [each.blocks for each in blockers]
        return core.Scene(self._live.level._tree, prisms, blocks), blockers

    def save(self, saved: Saved) -> None:
        self._record = self._record or KeptDict(last_id=self._last_id, placed=self._listing.rows(self.placed))
        saved.fields["occluders"] = self._record

    def load(self, saved: Saved) -> None:
        record, self.placed, self._whole, self._record = saved.fields["occluders"], {}, None, None
        self._last_id = as_integer("the last occluder's id", record["last_id"], 0, 2**63)
        for number, name, solid, *shape in record["placed"]:
            self.put(as_integer("an occluder's id", number, 1, self._last_id), Volume(*shape), name, solid)

    def _blocker(self, name: str, volume: Volume, blocks: int) -> Blocker:
        prism = core.Prism(self._live.grid.origin, volume.outline, volume.bottom, volume.top)
        return Blocker(name, volume, blocks, prism)
