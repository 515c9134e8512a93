"""Which areas a query or an agent may use, and at what cost."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from navai._arguments import as_name
from navai._errors import ArgumentError
from navai.navmesh._contents import as_area_cost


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
    """An agent's filter, or its lack of one, together with the ids of the doors that it can open."""

    own: AreaFilter | None
    doors: frozenset[int]

    def __init__(self, own: AreaFilter | None, doors: frozenset[int]) -> None:
        super().__init__(dict(own.costs), own.forbid) if own else super().__init__()
        object.__setattr__(self, "own", own)
        object.__setattr__(self, "doors", doors)


def with_doors(areas: AreaFilter | None, doors: frozenset[int]) -> AreaFilter | None:
    """A filter with other doors that open."""
    return Permit(without_doors(areas), doors) if doors else without_doors(areas)


def without_doors(areas: AreaFilter | None) -> AreaFilter | None:
    """A filter as its user gave it."""
    return areas.own if isinstance(areas, Permit) else areas


def doors_of(areas: AreaFilter | None) -> frozenset[int]:
    """The doors that open with a filter."""
    return areas.doors if isinstance(areas, Permit) else frozenset()
