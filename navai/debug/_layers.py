"""The list of layers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import MappingProxyType

from navai.debug import _colours as colours
from navai.debug import _ground_layers as ground
from navai.debug import _movement_layers as movement
from navai.debug import _sense_layers as senses
from navai.debug._colours import Rgba
from navai.debug._context import MOST_SUSPICIOUS, DrawContext, MeshContext
from navai.debug._drawing import Drawing
from navai.debug._station_layers import MOST_STATIONS, stations


@dataclass(frozen=True)
class Layer:
    """One thing that an `Overlay` can show.

    Attributes:
        name: Its key in `LAYERS`.
        description: A sentence for a tooltip.
        legend: What each colour means, as a text and (red, green, blue, opacity).
        default: Whether a new overlay shows it.
        static: Whether it changes only when the navmesh is edited. Such a layer needs no world.
    """

    name: str
    description: str
    legend: tuple[tuple[str, Rgba], ...]
    default: bool
    static: bool


STATIC: dict[str, Callable[[MeshContext], Drawing]] = {
    each.__name__: each for each in (ground.navmesh, ground.links, ground.doors, ground.obstacles)
}
MOVING: dict[str, Callable[[DrawContext], Drawing]] = {
    each.__name__: each
    for each in (
        *(ground.occluders, ground.hazards, stations),
        *(movement.routes, senses.vision, senses.frustums, movement.paths, movement.velocities),
        movement.altitudes,
        *(movement.search, movement.cover, senses.sight, senses.memory, senses.noises, senses.shots),
    )
}

# The costly layers, which `Overlay.interval` applies to, by how far into an interval each is redrawn.
TURNS = {"vision": 0.25, "frustums": 0.25, "stations": 0.5} | dict.fromkeys(
    ("paths", "velocities", "cover", "sight", "memory"), 0.75
)

_METER = {"calm": colours.CALM, "suspicious": colours.SUSPICIOUS, "detected": colours.BLOCKED}
_OFF_AT_FIRST = {"velocities", "cover"}
_WORDS: dict[str, tuple[str, dict[str, Rgba]]] = {
    "navmesh": (
        "Where agents can walk, by area, island or tile.",
        {"plain ground, or the main island": colours.GROUND},
    ),
    "links": (
        "Jumps, drops and ladders, with an arrowhead at each end that they lead to.",
        {"on": colours.LINK, "off": colours.SHUT_OFF, "not attached": colours.BLOCKED},
    ),
    "doors": ("Each door's volume.", {"open": colours.OPEN, "shut": colours.BLOCKED}),
    "obstacles": ("Solids carved out of the navmesh.", {"obstacle": colours.OBSTACLE}),
    "occluders": ("Volumes that block sight.", {"occluder": colours.OCCLUDER}),
    "hazards": ("Ground that routes avoid.", {"hazard": colours.HAZARD}),
    "stations": (
        f"Up to {MOST_STATIONS} stations, each with its places taken and the number who wait.",
        {"place": colours.STATION, "queue": colours.QUEUE},
    ),
    "routes": (f"Up to {movement.MOST_ROUTES} patrols, with a ring at each stop.", {"patrol": colours.ROUTE}),
    "vision": (f"The ground in sight, and the radius, of the selection and {senses.MOST_CONES} others.", _METER),
    "frustums": (f"The start of the frustum, for up to {senses.MOST_FRUSTUMS} of the selection.", _METER),
    "paths": (
        f"The way ahead of the selection and {movement.MOST_PATHS} others.",
        {"on its way": colours.PATH, "stuck, or cannot get there": colours.BLOCKED},
    ),
    "velocities": (
        f"Half a second of travel, for the selection and {movement.MOST_VELOCITIES} others.",
        {"velocity": colours.VELOCITY},
    ),
    "altitudes": (
        f"The ground beneath those who hover: the selection and {movement.MOST_ALTITUDES} others.",
        {"altitude": colours.PATH},
    ),
    "search": ("The places that searches have spread to.", {"not yet seen": colours.OBSTACLE, "cleared": colours.OPEN}),
    "cover": (
        "The scores behind the last choices of cover, firing position or flank: the selection's, or else anyone's.",
        {"worst": colours.POOR, "good": colours.VELOCITY, "best": colours.SHOT},
    ),
    "sight": (
        f"Rays to the target's head, chest and waist, from the selection and {MOST_SUSPICIOUS} others.",
        {"seen": colours.OPEN, "clear, not seen": colours.SHUT_OFF, "blocked": colours.BLOCKED},
    ),
    "memory": (f"The last known positions of the selection and {MOST_SUSPICIOUS} others.", _METER),
    "noises": (
        f"The latest {senses.MOST_NOISES} noises and alerts, spreading to their radii.",
        {"noise": colours.NOISE},
    ),
    "shots": ("Tracers, and projectiles in flight.", {"shot": colours.SHOT}),
}

LAYERS: Mapping[str, Layer] = MappingProxyType(
    {
        name: Layer(name, description, tuple(legend.items()), name not in _OFF_AT_FIRST, name in STATIC)
        for name, (description, legend) in _WORDS.items()
    }
)
"""Every layer by name, in the order that they are drawn."""
