"""Agents as the renderer's characters."""

from collections.abc import Callable, Mapping
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

import navai
from navai._arguments import as_choice, as_instance, as_number
from navai.behaviours import Fighter, Guard, Zombie
from navai.inspector._kinds import CROWD, CROWD_INTERVAL, Rgb, Sorting, colour_of, sort_agents
from navai.inspector.render import Animator, Character, Gesture, Look, Renderer

Rows = dict[str, NDArray[Any]]

_LOOKS: dict[type[navai.AgentBehaviour], Look] = {Guard: Look.GUARD, Fighter: Look.GUARD, Zombie: Look.ZOMBIE}
_FLASH_SECONDS, _CROUCH_SECONDS, _GESTURE_SECONDS = 0.2, 0.15, 0.4
_APPEARANCE_SECONDS = 0.06
_LONG_AGO = 10.0
_DEAD_SHADE = 0.45
_SLACK = 1.0  # Metres. An agent that moves further than this beyond its speed in one step has been teleported.
_ONES = np.ones(3)
# For each row of times, which kinds of event set it.
_REACTIONS = {
    "attacked_at": np.isin(list(navai.EventKind), (navai.EventKind.FIRED, navai.EventKind.SWUNG)),
    "hurt_at": np.equal(list(navai.EventKind), navai.EventKind.DAMAGED),
}


