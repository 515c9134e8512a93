"""The export context: what an export needs of a navmesh, copied under its lock so that no edit can split it."""

from dataclasses import dataclass

from navai._arguments import Integers, format_point
from navai._native import core
from navai.navmesh._contents import LinkRecord, Shape
from navai.navmesh._live import LiveMesh
from navai.navmesh._settings import BakeSettings


@dataclass(frozen=True, eq=False)
class ExportContext:
    """`areas` and `polygon_doors` have a row for each polygon of `surface`. The latter's are places in `doors`."""

    settings: BakeSettings
    origin: tuple[float, float, float]
    surface: core.Surface
    network: core.Network
    area_costs: dict[str, float]
    areas: Integers
    polygon_doors: list[tuple[int, ...]]
    doors: list[Shape]
    open_doors: list[bool]
    links: list[LinkRecord]
    enabled_links: list[bool]

    @classmethod
    def of(cls, live: LiveMesh) -> "ExportContext":
        """A navmesh as it is now."""
        with live._lock:
            contents = live.contents
            doors = [shape for shape in contents.shapes.values() if shape.kind == "door"]
            places = {door.door: place for place, door in enumerate(doors)}
            return cls(
                live.grid.settings,
                live.grid.origin,
                live.surface,
                live.network,
                dict(contents.area_costs),
                live.surface.describe_polygons()["area"],
                [tuple(sorted(places[door] for door in over if door in places)) for over in live.polygon_doors()],
                doors,
                [not contents.shut_doors[door.door] for door in doors],
                list(contents.links.values()),
                [number not in contents.disabled_links for number in contents.links],
            )

    def is_attached(self, link: int) -> bool:
        """Whether both ends of a link, by its place in `links`, found the mesh."""
        return all(self.network.attachment(link))

    def is_open(self, doors: tuple[int, ...]) -> bool:
        """Whether the ground under all of these doors can be walked on."""
        return all(self.open_doors[door] for door in doors)


def listed(links: list[LinkRecord]) -> str:
    """Some links, in a message."""
    first = f"{links[0].name!r} from {format_point(links[0].start)} to {format_point(links[0].end)}"
    return f"the link {first}" if len(links) == 1 else f"{len(links):,} links, such as {first}"
