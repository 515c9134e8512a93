"""Behaviours: plain Python that thinks for groups of agents."""

from navai.mind._behaviour import AgentBehaviour
from navai.mind._columns import agent_column, column, object_column
from navai.mind._diagram import Diagram, DiagramNode
from navai.mind._reloading.reloader import Reload, Reloader
from navai.mind._states import State
from navai.mind._timers import Timer
from navai.mind._trace import TreeStep, TreeTrace, TreeTurn

__all__ = [
    "AgentBehaviour",
    "Diagram",
    "DiagramNode",
    "Reload",
    "Reloader",
    "State",
    "Timer",
    "TreeStep",
    "TreeTrace",
    "TreeTurn",
    "agent_column",
    "column",
    "object_column",
]
