"""Playing a scenario for many seeds and settings, on this machine or on a cluster."""

from navai.sweeps._results import MEASURES, Estimate, Sweep
from navai.sweeps._sweeping import sweep

__all__ = ["MEASURES", "Estimate", "Sweep", "sweep"]
