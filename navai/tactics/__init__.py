"""Where to stand and where to look: cover, firing positions, flanking and searches."""

from navai.tactics._search import is_searching, search, unsearched_points

__all__ = ["is_searching", "search", "unsearched_points"]
