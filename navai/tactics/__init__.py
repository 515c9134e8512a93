"""Where to stand and where to look: cover, firing positions, flanking and searches."""

from navai.tactics._positions import find_cover, find_firing_position, find_flank
from navai.tactics._search import is_searching, search, unsearched_points
from navai.tactics._spots import Spots, sample_points

__all__ = [
    "Spots",
    "find_cover",
    "find_firing_position",
    "find_flank",
    "is_searching",
    "sample_points",
    "search",
    "unsearched_points",
]
