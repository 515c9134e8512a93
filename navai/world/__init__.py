"""Agents on a navmesh: movement, senses, health, events and snapshots."""

from navai.world.api.adaptations import Adaptation, Adaptations
from navai.world.api.agents import Agent, Agents
from navai.world.api.clues import Clue
from navai.world.api.events import Event, Events
from navai.world.api.hazards import Hazard
from navai.world.api.movement_explanation import MovementExplanation, MovementReason
from navai.world.api.neighbours import Neighbours
from navai.world.api.observer import Observer
from navai.world.api.occluders import Occluder
from navai.world.api.rays import Hit, Hits
from navai.world.api.recollection import Recollection
from navai.world.api.sight_explanation import SightExplanation
from navai.world.api.stations import Station
from navai.world.api.stimuli import Stimulus, StimulusKind
from navai.world.api.views import VisibleGround
from navai.world.api.world import World
from navai.world.recording.divergence import Divergence
from navai.world.recording.recorder import Recorder
from navai.world.replay import Replay
from navai.world.settings.base import Settings, setting
from navai.world.settings.groups import (
    AgentSettings,
    CrowdSettings,
    HearingSettings,
    MeleeSettings,
    StanceVision,
    VisionSettings,
    WeaponSettings,
)
from navai.world.snapshots.snapshot import Snapshot
from navai.world.state.behaviour import Transition
from navai.world.state.events import EventKind
from navai.world.state.kinds import MoveStatus, Stance
from navai.world.state.traces import Noises, Shots

__all__ = [
    "Adaptation",
    "Adaptations",
    "Agent",
    "AgentSettings",
    "Agents",
    "Clue",
    "CrowdSettings",
    "Divergence",
    "Event",
    "EventKind",
    "Events",
    "Hazard",
    "HearingSettings",
    "Hit",
    "Hits",
    "MeleeSettings",
    "MoveStatus",
    "MovementExplanation",
    "MovementReason",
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
    "Station",
    "Stimulus",
    "StimulusKind",
    "Transition",
    "VisibleGround",
    "VisionSettings",
    "WeaponSettings",
    "World",
    "setting",
]
