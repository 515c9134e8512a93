"""Random trees, ticked for a group here and for one agent at a time by py_trees, with the same scripted leaves."""

import numpy as np
import py_trees
import pytest
from py_trees import composites, decorators
from py_trees.common import ParallelPolicy, Status

import navai
from navai import tree
from tests.world.stage import empty_world

AGENTS, TICKS = 6, 25
THEIRS = {1: Status.SUCCESS, 2: Status.FAILURE, 3: Status.RUNNING}
CHAINS = {
    "sequence": (composites.Sequence, True),
    "fallback": (composites.Selector, True),
    "reactive_sequence": (composites.Sequence, False),
    "reactive_fallback": (composites.Selector, False),
}


class Scripted(py_trees.behaviour.Behaviour):
    def __init__(self, script, log, acts):
        super().__init__("leaf")
        self.script, self.log, self.acts, self.inside = script, log, acts, False

    def initialise(self):
        if self.acts:
            # py_trees interrupts a branch after its rival has been ticked. navai does so before an action enters.
            node = self
            while parent := node.parent:
                if getattr(parent, "memory", True) is False:
                    for later in parent.children[parent.children.index(node) + 1 :]:
                        later.stop(Status.INVALID)
                node = parent
            self.inside = True
            self.log("enter")

    def update(self):
        self.log("tick")
        return THEIRS[self.script()]

    def terminate(self, new_status):
        if self.inside:
            self.inside = False
            self.log("exit")


class Pair:
    """Grows one tree of ours, and a matching one of theirs for each agent."""

    def __init__(self, seed, acting):
        self.random, self.acting = np.random.default_rng(seed), acting
        self.turn = self.leaves = 0
        self.ours, self.theirs = ([[] for _ in range(AGENTS)] for _ in range(2))

    def grow(self, depth):
        if depth == 0 or (depth < 4 and self.random.random() < 0.2):
            return self.leaf()
        kind = self.random.choice([*CHAINS, *CHAINS, "all", "any", "invert", "repeat"])
        grown = [self.grow(depth - 1) for _ in range(1 if kind in ("invert", "repeat") else self.random.integers(1, 4))]
        ours, theirs = [each[0] for each in grown], list(zip(*(each[1] for each in grown), strict=True))
        if kind == "invert":
            return tree.invert(*ours), [decorators.Inverter("", *each) for each in theirs]
        if kind == "repeat":
            return tree.repeat(*ours, 3), [decorators.Repeat("", *each, 3) for each in theirs]
        if kind in CHAINS:
            return getattr(tree, kind)(*ours), [CHAINS[kind][0]("", CHAINS[kind][1], each) for each in theirs]
        policy = ParallelPolicy.SuccessOnAll if kind == "all" else ParallelPolicy.SuccessOnOne
        return tree.parallel(*ours, needs=kind), [composites.Parallel("", policy(), each) for each in theirs]

    def leaf(self):
        number = self.leaves = self.leaves + 1
        kind = self.random.choice(["condition", "action" if self.acting else "wait_until"])
        script = self.random.choice(
            {"condition": [1, 2], "wait_until": [1, 3]}.get(kind, [1, 1, 2, 3, 3]), (TICKS, AGENTS)
        )
        each = bool(self.random.random() < 0.3)

        def hook(what):
            def note(_, agents, *dt):
                for row in np.atleast_1d(agents.id - 1):
                    self.ours[row].append((number, what))
                answers = script[self.turn, agents.id - 1]
                return answers if kind == "action" else answers == 1

            return note

        hooks = {"on_enter": hook("enter"), "on_exit": hook("exit")} if kind == "action" else {}
        return getattr(tree, kind)(hook("tick"), each=each, **hooks), [
            Scripted(
                lambda row=row: script[self.turn, row],
                lambda what, row=row: self.theirs[row].append((number, what)),
                kind == "action",
            )
            for row in range(AGENTS)
        ]


def split(log):
    """The order in which a branch's several actions exit is not promised."""
    return [each for each in log if each[1] != "exit"], sorted(each for each in log if each[1] == "exit")


@pytest.mark.slow
@pytest.mark.parametrize("acting", [False, True])
def test_random_trees_tick_enter_and_exit_the_same_leaves_and_give_the_same_answers(acting):
    for seed in range(40):
        pair = Pair(seed, acting)
        root, peers = pair.grow(4)
        behaviour = type("Random", (navai.AgentBehaviour,), {"tree": root})(agent={"think_interval": 0})
        world, diagram = empty_world(), behaviour.diagram()
        agents = world.spawn_many([(row, 0, 0) for row in range(AGENTS)], behaviour)
        for pair.turn in range(TICKS):
            world.step(0.01)
            for peer in peers:
                peer.tick_once()
            assert [THEIRS[each] for each in diagram.statuses(agents)[:, 0]] == [peer.status for peer in peers], seed
            for ours, theirs in zip(pair.ours, pair.theirs, strict=True):
                assert split(ours) == split(theirs), seed
                ours.clear()
                theirs.clear()
