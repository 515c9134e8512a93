"""Six Shooters at a time, each wave tougher than the last."""

import itertools

import navai
from navai.behaviours import Shooter
from navai.demos._arena.posts import Posts
from navai.demos.kit import Game, Part, kept
from navai.demos.kit.vectors import UP, flat

SHOOTERS, LAST_WAVE, REST_SECONDS = 6, 3, 10.0
_HEALTH = 150  # Six rounds from the rifle, or three to the head.
_TOUGHER, _QUICKER, _BOLDER = 25, 0.15, 0.2  # What each wave adds to health, to shots a second and to flanking.
_TOUGHEST, _QUICKEST = 500, 3
_SQUADS = 3


class Waves(Part):
    """The first begins at once. If the scene has Shooters of its own, they are that wave.

    Attributes:
        number: The present wave, or the one just cleared.
        next_at: When the next begins, or None during one.
    """

    number, cleared, kills = kept(0), kept(0), kept(0)
    next_at = kept[float | None](0.0)
    _ids = kept(list[int]())

    def __init__(self, game: Game, posts: Posts) -> None:
        super().__init__(game.world, "waves")
        self._game, self._posts = game, posts
        first = Shooter()
        first.settings.agent.health = _HEALTH
        first = game.scene.cast("Shooter", first)
        self._settings = first.settings
        # Each instance of a behaviour thinks on a step of its own, which spreads the planning over several frames.
        self._squads = [first]
        self._squads += [game.scene.cast(f"Shooter{n + 1}", Shooter(self._settings)) for n in range(1, _SQUADS)]

    @property
    def shooters(self) -> navai.Agents:
        """Those that are alive. The inspector may have despawned some."""
        return (wave := self._wave)[wave.alive]

    @property
    def _wave(self) -> navai.Agents:
        agents = self.world.agents
        wave: navai.Agents = agents[(agents.id[:, None] == self._ids).any(axis=1)]
        return wave

    def update(self, dt: float) -> None:
        """One step."""
        game = self._game
        self.kills += sum(event.agent != game.agent for event in game.happened(navai.EventKind.DIED))
        if game.outcome != "running":
            return
        if self.next_at is None and not len(self.shooters):
            self._clear()
        elif self.next_at is not None and game.time >= self.next_at:
            self._begin()

    def _clear(self) -> None:
        game = self._game
        self.cleared, self.next_at = self.number, game.time + REST_SECONDS
        if self.number == LAST_WAVE:
            game.finish("won", f"You cleared all {LAST_WAVE} waves.")
            game.may_carry_on = True
        else:
            game.cue("win")

    def _begin(self) -> None:
        game = self._game
        self.number, self.next_at = self.number + 1, None
        self._wave.despawn()
        if self.number > 1:
            self._toughen()
        placed = game.scene.placed
        self._ids = placed[placed.has_behaviour(Shooter)].id.tolist() if self.number == 1 else []
        for place, squad in zip([] if self._ids else self._posts.choose(SHOOTERS), itertools.cycle(self._squads)):
            towards = flat(game.player.feet - place)
            shooter = game.world.spawn(place, squad, facing=towards if towards.any() else game.placer.facing)
            self._ids.append(shooter.id)
            game.cue("arrival", place + UP)
        game.arsenal.resupply()
        game.cue("round_start")
        detail = "Hunt down the Shooters" if self.number == 1 else "Tougher, and quicker on the trigger"
        game.cue("banner", text=f"WAVE {self.number}\n{detail}")

    def _toughen(self) -> None:
        settings = self._settings
        settings.agent.health = min(settings.agent.health + _TOUGHER, _TOUGHEST)
        settings.weapon.rate = min(settings.weapon.rate + _QUICKER, _QUICKEST)
        settings.flank_chance = min(settings.flank_chance + _BOLDER, 1)
