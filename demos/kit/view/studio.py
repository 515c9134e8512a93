"""What lasts from one playing to the next."""

from typing import Any

import navai
from navai.demos.kit.sound import Sound
from navai.demos.kit.view.hud import Hud
from navai.inspector.render import Renderer, Window


class Studio:
    """A window's renderer, HUD and sound.

    Attributes:
        figure: A character to draw in place of the built-in one, or None.
    """

    def __init__(self, window: Window, renderer: Renderer, sound: Sound, level: navai.Level, figure: Any) -> None:
        self.window, self.renderer, self.sound, self.level, self.figure = window, renderer, sound, level, figure
        self.hud = Hud(window, renderer)
        renderer.level = level
        self._indices = {node.name: index for index, node in enumerate(level.nodes)}
        self._wanted: dict[int, dict[str, Any]] = {}
        self._applied: dict[int, dict[str, Any]] = {}

    def set_node(self, node: str | int, **state: Any) -> None:
        """As `Renderer.set_node`, but for this frame only, and calls for one node add up."""
        index = node if isinstance(node, int) else self._indices[node]
        plain = {name: value.tolist() if hasattr(value, "tolist") else value for name, value in state.items()}
        self._wanted.setdefault(index, {}).update(plain)

    def apply_nodes(self) -> None:
        """Tell the renderer what has changed since the last frame."""
        for index in self._wanted.keys() | self._applied.keys():
            if (state := self._wanted.get(index, {})) != self._applied.get(index, {}):
                self.renderer.set_node(index, **state)
        self._applied, self._wanted = self._wanted, {}
