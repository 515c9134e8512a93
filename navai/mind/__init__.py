"""Behaviours: plain Python that thinks for groups of agents."""

from navai.mind._behaviour import AgentBehaviour
from navai.mind._columns import column
from navai.mind._diagram import Diagram, DiagramNode
from navai.mind._states import State

__all__ = ["AgentBehaviour", "Diagram", "DiagramNode", "State", "column"]
