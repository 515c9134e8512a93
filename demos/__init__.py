"""Three first-person games, built on the public API alone."""
