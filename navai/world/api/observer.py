"""Watching a world that somebody else steps."""

from navai._errors import BehaviourError
from navai.world.api.events import Events


class Observer:
    """Told what happens to a world, after `world.add_observer`. Override the methods that you need.

    Observers are for tools and drawing. They are not saved in snapshots or recordings.
    """

    def stepped(self, events: Events) -> None:
        """Called after each step that advances time, with what that step returns."""

    def restored(self) -> None:
        """Called when the world has gone to a snapshot's moment."""

    def failed(self, error: BehaviourError) -> bool:
        """Called when a hook has raised during a step. Return True to deal with it, and `step` then does not raise."""
        return False
