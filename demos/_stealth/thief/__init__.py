"""The autoplayers: a careful thief, who plans in space and time from what the minimap shows, and a loud one."""

from navai.demos._stealth.thief.bot import Thief
from navai.demos._stealth.thief.raider import Raider

__all__ = ["Raider", "Thief"]
