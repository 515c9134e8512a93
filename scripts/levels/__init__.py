"""The scripts that write the bundled levels. Run `python -m scripts.levels [NAME ...]` after changing one."""

from collections.abc import Callable
from pathlib import Path

from scripts.levels import courtyard, gallery, manor, town
from scripts.levels.workshop.nodes import Node

_CHECKOUT = Path(__file__).parents[2]

LEVELS: dict[str, tuple[Callable[[], Node], Path]] = {
    "courtyard": (courtyard.build, _CHECKOUT / "examples/levels/courtyard.glb"),
    "manor": (manor.build, _CHECKOUT / "demos/levels/manor.glb"),
    "gallery": (gallery.build, _CHECKOUT / "demos/levels/gallery.glb"),
    "town": (town.build, _CHECKOUT / "demos/levels/town.glb"),
}
