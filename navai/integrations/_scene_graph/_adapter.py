"""Nodes and agents, kept in step."""

import math
import numbers
import reprlib
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from panda3d.core import LVector3, NodePath

import navai
from navai.debug import Overlay
from navai.integrations._scene_graph._drawing import Layers
from navai.integrations._scene_graph._space import WORLD, Floats, as_node, as_scale, as_vectors, host_axes


class Adapter:
    """Keeps a host's nodes in step with a world's agents, and draws its overlays.

    A node follows its agent, except that an external agent follows its node. A node faces the host's forward.

    Args:
        world: The world.
        root: Where overlays are drawn: usually `base.render`.
        scale: Metres in one of the host's units, as given to `read_level`.
    """

    def __init__(self, world: navai.World, root: NodePath, *, scale: float = 1.0) -> None:
        if not isinstance(world, navai.World):
            raise navai.ArgumentError(f"world must be a navai.World, not {reprlib.repr(world)}")
        self._world, self._scale, axes = world, as_scale(scale), host_axes()
        self._to_navai, self._to_host = axes.T * self._scale, axes / self._scale
        self._layers = Layers(as_node("root", root), self._to_host)
        self._bound: dict[int, tuple[NodePath, float]] = {}  # By agent's id: its node, and that one's lift in metres.

    def to_navai(self, vectors: ArrayLike) -> Floats:
        """The host's points, directions or velocities as navai's; shape (3,) or (n, 3)."""
        return as_vectors(vectors) @ self._to_navai

    def to_host(self, vectors: ArrayLike) -> Floats:
        """The reverse of `to_navai`. Unpack one for the host: `node.set_pos(*adapter.to_host(point))`."""
        return as_vectors(vectors) @ self._to_host

    def spawn(
        self, node: NodePath, behaviour: Any = None, *, team: str = "npc", external: bool = False, lift: float = 0.0
    ) -> navai.Agent:
        """Add an agent where a node stands, facing as it does, and `bind` the two. See `World.spawn`."""
        (feet,), (facing,) = self._read([(as_node("node", node), self._as_lift(lift))], np.array([(0.0, 0.0, 1.0)]))
        agent = self._world.spawn(feet, behaviour, team=team, facing=facing, external=external)
        self.bind(agent, node, lift=lift)
        return agent

    def bind(
        self, agents: navai.Agent | navai.Agents, nodes: NodePath | Iterable[NodePath], *, lift: float = 0.0
    ) -> None:
        """Pair an agent with a node, or each of a group with one of a list, until either is removed.

        Args:
            lift: How far the node's origin is above its feet, in the host's units.
        """
        ids, height = self._ids(agents), self._as_lift(lift)
        paths = list(nodes) if isinstance(nodes, Iterable) and not isinstance(nodes, NodePath) else [nodes]
        if len(paths) != len(ids):
            raise navai.ArgumentError(f"nodes must have one for each of {len(ids):,} agents, not {len(paths):,}")
        self._bound |= {number: (as_node("nodes", path), height) for number, path in zip(ids, paths, strict=True)}

    def unbind(self, agents: navai.Agent | navai.Agents) -> None:
        """Leave their nodes alone from now on, as for a ragdoll."""
        for number in self._ids(agents):
            self._bound.pop(number, None)

    def step(self, dt: float) -> navai.Events:
        """`read_nodes`, step the world and `write_nodes`. Returns the step's events."""
        self.read_nodes()
        events = self._world.step(dt)
        self.write_nodes()
        return events

    def read_nodes(self) -> None:
        """Give external agents their nodes' places and headings."""
        agents, pairs = self._paired(external=True)
        if pairs:
            agents.position, agents.facing = self._read(pairs, agents.facing)

    def write_nodes(self) -> None:
        """Give the other agents' places and headings to their nodes, which keep their scale, pitch and roll."""
        agents, pairs = self._paired(external=False)
        places = (agents.position + np.outer([lift for _, lift in pairs], (0, 1, 0))) @ self._to_host
        across, _, back = agents.facing.T
        headings = np.degrees(np.arctan2(-across, -back))
        for (node, _), place, heading in zip(pairs, places.tolist(), headings.tolist(), strict=True):
            node.set_pos(WORLD, *place)
            node.set_h(WORLD, heading)

    def draw(self, overlay: Overlay | None) -> NodePath:
        """Show an overlay as it is now, or none. Returns the node that holds it, with a child for each layer."""
        if overlay is not None and not isinstance(overlay, Overlay):
            raise navai.ArgumentError(f"overlay must be a navai.debug.Overlay or None, not {reprlib.repr(overlay)}")
        self._layers.show({} if overlay is None else overlay.draw())
        return self._layers.root

    def _paired(self, *, external: bool) -> tuple[navai.Agents, list[tuple[NodePath, float]]]:
        # An agent that has gone stays bound while its node lasts, since a restore may bring it back.
        self._bound = {number: pair for number, pair in self._bound.items() if not pair[0].is_empty()}
        everyone = self._world.agents
        agents = everyone[(everyone.external == external) & np.isin(everyone.id, list(self._bound))]
        return agents, [self._bound[number] for number in agents.id.tolist()]

    def _read(self, pairs: list[tuple[NodePath, float]], old_facings: Floats) -> tuple[Floats, Floats]:
        """Where nodes' feet are and which way they face. One that looks straight up or down faces as it did."""
        matrices = [node.get_net_transform().get_mat() for node, _ in pairs]
        feet = self.to_navai([tuple(matrix.get_row3(3)) for matrix in matrices])
        feet[:, 1] -= [lift for _, lift in pairs]
        facings = self.to_navai([tuple(matrix.xform_vec(LVector3.forward())) for matrix in matrices])
        level = np.hypot(facings[:, :1], facings[:, 2:]) > 1e-4 * np.abs(facings[:, 1:2])
        return feet, np.where(level, facings, old_facings)

    def _ids(self, agents: navai.Agent | navai.Agents) -> list[int]:
        if not isinstance(agents, navai.Agent | navai.Agents) or agents.world is not self._world:
            raise navai.ArgumentError(f"agents must be an Agent or Agents of this world, not {reprlib.repr(agents)}")
        return list(np.atleast_1d(agents.id).tolist())

    def _as_lift(self, lift: float) -> float:
        if not isinstance(lift, numbers.Real) or not math.isfinite(lift):
            raise navai.ArgumentError(f"lift must be a finite number of the host's units, not {lift!r}")
        return float(lift) * self._scale
