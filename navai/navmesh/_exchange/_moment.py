"""What an export needs of a navmesh, taken at one moment so that another thread's edits cannot split it."""

from dataclasses import dataclass

import numpy as np

from navai._arguments import Booleans, Integers, format_point
from navai._native import core
from navai.navmesh._contents import LinkRecord
from navai.navmesh._live import LiveMesh
from navai.navmesh._settings import BakeSettings


@dataclass(frozen=True, eq=False)
class Moment:
    """`areas`, `doors` (-1 for none) and `open_polygons` have a row for each polygon of `surface`."""

    settings: BakeSettings
    origin: tuple[float, float, float]
    surface: core.Surface
    network: core.Network
    area_costs: dict[str, float]
    areas: Integers
    doors: Integers
    open_polygons: Booleans
    links: list[LinkRecord]
    enabled_links: list[bool]

    @classmethod
    def of(cls, live: LiveMesh) -> "Moment":
        """A navmesh as it is now."""
        with live._lock:
            contents, polygons = live.contents, live.surface.describe_polygons()
            return cls(
                live.grid.settings,
                live.grid.origin,
                live.surface,
                live.network,
                dict(contents.area_costs),
                polygons["area"],
                polygons["door"],
                ~np.array([*contents.shut_doors, False])[polygons["door"]],
                list(contents.links.values()),
                [number not in contents.disabled_links for number in contents.links],
            )

    def is_attached(self, link: int) -> bool:
        """Whether both ends of a link, by its place in `links`, found the mesh."""
        return all(self.network.attachment(link))

    @property
    def usable_links(self) -> list[LinkRecord]:
        """Those that a route can take."""
        return [link for index, link in enumerate(self.links) if self.enabled_links[index] and self.is_attached(index)]


def listed(links: list[LinkRecord]) -> str:
    """Some links, in a message."""
    first = f"{links[0].name!r} from {format_point(links[0].start)} to {format_point(links[0].end)}"
    return f"the link {first}" if len(links) == 1 else f"{len(links):,} links, such as {first}"
