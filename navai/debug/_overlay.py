"""What a world's agents know and intend, as things to draw."""

import math
from collections.abc import Callable, Iterable
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike

import navai
from navai._arguments import as_choice, as_instance, as_number, as_points, as_type
from navai.debug._context import Colouring, DrawContext, MeshContext
from navai.debug._drawing import NOTHING, Drawing, alike
from navai.debug._layers import LAYERS, MOVING, STATIC, TURNS


class Overlay:
    """Gives a `Drawing` for each of some layers. Looking changes nothing in a world or its recording.

    Every argument but the first is also an attribute, which can be set at any time.

    Args:
        source: A world; or a navmesh, for which only the static layers hold anything.
        layers: Names from `LAYERS`. By default, those whose `default` is true.
        selection: Agents that are drawn boldly, whatever a layer's cap. The first 32 that exist count.
        focus: Where more agents could be drawn than a layer's cap, those nearest this point and most aware are.
            By default it is where the selection is.
        colour_by: What the navmesh's colours show: one of `COLOURINGS`.
        stance: The stance of the target that vision is drawn for.
        interval: While the world runs, the costly layers take turns, and each is redrawn once in this many simulated
            seconds. With 0, or if no step has been taken since the last call, all are drawn afresh.
    """

    COLOURINGS: tuple[Colouring, ...] = get_args(Colouring)

    def __init__(
        self,
        source: navai.World | navai.NavMesh,
        *,
        layers: Iterable[str] | None = None,
        selection: navai.Agent | navai.Agents | None = None,
        focus: ArrayLike | None = None,
        colour_by: Colouring = "area",
        stance: navai.Stance = navai.Stance.WALK,
        interval: float = 1 / 30,
    ) -> None:
        as_type("source", source, (navai.World, navai.NavMesh), "a navai.World or a navai.NavMesh")
        self._world = source if isinstance(source, navai.World) else None
        self._mesh = source.mesh if isinstance(source, navai.World) else source
        self.layers = (name for name, layer in LAYERS.items() if layer.default) if layers is None else layers
        self.selection, self.focus, self.colour_by, self.stance = selection, focus, colour_by, stance
        self.interval = interval
        self._drawn_at = math.nan
        self._kept: dict[str, tuple[tuple[Any, ...], Drawing]] = {}
        self._look()

    @property
    def layers(self) -> set[str]:
        """The names of the layers to draw. Change it in place, or assign any iterable."""
        return self._layers

    @layers.setter
    def layers(self, names: Iterable[str]) -> None:
        if isinstance(names, str) or not isinstance(names, Iterable):
            raise navai.ArgumentError(f"layers must be several names, such as ['navmesh'], not {names!r}")
        self._layers = _known(names)

    def draw(self) -> dict[str, Drawing]:
        """A drawing for each layer that is on, in the order to draw them.

        A static layer that has not changed is the very object that it was last time, so a host can keep its copy.
        So are patrol routes, occluders, hazards, and any layer that stays empty.

        Raises:
            ArgumentError: An attribute has been set to something that it cannot be.
        """
        names, context = _known(self._layers), self._look()
        if self._world is not None:
            before, self._drawn_at = self._drawn_at, self._world.time
            if not 0 < self._drawn_at - before < self.interval:
                self._kept = {name: kept for name, kept in self._kept.items() if name not in TURNS}
        return {name: self._layer(name, context) for name in LAYERS if name in names}

    def _layer(self, name: str, context: MeshContext) -> Drawing:
        mesh = self._mesh
        if name == "navmesh":
            islands = mesh.revision if self.colour_by == "island" else None
            return self._keep(name, mesh.vertices, (self.colour_by, islands), lambda: STATIC[name](context))
        if name in STATIC:
            return self._keep(name, None, mesh.revision, lambda: STATIC[name](context))
        if not isinstance(context, DrawContext):
            return NOTHING
        if name == "routes":
            return self._keep(name, context.world.patrols, mesh.revision, lambda: MOVING[name](context))
        if name == "hazards":
            return self._keep(name, None, mesh.revision, lambda: MOVING[name](context))
        if name == "occluders":
            return self._keep(
                name, None, [each.volume for each in context.world.occluders], lambda: MOVING[name](context)
            )
        if name in TURNS and self.interval:
            turn = math.floor(self._drawn_at / self.interval + TURNS[name])
            return self._keep(name, self.selection, (turn, self.stance), lambda: MOVING[name](context))
        return MOVING[name](context) or NOTHING

    def _keep(self, name: str, source: object, version: object, draw: Callable[[], Drawing]) -> Drawing:
        """The last drawing, while `source` is the same object and `version` is equal, or if a new one is alike."""
        (old_source, old_version), old = self._kept.get(name, ((NOTHING, None), NOTHING))
        if old_source is not source or old_version != version:
            new = draw()
            old = old if name not in TURNS and alike(old, new) else new or NOTHING
            self._kept[name] = (source, version), old
        return old

    def _look(self) -> MeshContext:
        """Check the attributes, and gather them."""
        selection = self.selection
        as_choice("colour_by", self.colour_by, self.COLOURINGS)
        as_instance("stance", self.stance, navai.Stance)
        if as_number("interval", self.interval, least=0, most=10):
            as_number("interval", self.interval, least=1e-6)
        if selection is not None and not (
            isinstance(selection, navai.Agent | navai.Agents) and selection.world is self._world
        ):
            raise navai.ArgumentError(f"selection must be agents of the overlay's world, or None, not {selection!r}")
        focus = None if self.focus is None else as_points("focus", self.focus)
        if focus is not None and len(focus) != 1:
            raise navai.ArgumentError(f"focus must be one point, or None, not of shape {np.shape(focus)}")
        if self._world is None:
            return MeshContext(self._mesh, self.colour_by)
        return DrawContext(self._mesh, self.colour_by, self._world, selection, focus, self.stance)

    def __repr__(self) -> str:
        return f"<Overlay: {', '.join(name for name in LAYERS if name in self._layers) or 'no layers'}>"


def _known(names: Iterable[str]) -> set[str]:
    return {as_choice("a layer", name, LAYERS) for name in names}
