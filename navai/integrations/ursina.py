"""Levels from Ursina's entities, and entities that keep in step with agents. It needs the extra `navai[ursina]`."""

from typing import Any

import navai
from navai.integrations import _scene_graph

try:
    import ursina
except ImportError as error:
    raise ImportError(f'navai.integrations.ursina needs Ursina ({error}): pip install "navai[ursina]"') from error

__all__ = ["Adapter", "read_level"]


def read_level(root: ursina.Entity | None = None, *, scale: float = 1.0) -> navai.Level:
    """The models at and under an entity, where they stand in the scene, with a level's node for each entity.

    Names and attributes are markup: `Entity(name="Gate [door]")`, or `Entity(nav_area="mud")`. Invisible entities
    count, and so does the collider of one with no model. Disabled ones, the camera and the sky do not.

    Args:
        root: The scenery; by default the whole scene. Keep characters out of it, or give them `nav_ignore=True`.
        scale: Metres in one of Ursina's units.
    """
    scene = _scene()
    return _EntityReader(scale).read(scene if root is None else root)


class Adapter(_scene_graph.Adapter):
    """Keeps entities in step with a world's agents, and draws its overlays.

    An entity follows its agent, and faces its `forward`. An external agent follows its entity, and that entity
    follows a restore, and whatever else moves or turns the agent.

    Args:
        world: The world.
        scale: Metres in one of Ursina's units, as given to `read_level`.
        longest_step: The most seconds that one `step` advances the world, however long the host's frame was.
    """

    def __init__(
        self, world: navai.World, *, scale: float = 1.0, longest_step: float = _scene_graph.LONGEST_STEP
    ) -> None:
        super().__init__(world, _scene(), scale=scale, longest_step=longest_step)


class _EntityReader(_scene_graph.Reader):
    def __init__(self, scale: float) -> None:
        super().__init__(scale)
        self._class_markup: dict[type, list[str]] = {}  # An entity's class has over a thousand names to look through.

    def leaves_out(self, path: Any) -> bool:
        entity = path.get_python_tag("Entity")
        is_backdrop = entity is ursina.camera or entity is ursina.camera.ui or isinstance(entity, ursina.Sky)
        return is_backdrop or super().leaves_out(path)

    def belongs_to_parent(self, path: Any) -> bool:
        # A model of many parts, or with markup of its own, keeps its nodes.
        if path.has_python_tag("Entity") or not path.get_parent().has_python_tag("Entity"):
            return False
        parts = [path, *path.find_all_matches("**/*")]
        return not any(self.is_marked(part) or part.get_num_children() > 1 for part in parts)

    def extras(self, path: Any) -> dict[str, Any]:
        if (entity := path.get_python_tag("Entity")) is None:
            return super().extras(path)
        if (kind := type(entity)) not in self._class_markup:
            self._class_markup[kind] = list(filter(_scene_graph.is_markup, dir(kind)))
        names = [*self._class_markup[kind], *filter(_scene_graph.is_markup, vars(entity))]
        values = {name: getattr(entity, name, None) for name in names}
        # None takes back what a base class has said, and a method whose name begins alike is no markup.
        return super().extras(path) | {
            name: value for name, value in values.items() if value is not None and not callable(value)
        }


def _scene() -> Any:
    if ursina.application.base is None:
        raise navai.ArgumentError("Ursina sets its axes as it starts; call Ursina() first")
    return ursina.scene
