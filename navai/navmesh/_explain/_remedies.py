"""Settings that might mend a fault, mildest first, and the search among them for ones that do."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from navai._arguments import Floats
from navai.navmesh._explain._results import PathReason, PointReason
from navai.navmesh._explain._words import Advice
from navai.navmesh._settings import BakeSettings

ReasonT = TypeVar("ReasonT", PointReason, PathReason)

_STEEPEST = 85  # As `bake` allows.
LONGEST_JUMP_LINK = 2.5  # In agent heights. Past this, a jump or a drop is no advice.


@dataclass(frozen=True)
class Fault(Generic[ReasonT]):
    """Something measured that would keep the navmesh away.

    Attributes:
        words: What is wrong, as part of a sentence.
        by_hand: The sentence to end with if no setting mends it.
        options: Advice that might mend it.
    """

    reason: ReasonT
    place: Floats
    words: str
    by_hand: str
    measured: float | None = None
    limit: float | None = None
    name: str | None = None
    options: Sequence[Advice] = field(default_factory=list)


def mend(faults: Sequence[Fault[ReasonT]], works: Callable[[Advice], bool]) -> tuple[Fault[ReasonT], Advice]:
    """The least advice that works, and the first fault that it answers. Failing that, the first fault and no advice."""
    ladders = [fault.options for fault in faults if fault.options]
    together = [
        {name: value for ladder in reversed(ladders) for name, value in ladder[min(rung, len(ladder) - 1)].items()}
        for rung in range(max(map(len, ladders), default=0))
    ]
    singly = [option for ladder in ladders for option in ladder] if len(ladders) > 1 else []
    advice: Advice = next((option for option in together + singly if works(option)), {})
    for name in reversed(list(advice)):
        fewer = {other: value for other, value in advice.items() if other != name}
        if fewer and works(fewer):
            advice = fewer
    answered = (fault for fault in faults if any(option.keys() & advice.keys() for option in fault.options))
    return next(answered, faults[0]), advice


def thinner(settings: BakeSettings, clearance: float) -> list[Advice]:
    """Radii for an agent that must fit within `clearance` of something."""
    radius = settings.agent_radius
    values = _ladder(clearance, -_round_step(radius / 8))
    return [{"agent_radius": value} for value in values if radius / 4 <= value < radius]


def shorter(settings: BakeSettings, headroom: float) -> list[Advice]:
    """Heights for an agent that must pass under something."""
    height = settings.agent_height
    name, least = "crouch_height" if settings.crouch_height else "agent_height", max(height / 4, settings.max_climb)
    values = _ladder(headroom, -_round_step(height / 36))
    return [{name: value} for value in values if least < value < settings._least_headroom]


def nimbler(settings: BakeSettings, step: float) -> list[Advice]:
    """Climbs for a step."""
    values = _ladder(step, _round_step(settings.agent_height / 36))
    return [{"max_climb": value} for value in values if settings.max_climb < value < settings._least_headroom]


def steeper(settings: BakeSettings, slope: float) -> list[Advice]:
    """Slopes for ground. Recast takes a steep one for a ledge unless the climb spans two cells of it."""
    values = [value for value in _ladder(slope + 0.05, 1)[::2] if settings.max_slope < value <= _STEEPEST]
    if not values:
        return []
    rise = 2 * settings.cell_size * math.tan(math.radians(slope)) + settings.cell_height
    return [{"max_slope": value} for value in values] + [
        {"max_slope": values[0], **climb} for climb in nimbler(settings, rise)[:2]
    ]


def with_jump_links(settings: BakeSettings, gap: float, fall: float) -> list[Advice]:
    """Found links over a gap, down a fall, or both."""
    if max(gap, fall) > LONGEST_JUMP_LINK * settings.agent_height:
        return []
    step = _round_step(settings.agent_height / 3)
    wanted = {"max_jump": gap, "max_drop": fall if fall > settings.max_climb else 0}
    return [{name: _ladder(value, step)[rung] for name, value in wanted.items() if value} for rung in range(2)]


def finer(settings: BakeSettings) -> list[Advice]:
    """Smaller voxels. Whole fractions of the radius waste none of it."""
    cells = [round(settings.agent_radius / parts, 8) for parts in (4, 5, 8, 10, 16)]
    narrower = [{"cell_size": cell} for cell in cells if cell < 0.99 * settings.cell_size]
    layer = _round_step(settings.cell_height / 2)
    lower = [{"cell_height": layer}] if layer >= settings.agent_height / 250 else []
    return [*narrower[:3], *lower, *narrower[3:], *(cell | height for cell in narrower[-1:] for height in lower)]


def _round_step(most: float) -> float:
    """The largest of 1, 2 and 5 times a power of ten that is no more than `most`."""
    power = 10.0 ** math.floor(math.log10(most * 1.001))
    return round(max(size * power for size in (1, 2, 5) if size * power <= most * 1.002), 10)


def _ladder(value: float, step: float) -> list[float]:
    """Multiples of `step` from `value` on, going down if it is negative."""
    first = math.ceil(value / step - 0.02)
    return [round((first + rung) * step, 10) for rung in (0, 1, 2, 4)]
