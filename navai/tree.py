"""Behaviour trees. A behaviour declares one as `tree = ...`, and a state as `State(tree=...)`.

One tree serves all of a behaviour's agents, and is ticked for them in groups. Its leaves are plain functions whose
first argument is the behaviour, so methods will do.
"""

from navai.mind._trees.composites import fallback, parallel, reactive_fallback, reactive_sequence, sequence, utility
from navai.mind._trees.decorators import cooldown, invert, repeat, subtree, timeout
from navai.mind._trees.leaves import action, condition, do, task, wait, wait_until
from navai.mind._trees.node import Node, Status
from navai.mind._trees.tokens import limit

SUCCESS, FAILURE, RUNNING = Status.SUCCESS, Status.FAILURE, Status.RUNNING

__all__ = [
    "FAILURE",
    "RUNNING",
    "SUCCESS",
    "Node",
    "Status",
    "action",
    "condition",
    "cooldown",
    "do",
    "fallback",
    "invert",
    "limit",
    "parallel",
    "reactive_fallback",
    "reactive_sequence",
    "repeat",
    "sequence",
    "subtree",
    "task",
    "timeout",
    "utility",
    "wait",
    "wait_until",
]
