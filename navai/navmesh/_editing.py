"""Placing things on a navmesh, and finding what has been placed."""

from typing import TypeVar

from numpy.typing import ArrayLike

from navai._arguments import as_choice, as_flag, as_instance, as_name
from navai._errors import ArgumentError
from navai.level import Volume
from navai.level._markup import DEFAULT_AREA
from navai.navmesh._contents import LinkRecord, Shape, as_area_cost
from navai.navmesh._handles import AreaVolume, Door, Link, Obstacle
from navai.navmesh._live import LiveMesh

_HandleT = TypeVar("_HandleT", Obstacle, AreaVolume, Door)


class Editing:
    """`NavMesh`'s edits. The next query or step cuts the tiles that they touch, once for all of them."""

    _live: LiveMesh

    def add_obstacle(self, volume: Volume, *, name: str = "obstacle", see_through: bool = False) -> Obstacle:
        """Carve a solid out of the navmesh. It blocks agents' sight too, unless it is `see_through`."""
        shape = Shape("obstacle", as_name("name", name), self._placeable(volume), as_flag("see_through", see_through))
        with self._live.editing() as contents:
            return Obstacle(self._live, self._live.note_addition(contents.add_shape(shape)))

    def add_box_obstacle(self, centre: ArrayLike, size: ArrayLike, *, yaw: float = 0.0) -> Obstacle:
        """Short for `add_obstacle(Volume.box(centre, size, yaw))`."""
        return self.add_obstacle(Volume.box(centre, size, yaw))

    def add_area(self, name: str, volume: Volume, *, cost: float | None = None) -> AreaVolume:
        """Give the ground in a volume to a named area, which is made if it is new. The latest volume lies on top."""
        shape = Shape("area", as_name("name", name), self._placeable(volume))
        price = None if cost is None else as_area_cost("cost", cost)
        with self._live.editing() as contents:
            number = self._live.note_addition(contents.add_shape(shape))
            contents.area_costs[name] = price or contents.area_costs[name]
            return AreaVolume(self._live, number)

    def set_area_cost(self, name: str, cost: float) -> None:
        """Set what a metre of an area counts as, from 0.01 to 10,000."""
        price = as_area_cost("cost", cost)
        with self._live.editing() as contents:
            contents.area_costs[as_choice("name", name, contents.area_costs)] = price

    def add_door(self, volume: Volume, *, name: str = "door", is_open: bool = False, see_through: bool = False) -> Door:
        """Place a door that fills `volume` when it is shut. The level must have a gap there."""
        shape = Shape("door", as_name("name", name), self._placeable(volume), as_flag("see_through", see_through))
        with self._live.editing() as contents:
            return Door(self._live, self._live.note_addition(contents.add_door(shape, as_flag("is_open", is_open))))

    def add_link(
        self,
        start: ArrayLike,
        end: ArrayLike,
        bidirectional: bool = True,
        *,
        cost: float | None = None,
        duration: float | None = None,
        area: str = DEFAULT_AREA,
        single_file: bool = False,
        name: str = "link",
    ) -> Link:
        """Join two places at any distance. If an end misses the navmesh, the link's `problem` says so.

        Args:
            cost: What taking it counts as, in metres of walking. By default, its length.
            duration: Seconds that an agent takes over it. By default, as long as walking its length.
            area: An area's name, which is made if it is new, so that a filter can price or forbid the link.
            single_file: Whether only one agent may be on it at a time, as on a ladder.
        """
        link = LinkRecord.checked(
            name=name,
            start=start,
            end=end,
            bidirectional=bidirectional,
            cost=cost,
            duration=duration,
            area=area,
            single_file=single_file,
        )
        with self._live.editing() as contents:
            return Link(self._live, self._live.note_addition(contents.add_link(link)))

    @property
    def area_costs(self) -> dict[str, float]:
        """Each area's name and cost. Unmarked ground is the area "ground"."""
        return dict(self._live.contents.area_costs)

    @property
    def obstacles(self) -> tuple[Obstacle, ...]:
        """Every obstacle, oldest first."""
        return self._handles("obstacle", Obstacle)

    @property
    def area_volumes(self) -> tuple[AreaVolume, ...]:
        """Every area's volume, oldest first."""
        return self._handles("area", AreaVolume)

    @property
    def doors(self) -> tuple[Door, ...]:
        """Every door, the level's first."""
        return self._handles("door", Door)

    @property
    def links(self) -> tuple[Link, ...]:
        """Every link, the level's first."""
        return tuple(Link(self._live, number) for number in list(self._live.contents.links))

    def door(self, name: str) -> Door:
        """The first door with this name."""
        doors = {door.name: door for door in reversed(self.doors)}
        return doors[as_choice("name", name, doors)]

    def _handles(self, kind: str, handle: type[_HandleT]) -> tuple[_HandleT, ...]:
        shapes = list(self._live.contents.shapes.items())
        return tuple(handle(self._live, number) for number, shape in shapes if shape.kind == kind)

    def _placeable(self, volume: Volume) -> Volume:
        if not self._live.rebakeable:
            raise ArgumentError(
                "this navmesh was imported, not baked; bake its level to place obstacles, doors or areas"
            )
        return as_instance("volume", volume, Volume)
