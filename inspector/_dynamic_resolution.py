"""Dynamic resolution for software rendering."""

from navai.inspector.render import Camera

_RESOLUTIONS = (1.0, 0.8, 0.64, 0.5)
_SLOW, _QUICK = 60.0, 30.0  # Milliseconds. They are further apart than a step changes the cost, so it cannot see-saw.
_FRAMES = 6  # So many in a row must agree, so that compiling a shader changes nothing.


class DynamicResolution:
    """Chooses a `Renderer.resolution` that keeps the view moving. A view that is at rest gets every pixel."""

    def __init__(self) -> None:
        self._step = self._run = 0
        self._camera: Camera | None = None

    def choose(self, milliseconds: float, camera: Camera, *, paused: bool) -> float:
        """The resolution for this frame, given what the last one took to draw."""
        before, self._camera = self._camera, camera
        if paused and before and before.extent == camera.extent and abs(before.matrix - camera.matrix).max() < 1e-4:
            self._run = 0
            return 1.0
        way = (milliseconds > _SLOW) - (milliseconds < _QUICK)
        self._run = self._run + way if way * self._run > 0 else way
        if abs(self._run) == _FRAMES:
            self._step, self._run = min(max(self._step + way, 0), len(_RESOLUTIONS) - 1), 0
        return _RESOLUTIONS[self._step]
