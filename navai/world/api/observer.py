"""Watching a world that somebody else steps."""

from typing import Any

from navai._errors import BehaviourError
from navai.world.api.events import Events


class Observer:
    """Told what happens to a world, after `world.add_observer`. Override the methods that you need.

    Observers are for tools, drawing and bridges to other libraries. A snapshot holds only what `save_state` returns,
    and a recording holds nothing of them.
    """

    def stepped(self, events: Events) -> None:
        """Called after each step that advances time, with what that step returns."""

    def save_state(self) -> Any:
        """Called as a snapshot is taken. Return what JSON can hold, to have it saved and hashed with the world."""
        return None

    def load_state(self, state: Any) -> None:
        """Called in a restore, before any `restored`, with what `save_state` returned; None if the snapshot has none.

        States go to observers by the name of their class, and then in the order that they were added.
        """

    def restored(self) -> None:
        """Called when the world has gone to a snapshot's moment."""

    def failed(self, error: BehaviourError) -> bool:
        """Called when a hook has raised during a step. Return True to deal with it, and `step` then does not raise."""
        return False
