"""Saving an object's state with the world, without keeping the object alive."""

import weakref
from collections.abc import Callable
from typing import Any

import navai


class _StateObserver(navai.Observer):
    """Calls two bound methods of one object for as long as that is in use."""

    def __init__(self, world: navai.World, save: Callable[[], Any], load: Callable[[Any], None]) -> None:
        self._save, self._load = (
            weakref.WeakMethod(save, lambda _: world.remove_observer(self)),
            weakref.WeakMethod(load),
        )
        world.add_observer(self)

    def save_state(self) -> Any:
        return save() if (save := self._save()) else None

    def load_state(self, state: Any) -> None:
        if load := self._load():
            load(state)


class RapierPhysics(_StateObserver):
    """A `Physics`. The class's name is its key in a snapshot."""


class RapierCharacter(_StateObserver):
    """A `Character`."""
