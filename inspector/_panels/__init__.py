"""The panels, in the order of their tabs. Each is a plain function of a `Session`."""

from navai.inspector._panels import _agents, _mind, _navmesh, _profile, _properties, _scene, _time, _tuning, _world
from navai.inspector._session import Panel

PANELS: list[Panel] = [
    _agents.PANEL,
    _scene.PANEL,
    _navmesh.PANEL,
    _tuning.PANEL,
    _mind.PANEL,
    _properties.PANEL,
    _world.PANEL,
    _profile.PANEL,
    _time.PANEL,
]
