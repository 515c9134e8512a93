"""The autoplayer: a careful thief, who plans in space and time from what the minimap shows."""

from navai.demos._stealth.thief.bot import Thief

__all__ = ["Thief"]
