"""How the game is won and lost. What changes is `kept`, so that it is saved and rewound with the world."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

import navai
from navai.behaviours import Guard
from navai.demos.kit import Game, MovingDoor, Pistol, PlayerSettings, Prompt, Scene, Usable, kept, with_role

from .behaviours import Sentry

GUARDS, PAINTINGS, EXIT_RADIUS = 4, 4, 2.5


class Burglary(Game):
    """Take every painting, and get back to the start."""

    taken = kept[list[int]]([])
    times_seen = kept(0)

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, guns=[Pistol()], settings=PlayerSettings(walk_speed=3.2, sprint_speed=5.5))
        sentry = scene.cast("Sentry", Sentry())
        if not scene.placed.has_behaviour(Guard).any():
            for post in self.placer.posts(GUARDS):
                guard = self.world.spawn(post.position, sentry, team="guards", facing=post.facing)
                if post.route:
                    guard.patrol(post.route)
        marks: list[tuple[NDArray[np.float64], int | None]]
        marks = [(node.position, index) for index, node in with_role(self.mesh.level, "loot")]
        places = marks[:PAINTINGS] or [(point + np.array([0, 1, 0]), None) for point in self.placer.spawns(PAINTINGS)]
        self.paintings = [Painting(self, number, *place) for number, place in enumerate(places)]
        self.interaction.things += [*self.paintings, *map(Handle, self.doors.values())]
        self.add_rules(self.count_sightings, self.get_away)

    @property
    def left(self) -> "list[Painting]":
        """The paintings that are still to be taken."""
        return [painting for painting in self.paintings if painting.number not in self.taken]

    def count_sightings(self, dt: float) -> None:
        """A rule, called in every step."""
        for _ in self.happened(navai.EventKind.DETECTED):
            self.times_seen += 1
            self.cue("detection")

    def get_away(self, dt: float) -> None:
        """Another."""
        if not self.left and math.dist(self.player.feet, self.placer.start) < EXIT_RADIUS:
            self.finish("won", "You got away." if self.times_seen else "Nobody saw a thing.")

    def figures(self) -> Mapping[str, Any]:
        return {"paintings": len(self.taken), "times_seen": self.times_seen, **super().figures()}


class Painting(Usable):
    """Hold E to take it."""

    hold, radius = 1.5, 0.9

    def __init__(self, game: Burglary, number: int, position: NDArray[np.float64], node: int | None) -> None:
        self.game, self.number, self.position, self.node = game, number, position, node

    def prompt(self) -> Prompt | None:
        return None if self.number in self.game.taken else Prompt("Take the painting")

    def use(self) -> None:
        self.game.taken.append(self.number)
        self.game.world.make_noise(self.position, 5, source=self.game.agent)
        self.game.cue("purchase")


class Handle(Usable):
    """Press E to open a door."""

    radius = 0.9

    def __init__(self, door: MovingDoor) -> None:
        self.door, self.position = door, door.centre

    def prompt(self) -> Prompt | None:
        return None if self.door.wanted else Prompt("Open the door")

    def use(self) -> None:
        self.door.wanted = True
