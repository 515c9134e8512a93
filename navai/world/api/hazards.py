"""A handle to a hazard."""

from navai._errors import StaleHandleError
from navai.navmesh._handles import Placed
from navai.navmesh._live import LiveMesh
from navai.world.systems.hazards import Hazards


class Hazard(Placed):
    """Ground that routes avoid for a time, such as a fire. `world.add_hazard` makes one."""

    def __init__(self, hazards: Hazards, live: LiveMesh, number: int) -> None:
        super().__init__(live, number)
        self._hazards = hazards

    @property
    def exists(self) -> bool:
        """False once it has burnt out or been removed."""
        return self._exists

    @property
    def damage(self) -> float:
        """The health that it takes in a second."""
        return self._shape.damage

    @property
    def time_left(self) -> float:
        """Seconds until it goes: infinite if it stays, and 0 once it has gone."""
        return self._hazards.time_left(self._number) if self._exists else 0.0

    def remove(self) -> None:
        """Put it out. One that has gone already is left at that."""
        if self._exists:
            self._live.remove_shape(self._number)

    def _stale(self) -> StaleHandleError:
        return StaleHandleError("this hazard has gone; check `hazard.exists` first")

    def __repr__(self) -> str:
        return f"<Hazard {self.name!r}: {self.time_left:g} s left>" if self._exists else "<Hazard (gone)>"
