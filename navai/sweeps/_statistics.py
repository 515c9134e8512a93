"""Means, and 95% confidence intervals for them."""

import math
from collections.abc import Sequence
from statistics import fmean, stdev

_Z = 1.959964
_FIRST_T = (12.706, 4.303, 3.182, 2.776)  # For one to four degrees of freedom, where the series below is poor.


def share_interval(flags: Sequence[float]) -> tuple[float, float, float]:
    """The share that are 1, and Wilson's interval, which is sound even when all are alike."""
    count, share = len(flags), fmean(flags)
    centre = (share + _Z**2 / (2 * count)) / (1 + _Z**2 / count)
    reach = _Z * math.sqrt(share * (1 - share) / count + _Z**2 / (4 * count**2)) / (1 + _Z**2 / count)
    return share, min(max(centre - reach, 0.0), share), max(min(centre + reach, 1.0), share)


def mean_interval(values: Sequence[float]) -> tuple[float, float, float]:
    """The mean of values that cannot be negative, and Student's interval. One value alone has no upper bound."""
    mean = fmean(values)
    reach = _t(len(values) - 1) * stdev(values) / math.sqrt(len(values)) if len(values) > 1 else math.inf
    return mean, max(mean - reach, 0.0), mean + reach


def _t(freedom: int) -> float:
    if freedom <= len(_FIRST_T):
        return _FIRST_T[freedom - 1]
    terms = (
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
    )
    return _Z + sum(term / freedom**power for power, term in enumerate(terms, 1))
