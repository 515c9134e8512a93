"""Nodes and agents, kept in step."""

import math
import reprlib
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from panda3d.core import LVector3, NodePath

import navai
from navai._arguments import Floats, as_instance, as_number
from navai.debug import Overlay
from navai.integrations._restores import call_after_restores
from navai.integrations._scene_graph._bindings import Binding, Bindings
from navai.integrations._scene_graph._clips import ONCE, Clips
from navai.integrations._scene_graph._drawing import Layers
from navai.integrations._scene_graph._space import WORLD, as_node, as_vectors, host_axes

LONGEST_STEP = 10.0
_DAY = 86_400.0  # The longest step that a world takes.
_UNMOVED = 1e-6  # A change of place or of facing that is only rounding.


class Adapter:
    """Keeps a host's nodes in step with a world's agents, and draws its overlays.

    A node follows its agent, and faces the host's forward. An external agent follows its node, and that node follows
    a restore, and whatever else moves or turns the agent.

    Args:
        world: The world.
        root: Where overlays are drawn: usually `base.render`.
        scale: Metres in one of the host's units, as given to `read_level`.
        longest_step: The most seconds that one `step` advances the world, however long the host's frame was.
    """

    def __init__(
        self, world: navai.World, root: NodePath, *, scale: float = 1.0, longest_step: float = LONGEST_STEP
    ) -> None:
        as_instance("world", world, navai.World)
        unlimited = isinstance(longest_step, float | np.floating) and longest_step == math.inf
        self._longest_step = math.inf if unlimited else as_number("longest_step", longest_step, above=0)
        self._world, self._scale, axes = world, as_number("scale", scale, above=0), host_axes()
        self._to_navai, self._to_host = axes.T * self._scale, axes / self._scale
        self._layers = Layers(as_node("root", root), self._to_host)
        self._bindings, self._clips = Bindings(world), Clips(world)
        self._on_spawn: Callable[[navai.Agent], NodePath | None] | None = None
        self._on_despawn: Callable[[navai.Agent, NodePath], object] | None = None
        call_after_restores(world, self._restored)

    @property
    def on_spawn(self) -> Callable[[navai.Agent], NodePath | None] | None:
        """None, or a function that is given each agent that has come with no node, and returns one or None."""
        return self._on_spawn

    @on_spawn.setter
    def on_spawn(self, hook: Callable[[navai.Agent], NodePath | None] | None) -> None:
        _check_hook("on_spawn", hook)
        self._on_spawn = hook

    @property
    def on_despawn(self) -> Callable[[navai.Agent, NodePath], object] | None:
        """None, or a function that is given each bound agent that has gone, and its node to remove."""
        return self._on_despawn

    @on_despawn.setter
    def on_despawn(self, hook: Callable[[navai.Agent, NodePath], object] | None) -> None:
        _check_hook("on_despawn", hook)
        self._on_despawn = hook

    def to_navai(self, vectors: ArrayLike) -> Floats:
        """The host's points, directions or velocities as navai's; shape (3,) or (n, 3)."""
        return as_vectors(vectors) @ self._to_navai

    def to_host(self, vectors: ArrayLike) -> Floats:
        """The reverse of `to_navai`. Unpack one for the host: `node.set_pos(*adapter.to_host(point))`."""
        return as_vectors(vectors) @ self._to_host

    def spawn(
        self,
        node: NodePath,
        behaviour: Any = None,
        *,
        team: str = "npc",
        external: bool = False,
        lift: float = 0.0,
        name: str | None = None,
        size: str | None = None,
    ) -> navai.Agent:
        """Add an agent where a node stands, facing as it does, and `bind` the two. See `World.spawn`."""
        height = self._as_lift(lift)
        (pose,) = self._poses([as_node("node", node)], [height])
        feet, facing = pose[0], pose[1] if pose[1].any() else np.array([0.0, 0.0, 1.0])
        agent = self._world.spawn(feet, behaviour, team=team, facing=facing, external=external, name=name, size=size)
        if agent.exists:  # Its behaviour may have despawned it already.
            self._bindings.add(agent, node, height).agreed = (pose, np.array([feet, facing])) if external else None
        return agent

    def bind(
        self, agents: navai.Agent | navai.Agents, nodes: NodePath | Iterable[NodePath], *, lift: float = 0.0
    ) -> None:
        """Pair an agent with a node, or each of a group with one of a list, until either is removed.

        Args:
            lift: How far the node's origin is above its feet, in the host's units.
        """
        members, height = self._members(agents), self._as_lift(lift)
        paths = list(nodes) if isinstance(nodes, Iterable) and not isinstance(nodes, NodePath) else [nodes]
        if len(paths) != len(members):
            raise navai.ArgumentError(f"nodes must have one for each of {len(members):,} agents, not {len(paths):,}")
        for agent, path in zip(members, [as_node("nodes", path) for path in paths], strict=True):
            self._bindings.add(agent, path, height)

    def unbind(self, agents: navai.Agent | navai.Agents) -> None:
        """Leave their nodes and their clips alone from now on, as for a ragdoll."""
        for agent in self._members(agents):
            self._bindings.remove(agent)
            self._clips.remove(agent)

    def animate(self, agent: navai.Agent, actor: Any, clips: Mapping[str, str], *, once: Iterable[str] = ONCE) -> None:
        """Have an `Actor` play a clip for each of an agent's activities: `{"idle": "Idle", "walk": "Walk"}`.

        An activity with no clip gets that of "walk", "run" or "idle", as the agent moves. Death with none is a freeze.

        Args:
            once: The activities whose clips play once and hold. The rest loop.
        """
        (member,) = self._members(as_instance("agent", agent, navai.Agent))
        self._clips.add(member, actor, clips, once)

    def step(self, dt: float) -> navai.Events:
        """`read_nodes`, step the world by `dt` or at most `longest_step`, and `write_nodes`. Returns the events."""
        seconds = min(as_number("dt", dt, least=0), self._longest_step)
        as_number("dt", seconds, least=0, most=_DAY)
        self._world.step(0)  # It does nothing, but raises inside a step, before any node has been read.
        self.read_nodes()
        events = self._world.step(seconds)
        self.write_nodes()
        return events

    def read_nodes(self) -> None:
        """Give external agents the places and headings that the host has given their nodes."""
        agents, bindings = self._bindings.present()
        agents, bindings = _chosen(agents, bindings, _host_moves(agents))
        if not bindings:
            return
        nodes = self._node_poses(bindings)
        nodes_before, agents_before = _agreed(bindings)
        changed = ~(np.abs(nodes - nodes_before).max(axis=2) <= _UNMOVED)
        changed[:, 1] &= nodes[:, 1].any(axis=1)
        moved, turned = changed.T
        if moved.any():
            agents[moved].position = nodes[moved, 0]
        if turned.any():
            agents[turned].facing = nodes[turned, 1]
        # What was not read stays as it was agreed, so that `write_nodes` finds what else has changed it.
        taken = changed[:, :, None] | np.isnan(agents_before)
        _agree(bindings, nodes, np.where(taken, _agent_poses(agents), agents_before))

    def write_nodes(self) -> None:
        """Give agents' places and headings to their nodes, which keep their scale, pitch and roll.

        An external agent's node is given only what has changed in the agent since the two last agreed. The hooks are
        called here, and clips are started.
        """
        self._write(everything=False)

    def draw(self, overlay: Overlay | None) -> NodePath:
        """Show an overlay as it is now, or none. Returns the node that holds it, with a child for each layer."""
        if overlay is not None and not isinstance(overlay, Overlay):
            raise navai.ArgumentError(f"overlay must be a navai.debug.Overlay or None, not {reprlib.repr(overlay)}")
        self._layers.show({} if overlay is None else overlay.draw())
        return self._layers.root

    def _restored(self) -> None:
        # At once, and not in the next step: the host would by then have moved the player on from the old place.
        self._write(everything=True)

    def _call_hooks(self) -> set[Binding]:
        """Returns the bindings that they made."""
        if self.on_despawn:
            for binding in self._bindings.departures():
                self.on_despawn(binding.agent, binding.node)
        made = set()
        if self.on_spawn:
            for agent in self._bindings.arrivals():
                if (node := self.on_spawn(agent)) is not None and agent.exists:
                    made.add(self._bindings.add(agent, as_node("what on_spawn returns", node), 0.0))
        return made

    def _write(self, *, everything: bool) -> None:
        made = self._call_hooks()
        self._clips.play(restored=everything)
        agents, bindings = self._bindings.present()
        poses, host_moves = _agent_poses(agents), _host_moves(agents)
        hosted, shared = _chosen(agents, bindings, host_moves)
        nodes_before, agents_before = _agreed(shared)
        changed = np.ones((len(bindings), 2), np.bool_)
        if not everything:
            # One that has just been bound waits to be read, but one that has just stepped on to a link is put there.
            unread = np.isnan(agents_before[:, :, 0]) & ~hosted.external[:, None]
            changed[host_moves] = (np.abs(poses[host_moves] - agents_before).max(axis=2) > _UNMOVED) | unread
            changed[[row for row, binding in enumerate(bindings) if binding in made] if made else []] = True

        places = (poses[:, 0] + np.outer([binding.lift for binding in bindings], (0, 1, 0))) @ self._to_host
        headings = np.degrees(np.arctan2(-poses[:, 1, 0], -poses[:, 1, 2]))
        for binding, place, heading, moved, turned in zip(
            bindings, places.tolist(), headings.tolist(), *changed.T.tolist(), strict=True
        ):
            binding.agreed = None
            if moved:
                binding.node.set_pos(WORLD, *place)
            if turned:
                binding.node.set_h(WORLD, heading)
        if shared:
            written = changed[host_moves, :, None]
            nodes = np.where(written, self._node_poses(shared), nodes_before)
            _agree(shared, nodes, np.where(written, poses[host_moves], agents_before))

    def _node_poses(self, bindings: list[Binding]) -> Floats:
        return self._poses([binding.node for binding in bindings], [binding.lift for binding in bindings])

    def _poses(self, nodes: list[NodePath], lifts: list[float]) -> Floats:
        """Nodes' feet and level facings, shape (n, 2, 3). One that looks straight up or down has a facing of zeros."""
        matrices = [node.get_net_transform().get_mat() for node in nodes]
        feet = self.to_navai([tuple(matrix.get_row3(3)) for matrix in matrices])
        feet[:, 1] -= lifts
        aheads = self.to_navai([tuple(matrix.xform_vec(LVector3.forward())) for matrix in matrices])
        lengths = np.hypot(aheads[:, :1], aheads[:, 2:])
        facings = aheads * (1, 0, 1) / np.where(lengths > 1e-4 * np.abs(aheads[:, 1:2]), lengths, np.inf)
        return np.stack([feet, facings], axis=1)

    def _members(self, agents: navai.Agent | navai.Agents) -> list[navai.Agent]:
        if not isinstance(agents, navai.Agent | navai.Agents) or agents.world is not self._world:
            raise navai.ArgumentError(f"agents must be an Agent or Agents of this world, not {reprlib.repr(agents)}")
        _ = agents.id  # Raises for one that has been despawned, where a loop would pass over it.
        return [agents] if isinstance(agents, navai.Agent) else list(agents)

    def _as_lift(self, lift: float) -> float:
        return as_number("lift", lift) * self._scale


