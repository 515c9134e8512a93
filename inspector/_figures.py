"""Agents as the renderer's characters."""

from collections.abc import Mapping
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

import navai
from navai.behaviours import Fighter, Guard, Zombie
from navai.inspector._controls import number
from navai.inspector._kinds import Rgb, Sorting, colour_of, sort_agents
from navai.inspector.render import Animator, Look, Renderer

_LOOKS: dict[type[navai.AgentBehaviour], Look] = {Guard: Look.GUARD, Fighter: Look.GUARD, Zombie: Look.ZOMBIE}
_FLASH_SECONDS, _CROUCH_SECONDS = 0.2, 0.15
_LONG_AGO = 10.0
_DEAD_SHADE = 0.45
_SLACK = 1.0  # Metres. An agent that moves further than this beyond its speed in one step has been teleported.


class Figures(navai.Observer):
    """Draws a world's agents standing, walking, running, attacking, flinching and falling. It follows steps by itself.

    Args:
        colour_by: "state", "team" or "behaviour". It can be changed at any time.
        colours: Red, green and blue from 0 to 1, for any names of states, teams or behaviours' classes.
        looks: The built-in figure for any classes of behaviour. The stock ones have theirs.
        figure: A character to draw in place of the built-in figures, as `Renderer.add_characters` takes it.

    Attributes:
        legend: The name, colour and head count of each kind of living agent last drawn.
    """

    def __init__(
        self,
        world: navai.World,
        *,
        colour_by: Sorting = "state",
        colours: Mapping[str, Rgb] | None = None,
        looks: Mapping[type[navai.AgentBehaviour], Look] | None = None,
        figure: Any = None,
    ) -> None:
        if not isinstance(world, navai.World):
            raise navai.ArgumentError(f"world must be a navai.World, not {world!r:.60}")
        self._world, self._colours, self._looks = world, dict(colours or {}), _LOOKS | dict(looks or {})
        self.colour_by, self._figure = colour_by, figure
        self.legend: list[tuple[str, Rgb, int]] = []
        self.restored()
        world.add_observer(self)

    def submit(self, renderer: Renderer, *, blend: float = 1.0, hide: navai.Agent | None = None) -> None:
        """Add the characters to this frame. Their ids for picking are the agents'.

        Args:
            blend: How far to draw them from the step before last to the last, from 0 to 1.
            hide: An agent to leave out, such as the one whose eyes the camera is in.
        """
        back = 1 - number("blend", blend, 0, 1)
        agents = self._world.agents
        ids, alive = agents.id, agents.alive
        self._line_up(ids)
        now = self._world.time - back * self._step_length
        dt, self._drawn_at = max(now - self._drawn_at, 0.0), now
        rows, velocity = self._rows, agents.velocity
        speed = np.sqrt(np.einsum("ij,ij->i", velocity, velocity))
        positions, facings = self._between_steps(agents, speed, back)
        # After a jump in time, those who are dead have long been down.
        dt, self._jumped = _LONG_AGO if self._jumped else dt, False
        attacked = rows["attacked_at"] > self._world.time - _FLASH_SECONDS
        action, phase = self._animator.update(rows["number"], speed, dt, attacked=attacked, fallen=~alive)
        rows["attacked_at"][:] = -np.inf
        limit = dt / _CROUCH_SECONDS if dt else 1.0
        rows["crouch"] += np.clip((agents.stance == navai.Stance.CROUCH) - rows["crouch"], -limit, limit)
        flash = np.clip(1 - (self._world.time - rows["hurt_at"]) / _FLASH_SECONDS, 0, 1)
        looks = np.full(len(ids), Look.PLAIN, np.uint8)
        for kind, look in self._looks.items():
            looks[agents.has_behaviour(kind)] = look
        values = {"action": action, "phase": phase, "speed": speed, "look": looks, "height": agents.height, "ids": ids}
        values |= {"colour": self._colour(agents, alive), "crouch": rows["crouch"], "flash": flash}
        if hide is not None and hide.exists:
            shown = np.flatnonzero(ids != hide.id)
            positions, facings = positions.take(shown, axis=0), facings.take(shown, axis=0)
            values = {name: array.take(shown, axis=0) for name, array in values.items()}
        renderer.add_characters(positions, facings, figure=self._figure, **values)

    def close(self) -> None:
        """Stop following the world."""
        self._world.remove_observer(self)

    def stepped(self, events: navai.Events) -> None:
        agents, time = self._world.agents, self._world.time
        self._line_up(agents.id)
        rows = self._rows
        rows["from"], rows["from_facing"] = rows["to"], rows["to_facing"]
        rows["to"], rows["to_facing"] = agents.position, agents.facing
        self._step_length, self._time = time - self._time, time
        if len(events) and (events.kinds >= navai.EventKind.FIRED).any():
            rows["attacked_at"][self._among(events.of(navai.EventKind.FIRED, navai.EventKind.SWUNG).agents)] = time
            rows["hurt_at"][self._among(events.of(navai.EventKind.DAMAGED).agents)] = time

    def restored(self) -> None:
        self._time = self._drawn_at = self._world.time
        self._step_length, self._animator, self._jumped = 0.0, Animator(), True
        self._ids, self._rows = np.zeros(0, np.int32), _new_rows(0)

    def _among(self, some: navai.Agents) -> NDArray[np.bool_]:
        return np.isin(self._ids, some[some.exists].id)

    def _line_up(self, ids: NDArray[np.int32]) -> None:
        """Keep a row for each agent, in the world's order, through spawning and despawning."""
        if np.array_equal(ids, self._ids):
            return
        _, kept, old = np.intersect1d(ids, self._ids, assume_unique=True, return_indices=True)
        rows = _new_rows(len(ids))
        for name, values in rows.items():
            values[kept] = self._rows[name][old]
        # The animator wants small numbers, which ids in a long game are not.
        new = rows["number"] < 0
        rows["number"][new] = np.setdiff1d(np.arange(len(ids) + len(self._ids)), self._rows["number"])[: new.sum()]
        self._ids, self._rows = ids, rows

    def _between_steps(self, agents: navai.Agents, speed: NDArray[Any], back: float) -> tuple[NDArray[Any], ...]:
        if not back:
            return agents.position, agents.facing
        rows = self._rows
        moved, turned = rows["to"] - rows["from"], rows["to_facing"] - rows["from_facing"]
        smooth = np.einsum("ij,ij->i", moved, moved) < (speed * self._step_length + _SLACK) ** 2  # False for NaN.
        moved[~smooth] = turned[~smooth | (np.einsum("ij,ij->i", turned, turned) > 2)] = 0
        return agents.position - back * moved, agents.facing - back * turned

    def _colour(self, agents: navai.Agents, alive: NDArray[np.bool_]) -> NDArray[np.float32]:
        if self.colour_by not in get_args(Sorting):
            raise navai.ArgumentError(f"colour_by must be one of {get_args(Sorting)}, not {self.colour_by!r}")
        names, indices = sort_agents(agents, self.colour_by)
        palette = [self._colours.get(name) or colour_of(name) for name in names]
        counts = np.bincount(indices[alive], minlength=len(names)).tolist()
        self.legend = sorted(entry for entry in zip(names, palette, counts, strict=True) if entry[2])
        colours = np.array(palette, np.float32).reshape(-1, 3).take(indices, axis=0)
        colours[~alive] *= _DEAD_SHADE
        return colours


def _new_rows(count: int) -> dict[str, NDArray[Any]]:
    return {name: np.full((count, 3), np.nan) for name in ("from", "to", "from_facing", "to_facing")} | {
        "number": np.full(count, -1),
        "attacked_at": np.full(count, -np.inf),
        "hurt_at": np.full(count, -np.inf),
        "crouch": np.zeros(count),
    }
