"""What to draw, as arrays for any engine; and top-down pictures. Neither needs a window or OpenGL."""

import typing as _typing

from navai.debug._drawing import Drawing
from navai.debug._islands import main_floor
from navai.debug._layers import LAYERS, Layer
from navai.debug._overlay import Overlay

# Only pictures need Pillow, which a game that draws with its own engine can then leave out.
if _typing.TYPE_CHECKING:
    from navai.debug._picture import Picture
else:

    def __getattr__(name: str) -> object:
        if name != "Picture":
            raise AttributeError(f"module 'navai.debug' has no attribute {name!r}")
        from navai.debug._picture import Picture

        return Picture

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = ["LAYERS", "Drawing", "Layer", "Overlay", "Picture", "main_floor"]
