"""Which areas a query or an agent may use, and at what cost."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from navai._arguments import as_name
from navai._errors import ArgumentError
from navai.navmesh._contents import as_area_cost

DEFAULT_SIZE = "default"


@dataclass(frozen=True, init=False)
class AreaFilter:
    """Costs that differ from the navmesh's own, and areas that must not be entered.

    Args:
        costs: What a metre of each named area counts as, in metres.
        forbid: An area's name, or several.
    """

    costs: tuple[tuple[str, float], ...]
    forbid: tuple[str, ...]

    def __init__(self, costs: Mapping[str, float] | None = None, forbid: str | Iterable[str] = ()) -> None:
        if not isinstance(costs, Mapping | None):
            raise ArgumentError(f"costs must map areas' names to numbers, such as {{'mud': 3}}, not {costs!r}")
        names = forbid if isinstance(forbid, Iterable) and not isinstance(forbid, str) else [forbid]
        pairs = [
            (as_name("an area", name), as_area_cost(f"costs[{name!r}]", cost)) for name, cost in (costs or {}).items()
        ]
        object.__setattr__(self, "costs", tuple(sorted(pairs)))
        object.__setattr__(self, "forbid", tuple(sorted({as_name("forbid", name) for name in names})))


@dataclass(frozen=True, init=False)
class Permit(AreaFilter):
    """What decides where an agent may go: its filter or none, the ids of the doors that it can open, and its size."""

    own: AreaFilter | None
    doors: frozenset[int]
    size: str

    def __init__(self, own: AreaFilter | None, doors: frozenset[int], size: str) -> None:
        super().__init__(dict(own.costs), own.forbid) if own else super().__init__()
        vars(self).update(own=own, doors=doors, size=size)


def permit(own: AreaFilter | None, doors: frozenset[int], size: str) -> AreaFilter | None:
    """The plainest form of a `Permit`."""
    return Permit(own, doors, size) if doors or size != DEFAULT_SIZE else own


def own_filter(areas: AreaFilter | None) -> AreaFilter | None:
    """A filter as its user gave it."""
    return areas.own if isinstance(areas, Permit) else areas


def doors_of(areas: AreaFilter | None) -> frozenset[int]:
    """The doors that open with a filter."""
    return areas.doors if isinstance(areas, Permit) else frozenset()


def size_of(areas: AreaFilter | None) -> str:
    """The size that a filter is for."""
    return areas.size if isinstance(areas, Permit) else DEFAULT_SIZE
