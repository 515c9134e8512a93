"""The loudspeaker, if there is one."""

import contextlib
import os
from collections.abc import Callable, Generator, Iterator

from navai.demos.kit.sound._mixer import Samples
from navai.demos.kit.sound._signals import RATE

_BLOCK = 20  # Milliseconds. Python's other threads can hold the mixer up for 5 at a time.


def open_device(mix: Callable[[int], Samples], backends: tuple[str, ...] | None = None) -> Callable[[], None] | None:
    """Start playing what `mix` returns, and return what stops it. With no device, return None and say nothing.

    `backends` names miniaudio's. By default it is all but "NULL", which plays to nowhere.
    """
    try:
        import miniaudio
    except ImportError:
        return None

    def stream() -> Generator[bytes, int, None]:
        frames = yield b""
        while True:
            frames = yield mix(frames).tobytes()

    names = backends or [each.name for each in miniaudio.Backend if each.name not in ("NULL", "CUSTOM")]
    blocks = stream()
    next(blocks)
    with _no_stderr():
        try:
            device = miniaudio.PlaybackDevice(
                miniaudio.SampleFormat.FLOAT32,
                nchannels=2,
                sample_rate=RATE,
                buffersize_msec=_BLOCK,
                backends=[miniaudio.Backend[name] for name in names],
                app_name="navai",
            )
            device.start(blocks)
        except miniaudio.MiniaudioError:
            return None
    close: Callable[[], None] = device.close
    return close


@contextlib.contextmanager
def _no_stderr() -> Iterator[None]:
    """ALSA and JACK write pages of complaints from C, where `sys.stderr` has no say."""
    with contextlib.ExitStack() as undo:
        with contextlib.suppress(OSError):
            kept = os.dup(2)
            undo.callback(os.close, kept)
            undo.callback(os.dup2, kept, 2)
            nowhere = os.open(os.devnull, os.O_WRONLY)
            os.dup2(nowhere, 2)
            os.close(nowhere)
        yield
