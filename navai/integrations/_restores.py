"""Hearing of a world's restores, for as long as the listener is in use."""

import weakref
from collections.abc import Callable

import navai


def call_after_restores(world: navai.World, method: Callable[[], None]) -> None:
    """Call a bound method after each restore. The world does not keep its object alive."""
    world.add_observer(_RestoreObserver(world, method))


class _RestoreObserver(navai.Observer):
    def __init__(self, world: navai.World, method: Callable[[], None]) -> None:
        self._method = weakref.WeakMethod(method, lambda _: world.remove_observer(self))

    def restored(self) -> None:
        if method := self._method():
            method()
