"""A short, small GIF of a run's last seconds."""

import io
import math
from collections import deque
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from navai.files import write_file

SECONDS = 3.0
_FRAME_SECONDS = 1 / 12
_WIDEST, _COLOURS = 400, 95
_UNCHANGED = 10  # A pixel within this many levels of what is on show is left alone, which halves the file.


class Film:
    """Keeps the latest frames."""

    def __init__(self) -> None:
        self._frames: deque[Image.Image] = deque(maxlen=round(SECONDS / _FRAME_SECONDS))
        self._taken_at = -math.inf

    def due(self, time: float) -> bool:
        """Whether a frame is wanted at this time in the game."""
        return abs(time - self._taken_at) >= _FRAME_SECONDS - 1e-6

    def add(self, pixels: NDArray[np.uint8], time: float) -> None:
        """Keep a frame, shrunk."""
        frame, self._taken_at = Image.fromarray(pixels), time
        frame.thumbnail((_WIDEST, _WIDEST), Image.Resampling.BOX)
        self._frames.append(frame.resize(self._frames[0].size) if self._frames else frame)

    def save(self, path: Path, inputs: Iterable[Path]) -> None:
        """Write them with one palette, atomically, and never over one of `inputs`."""
        frames = [np.asarray(frame, np.int16) for frame in self._frames]
        sample = Image.fromarray(np.concatenate(frames)[::2, ::2].astype(np.uint8))
        palette = sample.quantize(_COLOURS, Image.Quantize.MEDIANCUT, kmeans=1)
        shown, pictures = frames[0], []
        for frame in frames:
            shown = np.where(np.abs(frame - shown).max(axis=2, keepdims=True) > _UNCHANGED, frame, shown)
            pictures.append(Image.fromarray(shown.astype(np.uint8)).quantize(palette=palette, dither=Image.Dither.NONE))
        encoded = io.BytesIO()
        pictures[0].save(encoded, "GIF", save_all=True, append_images=pictures[1:], duration=80, loop=0, optimize=True)
        write_file(path, encoded.getvalue(), inputs=inputs)
