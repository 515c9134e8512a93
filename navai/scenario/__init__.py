"""Scenarios: a level and all that is set up in it, as a TOML file that can be built into a world and played."""

from navai.scenario._classes import behaviour_classes
from navai.scenario._entries import BakeOptions, Group, Player
from navai.scenario._placing import Placer, Post
from navai.scenario._scenario import Scenario, Stage, load_scenario
from navai.scenario._stand_in import StandIn
from navai.scenario._tally import DamageTally

__all__ = [
    "BakeOptions",
    "DamageTally",
    "Group",
    "Placer",
    "Player",
    "Post",
    "Scenario",
    "Stage",
    "StandIn",
    "behaviour_classes",
    "load_scenario",
]
