"""Behaviour trees. Their public names are in `navai.tree`."""