class Figures(navai.Observer):
    """Draws a world's agents standing, walking, running, attacking, flinching and falling. It follows steps by itself.

    Args:
        colour_by: "state", "team" or "behaviour"; or a function that gives `Agents` their colours, shape (n, 3).
            It can be changed at any time.
        colours: Red, green and blue from 0 to 1, for any names of states, teams or behaviours' classes.
        looks: A built-in `Look` or a `Character`, for any classes of behaviour or names of teams. Of two that fit an
            agent, the later wins. The stock behaviours have their looks.
        character: One to draw in place of the built-in figures.
        gesture_by: A function that gives `Agents` a `Gesture` each, which they ease into and out of.

    Attributes:
        legend: The name, colour and head count of each kind of living agent last drawn.
    """

    _ids: NDArray[np.int32]
    _animators: list[Animator]
    _time: float
    _step_length: float
    _appearance_at: float
    _drawn_at: float | None

    def __init__(
        self,
        world: navai.World,
        *,
        colour_by: Sorting | Callable[[navai.Agents], ArrayLike] = "state",
        colours: Mapping[str, Rgb] | None = None,
        looks: Mapping[Any, Look | Character] | None = None,
        character: Character | None = None,
        gesture_by: Callable[[navai.Agents], ArrayLike] | None = None,
    ) -> None:
        as_instance("world", world, navai.World)
        self._world, self._colours, self._looks = world, dict(colours or {}), _as_looks(looks or {})
        self.colour_by, self._gesture_by = colour_by, gesture_by
        self._figures = [
            character,
            *dict.fromkeys(look for look in self._looks.values() if isinstance(look, Character)),
        ]
        self.legend: list[tuple[str, Rgb, int]] = []
        self.restored()
        world.add_observer(self)

    def submit(self, renderer: Renderer, *, blend: float = 1.0, hide: navai.Agent | navai.Agents | None = None) -> None:
        """Add the characters to this frame. Their ids for picking are the agents'.

        Args:
            blend: How far to draw them from the step before last to the last, from 0 to 1.
            hide: An agent or a group to leave out, such as the one whose eyes the camera is in.
        """
        back = 1 - as_number("blend", blend, least=0, most=1)
        agents, time = self._world.agents, self._world.time
        rows, ids, alive = self._rows_for(agents), self._ids, np.asarray(agents.alive)
        if not back:  # The world may have been edited since its step, as it often is while paused.
            _read_places(rows, agents)
        now = time - back * self._step_length
        # After a jump in time, those who are dead have long been down.
        dt = _LONG_AGO if self._drawn_at is None else max(now - self._drawn_at, 0.0)
        interval = CROWD_INTERVAL if len(ids) > CROWD else _APPEARANCE_SECONDS if dt else 0
        if not (dt or back) or abs(time - self._appearance_at) >= interval:
            self._update_appearance(rows, agents, alive)
        self._drawn_at, speed = now, np.sqrt(_squared(agents.velocity))
        attacked = rows["attacked_at"] > time - _FLASH_SECONDS
        rows["attacked_at"][attacked] = -np.inf
        if (rows["crouch"] != rows["crouching"]).any():
            limit = dt / _CROUCH_SECONDS if dt else 1.0
            rows["crouch"][:] = np.clip(rows["crouching"], rows["crouch"] - limit, rows["crouch"] + limit)
        values = {name: rows[name] for name in ("look", "height", "colour", "crouch")}
        values |= {"speed": speed, "ids": ids}
        if self._gesture_by is not None:
            values |= _eased_gestures(rows, dt / _GESTURE_SECONDS if dt or back else 1.0)
        values["flash"] = np.maximum((rows["hurt_at"] - (time - _FLASH_SECONDS)) / _FLASH_SECONDS, 0)
        values["positions"], values["facings"] = _between_steps(rows, back, speed, self._step_length)
        shown = self._shown(hide)
        for place, (figure, animator) in enumerate(zip(self._figures, self._animators, strict=True)):
            members = slice(None) if len(self._figures) == 1 else np.flatnonzero(rows["figure"] == place)
            own = {name: array[members] for name, array in values.items()}
            own["action"], own["phase"] = animator.update(
                rows["number"][members],
                own["speed"],
                dt,
                attacked=attacked[members],
                fallen=~alive[members],
                height=own["height"],
            )
            own["stride"] = animator.stride
            if shown is not None:
                (places,) = shown[members].nonzero()
                own = {name: array.take(places, axis=0) for name, array in own.items()}
            renderer.add_characters(character=figure, **own)

    def attack(self, agents: navai.Agent | navai.Agents) -> None:
        """Start the attack animation, for a blow that is no event of the world's, such as one at a door."""
        rows = self._rows_for(self._world.agents)
        rows["attacked_at"][np.isin(self._ids, agents.id)] = self._world.time

    def close(self) -> None:
        """Stop following the world."""
        self._world.remove_observer(self)

    def stepped(self, events: navai.Events) -> None:
        agents, time = self._world.agents, self._world.time
        rows = self._rows_for(agents)
        self._step_length, self._time = time - self._time, time
        rows["last position"], rows["last facing"] = rows["position"], rows["facing"]
        _read_places(rows, agents)
        if len(events) and (kinds := events.kinds).max() >= navai.EventKind.FIRED.value:
            places = self._places(events.agents)
            for name, wanted in _REACTIONS.items():
                rows[name][places[wanted.take(kinds) & (places >= 0)]] = time

    def restored(self) -> None:
        self._time, self._step_length, self._appearance_at = self._world.time, 0.0, -np.inf
        self._drawn_at = None
        self._animators = [Animator(figure) for figure in self._figures]
        self._ids, self._rows = np.zeros(0, np.int32), _new_rows(0)
        self._by_id = self._ids.argsort()
        self._agents: navai.Agents | None = None
        self._hiding: tuple[object, object, NDArray[np.bool_] | None] = None, None, None

    def _shown(self, hide: navai.Agent | navai.Agents | None) -> NDArray[np.bool_] | None:
        """Which rows are drawn, or None for all. A game hides the same agents in every frame."""
        if hide is None:
            return None
        if self._hiding[0] is not hide or self._hiding[1] is not self._ids:
            hidden = hide[hide.exists].id if isinstance(hide, navai.Agents) else [hide.id] if hide.exists else []
            self._hiding = hide, self._ids, ~np.isin(self._ids, hidden)
        return self._hiding[2]

    def _places(self, some: navai.Agents) -> NDArray[np.intp]:
        """Each one's row, or -1 if it has gone."""
        places, exists = np.full(len(some), -1), np.asarray(some.exists)
        places[exists] = self._by_id[self._ids.searchsorted(some[exists].id, sorter=self._by_id)]
        return places

    def _rows_for(self, agents: navai.Agents) -> Rows:
        """A row for each agent, in the world's order, kept through spawning and despawning."""
        if agents is not self._agents:  # A world gives the same group until somebody comes or goes.
            ids = np.asarray(agents.id)
            _, kept, old = np.intersect1d(ids, self._ids, assume_unique=True, return_indices=True)
            rows = _new_rows(len(ids))
            rows["position"][:] = rows["last position"][:] = agents.position
            rows["facing"][:] = rows["last facing"][:] = agents.facing
            for name, values in rows.items():
                values[kept] = self._rows[name][old]
            # The animator wants small numbers, which ids in a long game are not.
            new, free = rows["number"] < 0, np.setdiff1d(np.arange(len(ids) + len(self._ids)), self._rows["number"])
            rows["number"][new] = free[: new.sum()]
            self._agents, self._ids, self._by_id = agents, ids, ids.argsort()
            self._rows, self._appearance_at = rows, -np.inf
        return self._rows

    def _update_appearance(self, rows: Rows, agents: navai.Agents, alive: NDArray[np.bool_]) -> None:
        """Read what changes slowly."""
        rows["colour"][:] = self._colour(agents, alive)
        rows["colour"][~alive] *= _DEAD_SHADE
        rows["height"][:], rows["crouching"][:] = agents.height, agents.stance == int(navai.Stance.CROUCH)
        rows["look"][:] = rows["figure"][:] = 0
        if self._gesture_by is not None:
            rows["wanted gesture"][:] = self._gesture_by(agents)
        for kind, look in self._looks.items():
            fits = agents.team == kind if isinstance(kind, str) else agents.has_behaviour(kind)
            if isinstance(look, Character):
                rows["figure"][fits] = self._figures.index(look, 1)
            else:
                rows["look"][fits], rows["figure"][fits] = look, 0
        self._appearance_at = self._world.time

    def _colour(self, agents: navai.Agents, alive: NDArray[np.bool_]) -> ArrayLike:
        if callable(self.colour_by):
            self.legend = []
            return self.colour_by(agents)
        as_choice("colour_by", self.colour_by, get_args(Sorting))
        names, indices = sort_agents(agents, self.colour_by)
        palette = [self._colours.get(name) or colour_of(name) for name in names]
        counts = np.bincount(indices[alive], minlength=len(names)).tolist()
        self.legend = sorted(entry for entry in zip(names, palette, counts, strict=True) if entry[2])
        return np.array(palette, np.float32).reshape(-1, 3).take(indices, axis=0)


