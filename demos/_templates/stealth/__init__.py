"""A game made with navai."""
