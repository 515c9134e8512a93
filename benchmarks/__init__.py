"""navai beside plain Recast, Detour, DetourCrowd, trimesh and embreex. Run `python -m benchmarks --help`."""
