"""What `scripts/wheels` runs: a module for each platform, and the building and the trial that they share."""