def _check_hook(name: str, hook: object) -> None:
    if not (hook is None or callable(hook)):
        raise navai.ArgumentError(f"{name} must be a function or None, not {reprlib.repr(hook)}")


def _host_moves(agents: navai.Agents) -> NDArray[np.bool_]:
    return np.array(agents.external | (agents.animates_links & agents.on_link))


def _chosen(
    agents: navai.Agents, bindings: list[Binding], mask: NDArray[np.bool_]
) -> tuple[navai.Agents, list[Binding]]:
    return agents[mask], [bindings[row] for row in np.flatnonzero(mask).tolist()]


def _agent_poses(agents: navai.Agents) -> Floats:
    return np.stack([np.asarray(agents.position), np.asarray(agents.facing)], axis=1)


def _agreed(bindings: list[Binding]) -> tuple[Floats, Floats]:
    """The nodes' poses and the agents' when they last agreed, shape (n, 2, 3) each; NaN if they never have."""
    never = np.full((2, 2, 3), np.nan)
    poses = np.array([binding.agreed or never for binding in bindings]).reshape(-1, 2, 2, 3)
    return poses[:, 0], poses[:, 1]


def _agree(bindings: list[Binding], nodes: Floats, agents: Floats) -> None:
    for binding, node, agent in zip(bindings, nodes, agents, strict=True):
        binding.agreed = node, agent
