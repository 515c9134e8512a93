"""What a world's agents know and intend, as things to draw."""

import math
import reprlib
from collections.abc import Callable, Iterable
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike

import navai
from navai.debug._arguments import as_points
from navai.debug._drawing import NOTHING, Drawing, alike
from navai.debug._layers import LAYERS, MOVING, STATIC, TURNS
from navai.debug._moment import Colouring, Ground, Moment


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
        if not isinstance(source, navai.World | navai.NavMesh):
            raise navai.ArgumentError(f"source must be a navai.World or a navai.NavMesh, not {reprlib.repr(source)}")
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
        So are patrol routes, occluders, and any layer that stays empty.

        Raises:
            ArgumentError: An attribute has been set to something that it cannot be.
        """
        names, subject = _known(self._layers), self._look()
        if self._world is not None:
            before, self._drawn_at = self._drawn_at, self._world.time
            if not 0 < self._drawn_at - before < self.interval:
                self._kept = {name: kept for name, kept in self._kept.items() if name not in TURNS}
        return {name: self._layer(name, subject) for name in LAYERS if name in names}

    def _layer(self, name: str, subject: Ground) -> Drawing:
        mesh = self._mesh
        if name == "navmesh":
            islands = mesh.revision if self.colour_by == "island" else None
            return self._keep(name, mesh.vertices, (self.colour_by, islands), lambda: STATIC[name](subject))
        if name in STATIC:
            return self._keep(name, None, mesh.revision, lambda: STATIC[name](subject))
        if not isinstance(subject, Moment):
            return NOTHING
        if name == "routes":
            return self._keep(name, subject.world.patrols, mesh.revision, lambda: MOVING[name](subject))
        if name == "occluders":
            return self._keep(
                name, None, [each.volume for each in subject.world.occluders], lambda: MOVING[name](subject)
            )
        if name in TURNS and self.interval:
            turn = math.floor(self._drawn_at / self.interval + TURNS[name])
            return self._keep(name, self.selection, (turn, self.stance), lambda: MOVING[name](subject))
        return MOVING[name](subject) or NOTHING

    def _keep(self, name: str, source: object, version: object, draw: Callable[[], Drawing]) -> Drawing:
        """The last drawing, while `source` is the same object and `version` is equal, or if a new one is alike."""
        (old_source, old_version), old = self._kept.get(name, ((NOTHING, None), NOTHING))
        if old_source is not source or old_version != version:
            new = draw()
            old = old if name not in TURNS and alike(old, new) else new or NOTHING
            self._kept[name] = (source, version), old
        return old

    def _look(self) -> Ground:
        """Check the attributes, and gather them."""
        selection = self.selection
        if self.colour_by not in self.COLOURINGS:
            raise navai.ArgumentError(f"colour_by must be one of {', '.join(self.COLOURINGS)}, not {self.colour_by!r}")
        if not isinstance(self.stance, navai.Stance):
            raise navai.ArgumentError(f"stance must be a navai.Stance, not {self.stance!r}")
        if not isinstance(self.interval, int | float) or not (self.interval == 0 or 1e-6 <= self.interval <= 10):
            raise navai.ArgumentError(f"interval must be a number of seconds from 0 to 10, not {self.interval!r}")
        if selection is not None and not (
            isinstance(selection, navai.Agent | navai.Agents) and selection.world is self._world
        ):
            raise navai.ArgumentError(f"selection must be agents of the overlay's world, or None, not {selection!r}")
        focus = None if self.focus is None else as_points("focus", self.focus)
        if focus is not None and len(focus) != 1:
            raise navai.ArgumentError(f"focus must be one point, or None, not of shape {np.shape(focus)}")
        if self._world is None:
            return Ground(self._mesh, self.colour_by)
        return Moment(self._mesh, self.colour_by, self._world, selection, focus, self.stance)

    def __repr__(self) -> str:
        return f"<Overlay: {', '.join(name for name in LAYERS if name in self._layers) or 'no layers'}>"


def _known(names: Iterable[str]) -> set[str]:
    listed = list(names)
    for name in listed:
        if not isinstance(name, str) or name not in LAYERS:
            raise navai.ArgumentError(f"there is no layer {name!r}; the layers are {', '.join(LAYERS)}")
    return set(listed)
