"""Casing the place as a visitor, and masking up."""

from navai.demos._stealth.hands import Hands, Moving
from navai.demos._stealth.layout import HeistLayout
from navai.demos._stealth.sides import TRESPASSERS, VISITORS
from navai.demos.kit import Game, Part, Prompt, kept
from navai.demos.kit.arsenal import DRAW_SECONDS
from navai.demos.kit.player import Button

MASK_SECONDS = 0.8

_STEPS_A_CHECK = 6


class Mask(Part):
    """Without it the thief passes for a visitor, except in private rooms, but can do little. It never comes off.

    Attributes:
        on: Whether it is.
        progress: Of putting it on, from 0 to 1. The fire button is held for that.
        trespass: The name of the private room that the unmasked thief is in; empty anywhere else.
    """

    on = kept(False)
    progress = kept(0.0)
    trespass = kept("")
    _trigger_free = kept(False)  # The press that puts the mask on must not fire.

    def __init__(self, game: Game, layout: HeistLayout, hands: Hands) -> None:
        super().__init__(game.world, "mask")
        self._game, self._layout, self._hands = game, layout, hands
        game.agent.apparent_team, game.arsenal.lowered = VISITORS, True

    def needed_for(self, prompt: Prompt) -> Prompt:
        """A prompt, which is refused unless the mask is on."""
        return prompt if self.on else Prompt(prompt.text, "Mask up first", allowed=False)

    def put_on(self) -> None:
        """At once."""
        if not self.on:
            self.on, self.progress, self.trespass, self._game.agent.apparent_team = True, 1.0, "", None
            self._game.cue("mask")

    def update(self, dt: float) -> None:
        """One step."""
        game, pulling = self._game, Button.FIRE in self._game.player.held
        if not self.on:
            self.progress = self.progress + dt / MASK_SECONDS if pulling else 0.0
            if self.progress >= 1:
                self.put_on()
            elif game.every(_STEPS_A_CHECK, 1):
                self._blend_in()
            return
        if not (pulling or self._trigger_free):
            self._trigger_free = True
        lowered = self._hands.load is not None or not self._trigger_free
        if game.arsenal.lowered and not lowered:
            game.arsenal.drawing = DRAW_SECONDS
        game.arsenal.lowered = lowered

    def _blend_in(self) -> None:
        """Guards mind a trespasser, or a pickpocket. Visitors do not."""
        game, before = self._game, self.trespass
        self.trespass = next((room.name for room in self._layout.private if room.volume.contains(game.player.eye)), "")
        if self.trespass and not before:
            game.cue("trespass", text=self.trespass)
        picking = (
            isinstance(target := game.interaction.target, Moving) and target.furtive and game.interaction.progress > 0
        )
        if game.agent.apparent_team != (team := TRESPASSERS if self.trespass or picking else VISITORS):
            game.agent.apparent_team = team
