"""The scripts that write the bundled levels. Run `python -m scripts.levels [NAME ...]` after changing one."""

from collections.abc import Callable
from pathlib import Path

from scripts.levels import gallery, manor, town
from scripts.levels.workshop.nodes import Node

_CHECKOUT = Path(__file__).parents[2]

LEVELS: dict[str, tuple[Callable[[], Node], Path]] = {
    "manor": (manor.build, _CHECKOUT / "demos/levels/manor.glb"),
    "gallery": (gallery.build, _CHECKOUT / "demos/levels/gallery.glb"),
    "town": (town.build, _CHECKOUT / "demos/levels/town.glb"),
}
