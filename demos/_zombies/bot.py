"""An autoplayer that keeps its distance, shoots the nearest, and shops in the lulls."""

import math

import numpy as np

import navai
from navai.demos._zombies.game import Survival
from navai.demos.kit import Bot, Usable
from navai.demos.kit.player import Button
from navai.demos.kit.vectors import UP, Vector

_DECIDE_SECONDS, _SHOP_SECONDS, _PATIENCE = 0.15, 1.0, 8.0
_TOO_CLOSE, _FAR_ENOUGH, _BUSY_WITHIN, _RANGE = 3.5, 5.0, 7.0, 12.0  # Metres.
_WATCHED = 10
_RANKS = {"rifle": 0, "shotgun": 1, "pistol": 2}
_LONGEST_TASK = 45.0
_RESERVE = 600  # Points kept for ammunition.
_ANGLES = np.linspace(0, math.tau, 12, endpoint=False)
_WAYS = np.column_stack([np.cos(_ANGLES), np.zeros(12), np.sin(_ANGLES)])


class Survivor(Bot):
    """Decides a few times a second, and acts on that in every step."""

    def __init__(self, game: Survival) -> None:
        super().__init__(game)
        self._game, self.chart = game, game.mesh  # A door costs points, so it goes by those that are open.
        self.areas = navai.AreaFilter(forbid=sorted({link.area for link in game.mesh.links} - {"ground"}))
        self._target: navai.Agent | None = None
        self._escape: Vector | None = None
        self._task: tuple[Usable, Vector] | None = None
        self._hunted: Vector | None = None
        self._nearest = math.inf
        self._decide_at = self._shop_at = self._seen_at = 0.0

    def think(self) -> None:
        target = self._target
        if self.game.time >= self._decide_at or (target is not None and not (target.exists and target.alive)):
            self._decide()
        if self._escape is not None:
            self.move(self._escape)
        elif self._task and self._nearest > _BUSY_WITHIN:
            self._run_task(*self._task)
        elif self._target is None:
            self._keep_watch()
        if self._target is not None and not (self._task and self._nearest > _BUSY_WITHIN):
            self.shoot_at(self._target)
        self._tend_guns()

    def _run_task(self, thing: Usable, place: Vector) -> None:
        if (prompt := thing.prompt()) and prompt.allowed:
            self.use(thing, place)
        else:
            self._task = None

    def _keep_watch(self) -> None:
        """Wait at the start, facing the way that the nearest will come, and go to meet it if it is slow about it."""
        impatient = self.game.time - self._seen_at > _PATIENCE
        if self._hunted is not None and impatient:
            self.go_to(self._hunted, within=3, pace=0.8)
        elif self.go_to(self.game.placer.start, within=4, pace=0.8) and self._hunted is not None:
            self.look_at(self._hunted + 1.4 * UP)

    def _decide(self) -> None:
        game, zombies = self._game, self._game.zombies
        self._decide_at = game.time + _DECIDE_SECONDS
        distances = zombies.distance_to(game.agent)
        order = np.argsort(distances)[:_WATCHED]
        near, distances = zombies[order], distances[order]
        seen = game.in_the_open(0.2 * near.position + 0.8 * near.eye_position) & (distances < _RANGE)
        # Changing target costs a turn, so the present one counts as nearer than it is.
        keeping = near.id == (self._target.id if self._target is not None and self._target.exists else 0)
        self._target = near[int(np.where(seen, distances - 1.5 * keeping, np.inf).argmin())] if seen.any() else None
        self._nearest = float(distances[seen].min(initial=math.inf))
        self._hunted = near[0].position if len(near) else None
        self._seen_at = game.time if seen.any() or not len(near) else self._seen_at
        pressed = self._nearest < (_TOO_CLOSE if self._escape is None else _FAR_ENOUGH)
        self._escape = self._way_out(near[seen].position) if pressed else None
        if game.time >= self._shop_at:
            self._shop_at, self._task = game.time + _SHOP_SECONDS, self._choose_task()

    def _way_out(self, threats: Vector) -> Vector:
        """The direction that keeps furthest from them, has room, and leads back towards the start."""
        feet = self.game.mesh.nearest(self.player.feet).point
        ends = self.game.mesh.slide_points(feet, feet + 4 * _WAYS, areas=self.areas)
        runs = np.nan_to_num(ends - feet)
        gaps = [np.linalg.norm((feet + part * runs)[:, None] - threats, axis=2).min(axis=1) for part in (0.3, 0.6, 1)]
        steady = 0 if self._escape is None else _WAYS @ self._escape
        room = (runs * _WAYS).sum(axis=1) / 2 - np.linalg.norm(feet + runs - self.game.placer.start, axis=1) / 8
        way: Vector = _WAYS[(1.5 * gaps[0] + gaps[1] + gaps[2] + room + steady).argmax()]
        return way

    def _choose_task(self) -> tuple[Usable, Vector] | None:
        game = self._game
        new = [rack for rack in game.racks if not rack.owned]
        low = [rack for rack in game.racks if (gun := rack.owned) and gun.spare < gun.pocket / 4]
        # A door is worth its price only with enough left over for the gun that may be behind it.
        budget = game.wallet.points - min((rack.price for rack in new), default=_RESERVE)
        tolls = [toll for toll in game.tolls if toll.zones & game.graves.locked and toll.price <= budget]
        boards = [] if len(game.zombies) else list(game.crossings.barricades.values())
        for things in (new, low, tolls, boards):
            if task := self._nearest_of([each for each in things if (offer := each.prompt()) and offer.allowed]):
                return task
        return None

    def _nearest_of(self, things: list[Usable]) -> tuple[Usable, Vector] | None:
        """The one with the shortest walk to a place that it can be used from, and that place."""
        if not things:
            return None
        mesh, ways = self.game.mesh, _WAYS[::3]
        centres = np.repeat([thing.position for thing in things], len(ways), axis=0)
        places = mesh.nearest_points(centres + 1.4 * np.tile(ways, (len(things), 1)) - UP).points
        offsets = centres - places - 1.6 * UP
        reaches = np.linalg.norm(offsets, axis=1)
        blocked = self.game.world.raycasts(centres - offsets, offsets, max_distance=reaches * 0.8, agents=False).hit
        paths = mesh.find_paths(self.player.feet, places, areas=self.areas)
        walks = np.where(paths.complete & ~blocked & (reaches > 0.9) & (reaches < 2), paths.lengths, np.inf)
        best = int(walks.argmin())
        return (things[best // len(ways)], places[best]) if walks[best] < _LONGEST_TASK else None

    def _tend_guns(self) -> None:
        """Hold the best gun. When it runs dry with zombies close, drawing another is quicker than reloading."""
        arsenal = self.game.arsenal
        ranked = sorted((gun for gun in arsenal.guns if gun.loaded or gun.spare), key=lambda gun: _RANKS[gun.name])
        if (held := arsenal.gun) is None or not ranked:
            return
        low = held.loaded < 0.7 * held.magazine
        if self._nearest < _BUSY_WITHIN:
            ready = [gun for gun in ranked[: max(len(ranked) - 1, 1)] if gun.loaded > gun.magazine / 2]
            wanted = ready[0] if ready and not held.loaded else held if held in ranked else ranked[0]
        else:
            wanted = held if arsenal.reloading or (low and held.spare) else ranked[0]
        if wanted is not held:
            self.tap((Button.GUN_1, Button.GUN_2, Button.GUN_3)[arsenal.guns.index(wanted)])
        elif self._target is None and low:
            self.tap(Button.RELOAD)


class Gunner(Survivor):
    """In a horde, every shot hits something."""

    def think(self) -> None:
        super().think()
        if self._target is not None:
            self.hold(Button.FIRE)
