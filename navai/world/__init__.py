"""Agents on a navmesh: movement, senses, health, events and snapshots."""

from navai.world._agents import Agent, Agents
from navai.world._clues import Clue
from navai.world._events import Event, EventKind, Events
from navai.world._neighbours import Neighbours
from navai.world._observer import Observer
from navai.world._occluders import Occluder
from navai.world._perception import Recollection
from navai.world._rays import Hit, Hits
from navai.world._recording._divergence import Divergence
from navai.world._recording._recorder import Recorder
from navai.world._recording._replay import Replay
from navai.world._sight import SightExplanation
from navai.world._snapshot import Snapshot
from navai.world._table import MoveStatus, Stance
from navai.world._traces import Noises, Shots
from navai.world._transitions import Transition
from navai.world._views import VisibleGround
from navai.world._world import World
from navai.world.settings.base import Settings, setting
from navai.world.settings.groups import (
    AgentSettings,
    CrowdSettings,
    HearingSettings,
    StanceVision,
    VisionSettings,
    WeaponSettings,
)

__all__ = [
    "Agent",
    "AgentSettings",
    "Agents",
    "Clue",
    "CrowdSettings",
    "Divergence",
    "Event",
    "EventKind",
    "Events",
    "HearingSettings",
    "Hit",
    "Hits",
    "MoveStatus",
    "Neighbours",
    "Noises",
    "Observer",
    "Occluder",
    "Recollection",
    "Recorder",
    "Replay",
    "Settings",
    "Shots",
    "SightExplanation",
    "Snapshot",
    "Stance",
    "StanceVision",
    "Transition",
    "VisibleGround",
    "VisionSettings",
    "WeaponSettings",
    "World",
    "setting",
]
