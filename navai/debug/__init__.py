"""What to draw, as arrays for any engine; and top-down pictures. Neither needs a window or OpenGL."""

from navai.debug._drawing import Drawing
from navai.debug._islands import main_floor
from navai.debug._layers import LAYERS, Layer
from navai.debug._overlay import Overlay
from navai.debug._picture import Picture

__all__ = ["LAYERS", "Drawing", "Layer", "Overlay", "Picture", "main_floor"]
