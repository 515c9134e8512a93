"""Opening a demo's level, and playing it with nothing drawn."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import navai
from navai.demos.kit.bot import Bot
from navai.demos.kit.demo import LEVELS, Demo
from navai.demos.kit.game import STEP, Game
from navai.demos.kit.player import Controls
from navai.demos.kit.saves import Save
from navai.demos.kit.scene import Scene
from navai.demos.kit.tuning import FilePath, Values, files_in, read_tuning
from navai.files import merged, tuning_stem
from navai.scenario import Scenario, load_scenario

_BAKED_SUFFIXES = (".nav", ".bin")


def read_level(
    demo: Demo,
    level: FilePath | None = None,
    loading: Mapping[str, Any] | None = None,
    baking: Mapping[str, Any] | None = None,
) -> tuple[Scenario, navai.NavMesh]:
    """The scenario and the navmesh of a demo's own level, or of another level or scenario."""
    path, loading, options = Path(level or demo.level), dict(loading or {}), dict(baking or {})
    if path.suffix.lower() in _BAKED_SUFFIXES and (loading or baking):
        raise navai.ArgumentError(f"{path} is baked already, so no loading or baking option can apply")
    how = {name: options.pop(name, None) for name in ("threads", "progress", "executor")}
    if path.suffix.lower() == ".toml":
        scenario = load_scenario(path, allow_outside=loading.pop("allow_outside", False))
        scenario.check()
    else:
        scenario, options = Scenario(level=path), {**({} if level else demo.baking), **options}
    changes = {f"loading.{name}": value for name, value in loading.items()}
    scenario = scenario.changed(changes | {f"bake.{name}": value for name, value in options.items()})
    return scenario, scenario.open_mesh(**how)


class Match:
    """A game on a navmesh, which can be played again and again, with or without a window.

    Args:
        mesh: By default, that of the demo's own level.
        scenario: What is placed on it. Its seed is added to `seed`.
        tuning: Files of tuning, or folders of them. Later ones win.

    Attributes:
        game: The present playing.
        bot: Its autoplayer, or None.
        tuning_files: The file that each behaviour's settings came from, for those that have one to themselves.

    Raises:
        FileError: A name or a value in the tuning is wrong.
    """

    bot: Bot | None
    _bot_made_at: int

    def __init__(
        self,
        demo: Demo,
        mesh: navai.NavMesh | None = None,
        seed: int = 0,
        *,
        autoplay: bool = False,
        scenario: Scenario | None = None,
        tuning: Iterable[FilePath] = (),
    ) -> None:
        if mesh is None:
            scenario, mesh = (scenario, scenario.open_mesh()) if scenario else read_level(demo)
        self.demo, self.mesh, self._autoplay, self._scenario = demo, mesh, autoplay, scenario
        self._untouched = navai.World(mesh).snapshot()
        self._tuning: dict[str, Values] = {}
        self.tuning_files: dict[str, Path] = {}
        self._begin(seed)
        if (files := list(tuning)) or demo.tuning:
            self._tune(files)  # Only a game that has been made can tell what its behaviours are.
            self.restart(seed)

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

    def run(self, seconds: float, after_step: Callable[[], None] | None = None) -> Game:
        """Play until the game ends, or its clock reaches `seconds`."""
        while self.game.outcome == "running" and self.game.time < seconds - STEP / 2:
            self.step()
            if after_step:
                after_step()
        return self.game

    def report(self) -> dict[str, Any]:
        """How the game stands."""
        game = self.game
        seconds = game.time if game.outcome == "running" else game.ended_at
        basics = {"outcome": game.outcome, "ending": game.ending, "seconds": round(seconds, 2), "seed": game.seed}
        return basics | dict(game.figures())

    def new_tuning_files(self) -> dict[str, Path]:
        """Where the next run would find the tuning of each behaviour that has no file to itself yet."""
        if not (self.demo.tuning and (folder := Path(self.demo.tuning).absolute()).is_dir()):
            return {}
        taken = {*self.tuning_files, *(self._scenario.behaviours if self._scenario else ())}
        return {
            name: folder / f"{tuning_stem(name)}.toml" for name in sorted({"", *self.game.scene.cast_names} - taken)
        }

    def new_scene_file(self) -> Path | None:
        """Where a first scene on a game's own level belongs: beside that, so that it is packed with the game."""
        level = Path(self.demo.level).resolve()
        is_own = level in (file.resolve() for file in self.mesh.files) and level.parent != LEVELS.resolve()
        return level.with_name("scene.toml") if is_own and self.game.scene.stage.file is None else None

    def _begin(self, seed: int) -> None:
        self.game = self.demo.game(Scene(self.mesh, seed, self._scenario, self._tuning))
        self.game.scene.begin()
        self.bot = self.demo.bot(self.game) if self._autoplay else None
        self._bot_made_at = self.game.restores

    def _tune(self, files: list[FilePath]) -> None:
        """A scenario's settings win over the demo's own tuning, and the files that were asked for win over both."""
        settings, in_scenario = self.game.scene.settings, self._scenario.behaviours if self._scenario else {}
        own = list(read_tuning(files_in(Path(self.demo.tuning)) if self.demo.tuning else [], settings))
        for name in sorted(
            {each.name for each in own if each.name in in_scenario and each.changes(settings[each.name])}
        ):
            advice = f"to use {self.demo.tuning}, delete that table, or pass it as --tuning"
            words = f"the game's own tuning of {name} is not used, since the scene has [behaviours.{name}]; {advice}"
            warnings.warn(words, navai.NavaiWarning, stacklevel=3)
        for each in (*(each for each in own if each.name not in in_scenario), *read_tuning(files, settings)):
            self._tuning[each.name] = merged(self._tuning.get(each.name, {}), each.values)
            self.tuning_files.pop(each.name, None)
            self.tuning_files |= {each.name: each.file} if each.file else {}
