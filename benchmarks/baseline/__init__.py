"""Plain single-threaded Recast, Detour and DetourCrowd, built on first use and timed inside C++.

    mesh = DetourMesh.load("level.bin")          # or DetourMesh.bake(level, navai_mesh.settings)
    routes = mesh.find_paths(starts, goals)      # .lengths .complete .seconds
    corners = mesh.find_corners(start, goal)

It links the same Recast libraries as navai. Debian's keep their asserts.
"""

from benchmarks.baseline._build import BaselineError
from benchmarks.baseline._crowd import DetourCrowd
from benchmarks.baseline._mesh import DetourMesh, Routes

__all__ = ["BaselineError", "DetourCrowd", "DetourMesh", "Routes"]
