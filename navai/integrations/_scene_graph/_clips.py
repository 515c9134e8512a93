"""A clip for each activity."""

import reprlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

import navai
from navai._arguments import as_name, suggest

ONCE = ("dead", "strike", "stagger")
_STILL = 0.15  # Metres a second.


@dataclass(eq=False)
class _Player:
    agent: navai.Agent
    actor: Any
    clips: dict[str, str]
    once: frozenset[str]
    playing: str | None = None

    def show(self, activity: str, moving: bool, restored: bool) -> None:
        stand_ins = () if activity == "dead" else ("walk", "run", "idle") if moving else ("idle",)
        word = next((each for each in (activity, *stand_ins) if each in self.clips), None)
        if word is None:
            self.actor.stop()
        elif restored and word == "dead" and word in self.once:  # It fell before the save.
            self.actor.pose(self.clips[word], self.actor.get_num_frames(self.clips[word]) - 1)
        elif word in self.once and word != self.playing:
            self.actor.play(self.clips[word])
        elif word not in self.once and (
            self.playing in self.once or self.clips[word] != self.clips.get(self.playing or "")
        ):
            self.actor.loop(self.clips[word])
        self.playing = word


class Clips:
    """An agent that has gone keeps its actor while that lasts, since a restore may bring it back."""

    def __init__(self, world: navai.World) -> None:
        self._world = world
        self._players: dict[int, _Player] = {}  # By the actor's `id`.
        self._present: tuple[navai.Agents, navai.Agents, list[_Player]] | None = None

    def add(self, agent: navai.Agent, actor: Any, clips: Mapping[str, str], once: Iterable[str]) -> None:
        """See `Adapter.animate`."""
        if not all(hasattr(actor, name) for name in ("get_anim_names", "loop", "play", "stop")):
            raise navai.ArgumentError(f"actor must be a direct.actor.Actor.Actor, not {reprlib.repr(actor)}")
        if not isinstance(clips, Mapping):
            raise navai.ArgumentError(f'clips must be a dictionary such as {{"walk": "Walk"}}, not {clips!r:.60}')
        names, known = (
            {as_name("an activity", key): as_name("a clip", clips[key]) for key in clips},
            actor.get_anim_names(),
        )
        for clip in names.values():
            if clip not in known:
                raise navai.ArgumentError(f"the actor has no clip {clip!r}; {suggest(clip, known)}")
        several = isinstance(once, Iterable) and not isinstance(once, str)
        words = frozenset(as_name("each of once", each) for each in (once if several else [once]))
        self._players[id(actor)], self._present = _Player(agent, actor, names, words), None

    def remove(self, agent: navai.Agent) -> None:
        """Leave its actors alone."""
        self._players, self._present = {key: each for key, each in self._players.items() if each.agent != agent}, None

    def play(self, *, restored: bool) -> None:
        """Start the clip of each whose activity has changed."""
        if not self._players:
            return
        everyone = self._world.agents
        if not self._present or self._present[0] is not everyone or any(p.actor.is_empty() for p in self._present[2]):
            self._players = {key: each for key, each in self._players.items() if not each.actor.is_empty()}
            players = [each for each in self._players.values() if each.agent.exists]
            self._present = everyone, navai.Agents.of(each.agent for each in players), players
        _, agents, players = self._present
        moving = np.hypot(agents.velocity[:, 0], agents.velocity[:, 2]) > _STILL
        for player, activity, moves in zip(players, agents.activity.tolist(), moving.tolist(), strict=True):
            player.show(activity, moves, restored)
