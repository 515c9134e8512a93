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
