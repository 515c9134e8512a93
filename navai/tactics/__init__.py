"""Where to stand and where to look: cover, firing positions, flanking and searches."""

from navai.tactics._choices import Choice, last_choices
from navai.tactics._positions import find_cover, find_firing_position, find_flank
from navai.tactics._search import is_searching, search, search_places, unsearched_points
from navai.tactics._spots import Spots, sample_points

__all__ = [
    "Choice",
    "Spots",
    "find_cover",
    "find_firing_position",
    "find_flank",
    "is_searching",
    "last_choices",
    "sample_points",
    "search",
    "search_places",
    "unsearched_points",
]
