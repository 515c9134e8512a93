"""The rules that every demo shares. Nothing here draws, sounds or reads a device."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

import navai
from navai.demos.kit.arsenal import Arsenal
from navai.demos.kit.cues import Cue
from navai.demos.kit.doors import MovingDoor
from navai.demos.kit.guns import Gun, Wielder
from navai.demos.kit.interaction import Interaction
from navai.demos.kit.markup import number_of, with_role
from navai.demos.kit.player import Controls, Player, PlayerSettings
from navai.demos.kit.scene import Scene
from navai.demos.kit.state import Part, kept
from navai.demos.kit.vectors import UP, Vector, angles_of
from navai.demos.kit.witnesses import Witnesses
from navai.integrations.rapier import Body, Physics

STEP = 1 / 60
FULL_HEALTH = 100.0

Outcome = Literal["running", "won", "lost"]
Rule = Callable[[float], None]


class Game(Part):
    """One playing of a demo. A subclass takes a `Scene`, fills the world, and calls `add_rules`.

    Declare whatever changes with `kept`, here or in another `Part`. The game can then be saved, loaded and rewound.

    It may change the mesh's doors, links and obstacles: a restart puts them back.

    Args:
        settings: How the player moves.
        moves: Classes from the movement kit.

    Attributes:
        agent: The player as the world knows it, with its health. Its team is "player".
        player: The player's body.
        events: What has happened since the rules last began to run.
        cues: What this step has given to see and hear.
        doors: Every door in the level, by name.
        crates: Loose boxes, each with the length of its side.
        ending: A sentence about the outcome.
        may_carry_on: Whether the end screen offers `carry_on`.
        restores: How often it has been rewound or loaded. Its screen and its bot are then made anew.
    """

    outcome = kept[Outcome]("running")
    ending, ended_at, may_carry_on = kept(""), kept(0.0), kept(False)

    def __init__(
        self,
        scene: Scene,
        *,
        guns: Iterable[Gun] = (),
        settings: PlayerSettings | None = None,
        moves: Iterable[Any] = (),
    ) -> None:
        super().__init__(scene.world, "game")
        self.scene, self.placer, self.seed = scene, scene.placer, scene.seed
        self.mesh = mesh = self.world.mesh
        self.agent = scene.spawn_player()
        self.physics = Physics(self.world)
        clips = {node.name for _, node in with_role(mesh.level, "clip")}
        for obstacle in (each for each in mesh.obstacles if each.name in clips):
            self.physics.add_barrier(obstacle.volume)
        yaw = angles_of(self.placer.facing)[0]
        self.player = Player(self.physics, self.placer.start, yaw, settings, tuple(moves), self.agent)
        self.arsenal = Arsenal(Wielder(self.player, self.agent, self.world, self.cue), guns)
        self.interaction = Interaction(self.world, self.player, self.arsenal, self.cue)
        self.doors = {door.name: MovingDoor(self.world, door, self.cue) for door in mesh.doors}
        self.crates = [self._crate(node) for _, node in with_role(mesh.level, "crate")]
        self.witnesses, self.restores = Witnesses(self.agent, scene.behaviours), 0
        self.cues: list[Cue] = []
        self.events = self.world.step(0)
        self._early_rules: list[Rule] = []
        self.add_rules(self._follow_world)

    @property
    def random(self) -> np.random.Generator:
        """The world's chance, which is rewound with it. Rules must use no other."""
        return self.world.random

    @property
    def time(self) -> float:
        """Seconds played."""
        return self.world.time

    def step(self, controls: Controls) -> None:
        """Play `STEP` seconds. The world goes on after the end, behind the end screen, but the player does not."""
        self.cues = []
        self._move_player(controls if self.outcome == "running" and self.agent.alive else Controls())
        for rule in self._early_rules:
            rule(STEP)
        self.arsenal.update(STEP)
        self.interaction.update(STEP)
        for door in self.doors.values():
            door.update(STEP)
        self.world.step(STEP)

    def add_rules(self, *rules: Rule, early: bool = False) -> None:
        """Have functions of the step's length called in order, as the world's systems, once its agents have acted.

        Args:
            early: Call them just after the player has moved instead: before guns, doors and agents.
        """
        if early:
            self._early_rules += rules
        else:
            for rule in rules:
                self.world.add_system(_as_system(rule))

    def load_state(self, state: Any) -> None:
        """What the last step gave to see and hear is forgotten."""
        super().load_state(state)
        self.cues, self.events, self.restores = [], self.world.events, self.restores + 1

    def cue(
        self, kind: str, at: Vector | None = None, towards: Vector | None = None, *, text: str = "", value: float = 0
    ) -> None:
        """Give something to see or hear."""
        at, towards = (None if each is None else np.asarray(each, float) for each in (at, towards))
        self.cues.append(Cue(kind, at, towards, text, value))

    def every(self, steps: int, offset: int = 0) -> bool:
        """True in one step of so many. Different offsets keep occasional work from falling in the same step."""
        return round(self.time / STEP) % steps == offset

    def in_the_open(self, points: Vector) -> NDArray[np.bool_]:
        """Whether no scenery lies between the player's eye and each point, of shape (n, 3)."""
        offsets = points - self.player.eye
        reaches = np.linalg.norm(offsets, axis=1)
        return ~self.world.raycasts(self.player.eye, offsets, max_distance=reaches, agents=False).hit

    def finish(self, outcome: Literal["won", "lost"], ending: str) -> None:
        """End the game, unless it has ended."""
        if outcome not in ("won", "lost"):
            raise navai.ArgumentError(f"a game is 'won' or 'lost', not {outcome!r}")
        if self.outcome == "running":
            self.outcome, self.ending, self.ended_at = outcome, ending, self.time
            self.cue("win" if outcome == "won" else "lose")

    def carry_on(self) -> None:
        """Play on after the end."""
        self.outcome, self.ending, self.may_carry_on = "running", "", False

    def on_edit(self) -> None:
        """Called when the inspector may have spawned agents, or despawned some of those. It leaves the game's own."""

    def on_death(self) -> None:
        """Called when the player dies. Override it to respawn instead."""
        self.finish("lost", "You died.")

    def figures(self) -> Mapping[str, Any]:
        """What `--json` and the end screen report, by names in snake case. Add your own to these."""
        return {"shots": self.arsenal.shots, "health": round(self.agent.health)}

    def _crate(self, node: navai.Node) -> tuple[Body, float]:
        side = number_of(node, "size", 0.6)
        return self.physics.add_box(node.position + side / 2 * UP, (side, side, side)), side

    def _move_player(self, controls: Controls) -> None:
        for event in self.player.step(controls, STEP):
            self.cue(event.value)
        if self.player.fell:
            self.player.teleport(self.placer.start)
            self.agent.take_damage(FULL_HEALTH / 4)

    def _follow_world(self, dt: float) -> None:
        self.events = self.world.events
        self.physics.step(dt)
        self.witnesses.note(self.happened(navai.EventKind.DETECTED, navai.EventKind.DAMAGED, navai.EventKind.DIED))
        for event in self.happened(navai.EventKind.DAMAGED, navai.EventKind.DIED):
            if event.agent != self.agent:
                continue
            if event.kind == navai.EventKind.DIED:
                self.on_death()
            else:
                source = event.other.position if event.other is not None and event.other.exists else None
                self.cue("hurt", towards=source, value=event.value)

    def happened(self, *kinds: navai.EventKind) -> Iterable[navai.Event]:
        """This step's events of some kinds."""
        return self.events.of(*kinds) if len(self.events) and set(kinds) & set(self.events.kinds.tolist()) else ()


def _as_system(rule: Rule) -> Callable[[navai.World, float], None]:
    def system(world: navai.World, dt: float) -> None:
        rule(dt)

    system.__qualname__ = getattr(rule, "__qualname__", type(rule).__name__)  # An error in it gives this name.
    return system
