"""Opening a demo's level, and playing it with nothing drawn."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import navai
from navai.demos.kit.bot import Bot
from navai.demos.kit.demo import Demo
from navai.demos.kit.game import STEP, Game
from navai.demos.kit.player import Controls
from navai.demos.kit.saves import Save
from navai.demos.kit.scene import Scene
from navai.scenario import Scenario

_BAKED_SUFFIXES = (".nav", ".bin")


def open_level(
    demo: Demo,
    level: str | os.PathLike[str] | None = None,
    loading: Mapping[str, Any] | None = None,
    baking: Mapping[str, Any] | None = None,
) -> navai.NavMesh:
    """Load and bake a demo's own level, or another."""
    path, options = Path(level or demo.level), {**({} if level else demo.baking), **(baking or {})}
    if path.suffix.lower() in _BAKED_SUFFIXES and (loading or baking):
        raise navai.ArgumentError(f"{path} is baked already, so no loading or baking option can apply")
    how = {name: options.pop(name, None) for name in ("threads", "progress", "executor")}
    return Scenario(level=path).changed({"loading": dict(loading or {}), "bake": options or None}).open_mesh(**how)


class Match:
    """A demo on a navmesh, which can be played again and again.

    Attributes:
        game: The present playing.
        bot: Its autoplayer, or None.
    """

    bot: Bot | None
    _bot_made_at: int

    def __init__(self, demo: Demo, mesh: navai.NavMesh, seed: int = 0, *, autoplay: bool = False) -> None:
        self.demo, self.mesh, self._autoplay = demo, mesh, autoplay
        self._untouched = navai.World(mesh).snapshot()
        self._begin(seed)

    def restart(self, seed: int) -> None:
        """Put the navmesh's doors, links and obstacles back, and begin again."""
        navai.World(self.mesh).restore(self._untouched)
        self._begin(seed)

    def step(self, controls: Controls | None = None) -> None:
        """Play one step: the bot's move if there is a bot, or else these controls, or none."""
        if self.bot and self._bot_made_at != self.game.restores:  # Its plans were for another moment.
            self.bot, self._bot_made_at = self.demo.bot(self.game), self.game.restores
        self.game.step(self.bot.controls() if self.bot and self.game.outcome == "running" else controls or Controls())

    def save(self, path: str | Path) -> None:
        """Write the game as it stands to a file, atomically."""
        Save(self.game.seed, self.game.world.snapshot()).write(Path(path), self.demo.title, self.game)

    def load(self, path: str | Path) -> navai.Adaptations:
        """Play on from a file. Returns what had to be adapted, if behaviours have been edited since.

        Raises:
            FileError: It is missing or damaged, or is of another game or level. Nothing has then changed.
        """
        save = Save.read(Path(path), self.demo.title, self.game)
        if save.seed != self.game.seed:
            self.restart(save.seed)
        return self.game.world.restore(save.snapshot, behaviours=self.game.scene.behaviours.values(), adapt=True)

    def run(self, seconds: float, after_step: Callable[[], None] = lambda: None) -> Game:
        """Play until the game ends, or its clock reaches `seconds`."""
        while self.game.outcome == "running" and self.game.time < seconds - STEP / 2:
            self.step()
            after_step()
        return self.game

    def report(self) -> dict[str, Any]:
        """How the game stands."""
        game = self.game
        seconds = game.time if game.outcome == "running" else game.ended_at
        basics = {"outcome": game.outcome, "ending": game.ending, "seconds": round(seconds, 2), "seed": game.seed}
        return basics | dict(game.figures())

    def _begin(self, seed: int) -> None:
        self.game = self.demo.game(Scene(self.mesh, seed))
        self.bot = self.demo.bot(self.game) if self._autoplay else None
        self._bot_made_at = self.game.restores
