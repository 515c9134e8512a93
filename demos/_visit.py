"""Walking into the world that the inspector is showing."""

import copy
from functools import partial
from pathlib import Path

import navai
from navai.demos.kit import Bot, Demo, Game, Match, MovingDoor, Pistol, Prompt, Rifle, Scene, Shotgun, Usable
from navai.demos.kit.player import MOVEMENT_KIT
from navai.demos.kit.view import Screen
from navai.demos.kit.view.hud import CENTRE, GOLD
from navai.demos.kit.view.running import staged
from navai.inspector.render import Window
from navai.scenario import Stage


class Visit(Game):
    """A copy of a world as it is now, with the player in the place of its stand-in. There is nothing to win."""

    def __init__(self, original: Stage, moment: navai.Snapshot, scene: Scene) -> None:
        for name, behaviour in original.behaviours.items():
            scene.stage.add_behaviour(name, behaviour)
        scene.world.restore(moment, behaviours=original.world.behaviours)
        if (stand_in := original.player) is not None:
            scene.take_place_of(scene.world.agent(stand_in.id))
        super().__init__(scene, guns=[Pistol(), Rifle(), Shotgun()], moves=MOVEMENT_KIT)
        self.interaction.things += [Handle(self, door) for door in self.doors.values()]


class Handle(Usable):
    """Opens and shuts a door, unless its rules keep the player out."""

    radius = 0.9

    def __init__(self, game: Game, door: MovingDoor) -> None:
        self._game, self._door, self.position = game, door, door.centre

    def prompt(self) -> Prompt:
        door = self._door.door
        if (door.key or door.opens_for) and not self._game.agent.can_open(door):
            return Prompt("Locked", f"It needs the key {door.key}" if door.key else "", allowed=False)
        return Prompt("Shut" if self._door.wanted else "Open")

    def use(self) -> None:
        self._door.wanted = not self._door.wanted


class VisitScreen(Screen[Visit]):
    """Shows how near the player is to being detected, and the way back."""

    def draw_hud(self) -> None:
        super().draw_hud()
        self.readouts.awareness()
        self.hud.text((self.hud.middle[0], 22), "F1  BACK TO THE INSPECTOR", 14, GOLD, CENTRE)


def visit(stage: Stage, window: Window) -> None:
    """Play until the player leaves. The stage's own world and navmesh are not touched."""
    game = partial(Visit, stage, stage.world.snapshot())
    controls = {"Click": "Fire", "E": "Open a door", "1 2 3": "Change gun"}
    demo = Demo("Your scene", "F1 goes back to the inspector.", Path(), game, Bot, VisitScreen, controls)
    with staged(Match(demo, copy.deepcopy(stage.world.mesh)), window) as show:
        show.play_as_guest()
