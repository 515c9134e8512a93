"""Tools for working on navai. They are not installed with it."""
