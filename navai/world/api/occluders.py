"""A handle to an occluder."""

from numpy.typing import ArrayLike

from navai._arguments import FixedAttributes, format_point
from navai._errors import StaleHandleError
from navai.level import Volume
from navai.world.state.lineage import parting
from navai.world.systems.visibility.occluders import Blocker, Occluders


class Occluder(FixedAttributes):
    """A volume that blocks sight, such as smoke, a lorry or a sliding door. `world.add_occluder` makes one."""

    __slots__ = ("_id", "_lineage", "_occluders")

    def __init__(self, occluders: Occluders, number: int) -> None:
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
        return self._blocker.solid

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
