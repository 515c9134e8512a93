"""Unlit triangles, then lines: first faintly where they are hidden, if they ask for that, then where they are seen."""

import weakref
from typing import Any

import numpy as np

from navai.inspector.render._batches import Batch
from navai.inspector.render._frame import Frame
from navai.inspector.render._gpu import Gpu, Mesh, refill
from navai.inspector.render._libraries import moderngl

_PROGRAMS = {"triangles": "overlay.vert overlay.frag", "lines": "line.vert line.geom line.frag"}


class _Uploaded:
    def __init__(self, gpu: Gpu, kind: str) -> None:
        self.kind, self.count, self.xray = kind, 0, 0.0
        self._buffers = {name: gpu.buffer() for name in ("positions", "colours", "widths")}
        bindings = list(zip(self._buffers.values(), ("3f", "4f", "1f"), ("position", "colour", "width"), strict=True))
        self.mesh = Mesh(bindings, mode=moderngl.LINES) if kind == "lines" else Mesh(bindings[:2])

    def fill(self, batches: list[Batch]) -> "_Uploaded":
        for name, buffer in self._buffers.items():
            arrays = [getattr(batch, name) for batch in batches]
            if arrays[0].size:
                refill(buffer, arrays[0] if len(arrays) == 1 else np.concatenate(arrays))
        self.count, self.xray = sum(batch.positions.size for batch in batches) // 3, batches[0].xray
        return self


class Overlays:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._kept: weakref.WeakKeyDictionary[Batch, _Uploaded] = weakref.WeakKeyDictionary()
        self._spare: dict[str, list[_Uploaded]] = {kind: [] for kind in _PROGRAMS}

    def draw(self, frame: Frame) -> None:
        for kind in _PROGRAMS:
            for batch in frame.kept_batches:
                if batch.kind == kind and len(batch.positions):
                    self._draw(self._keep(batch))
            groups: dict[float, list[Batch]] = {}
            for batch in frame.passing_batches:
                if batch.kind == kind and len(batch.positions):
                    groups.setdefault(batch.xray, []).append(batch)
            spare = self._spare[kind]
            spare += [_Uploaded(self._gpu, kind) for _ in range(len(groups) - len(spare))]
            for uploaded, batches in zip(spare, groups.values(), strict=False):
                self._draw(uploaded.fill(batches))

    def _keep(self, batch: Batch) -> _Uploaded:
        if (uploaded := self._kept.get(batch)) is None:
            uploaded = self._kept[batch] = _Uploaded(self._gpu, batch.kind).fill([batch])
        return uploaded

    def _draw(self, uploaded: _Uploaded) -> None:
        program = self._gpu.program(_PROGRAMS[uploaded.kind])
        opacity: Any = program["opacity"]
        for test, strength in ((">", uploaded.xray), ("<=", 1.0)):
            if strength:
                self._gpu.context.depth_func, opacity.value = test, strength
                self._gpu.draw(program, uploaded.mesh, uploaded.count)