def _as_looks(looks: Mapping[Any, Look | Character]) -> dict[Any, Look | Character]:
    for kind, look in looks.items():
        if not (isinstance(kind, str | type) and isinstance(look, Look | Character)):
            raise navai.ArgumentError(
                "looks must give a Look or a Character for a class of behaviour or a team's name, "
                f"not {look!r:.60} for {kind!r:.60}"
            )
    return {kind: look for kind, look in _LOOKS.items() if kind not in looks} | dict(looks)


def _eased_gestures(rows: Rows, limit: float) -> Rows:
    """One gesture ends before the next begins, except that someone who is kneeling stays down."""
    held, wanted, amounts = rows["gesture"], rows["wanted gesture"], rows["gesturing"]
    if held.tobytes() != wanted.tobytes():
        changes = (amounts <= limit) | (np.minimum(held, wanted) >= Gesture.COWER.value) | (held == Gesture.NONE.value)
        amounts[changes & (held == Gesture.NONE.value) & (wanted != held)] = 0
        held[changes] = wanted[changes]
        amounts -= 2 * limit * (held != wanted)
    np.minimum(amounts + limit, 1, out=amounts)
    return {"gesture": held, "gesturing": amounts}


def _read_places(rows: Rows, agents: navai.Agents) -> None:
    rows["position"], rows["facing"] = np.asarray(agents.position), np.asarray(agents.facing)


def _between_steps(rows: Rows, back: float, speed: NDArray[Any], seconds: float) -> tuple[NDArray[Any], NDArray[Any]]:
    """Positions and facings, some of the way back through the last step. A teleport or an about-turn is instant."""
    if not back:
        return rows["position"], rows["facing"]
    moved, turned = rows["last position"] - rows["position"], rows["last facing"] - rows["facing"]
    if _largest(moved) > _SLACK / 2 or _largest(turned) > 1:
        teleported = _squared(moved) > (speed * seconds + _SLACK) ** 2
        moved[teleported.nonzero()] = turned[(teleported | (_squared(turned) > 2)).nonzero()] = 0
    for change, latest in ((moved, rows["position"]), (turned, rows["facing"])):
        change *= back
        change += latest
    return moved, turned


def _largest(values: NDArray[Any]) -> float:
    return float(abs(values).max(initial=0))


def _squared(vectors: NDArray[Any]) -> NDArray[Any]:
    lengths: NDArray[Any] = np.square(np.asarray(vectors)) @ _ONES
    return lengths


def _new_rows(count: int) -> Rows:
    return {
        **{name: np.zeros((count, 3)) for name in ("position", "facing", "last position", "last facing")},
        **{name: np.zeros(count, np.float32) for name in ("height", "crouch", "crouching", "look", "figure")},
        **{name: np.zeros(count, np.float32) for name in ("gesture", "wanted gesture", "gesturing")},
        **{name: np.full(count, -np.inf) for name in _REACTIONS},
        "colour": np.zeros((count, 3), np.float32, order="F"),  # The renderer reads a channel at a time.
        "number": np.full(count, -1),
    }
