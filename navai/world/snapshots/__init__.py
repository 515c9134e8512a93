"""Saving, validating and restoring a world, and marking the calls that a recording repeats."""
