"""The list of layers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import MappingProxyType

from navai.debug import _ground_layers as ground
from navai.debug import _inks as inks
from navai.debug import _movement_layers as movement
from navai.debug import _sense_layers as senses
from navai.debug._drawing import Drawing
from navai.debug._inks import Ink
from navai.debug._moment import MOST_SUSPICIOUS, Ground, Moment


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
    legend: tuple[tuple[str, Ink], ...]
    default: bool
    static: bool


STATIC: dict[str, Callable[[Ground], Drawing]] = {
    each.__name__: each for each in (ground.navmesh, ground.links, ground.doors, ground.obstacles)
}
MOVING: dict[str, Callable[[Moment], Drawing]] = {
    each.__name__: each
    for each in (
        *(ground.occluders, movement.routes, senses.vision, senses.frustums, movement.paths, movement.velocities),
        *(movement.search, movement.cover, senses.sight, senses.memory, senses.noises, senses.shots),
    )
}

# The costly layers, which `Overlay.interval` applies to, by how far into an interval each is redrawn.
TURNS = {"vision": 0.25, "frustums": 0.25} | dict.fromkeys(("paths", "velocities", "cover", "sight", "memory"), 0.75)

_METER = {"calm": inks.CALM, "suspicious": inks.SUSPICIOUS, "detected": inks.BLOCKED}
_OFF_AT_FIRST = {"velocities", "cover"}
_WORDS: dict[str, tuple[str, dict[str, Ink]]] = {
    "navmesh": ("Where agents can walk, by area, island or tile.", {"plain ground, or the main island": inks.GROUND}),
    "links": (
        "Jumps, drops and ladders, with an arrowhead at each end that they lead to.",
        {"on": inks.LINK, "off": inks.SHUT_OFF, "not attached": inks.BLOCKED},
    ),
    "doors": ("Each door's volume.", {"open": inks.OPEN, "shut": inks.BLOCKED}),
    "obstacles": ("Solids carved out of the navmesh.", {"obstacle": inks.OBSTACLE}),
    "occluders": ("Volumes that block sight.", {"occluder": inks.OCCLUDER}),
    "routes": (f"Up to {movement.MOST_ROUTES} patrols, with a ring at each stop.", {"patrol": inks.ROUTE}),
    "vision": (f"The ground in sight, and the radius, of the selection and {senses.MOST_CONES} others.", _METER),
    "frustums": (f"The start of the frustum, for up to {senses.MOST_FRUSTUMS} of the selection.", _METER),
    "paths": (
        f"The way ahead of the selection and {movement.MOST_PATHS} others.",
        {"on its way": inks.PATH, "stuck, or cannot get there": inks.BLOCKED},
    ),
    "velocities": (
        f"Half a second of travel, for the selection and {movement.MOST_VELOCITIES} others.",
        {"velocity": inks.VELOCITY},
    ),
    "search": ("The places that searches have spread to.", {"not yet seen": inks.OBSTACLE, "cleared": inks.OPEN}),
    "cover": (
        "The scores behind the last choices of cover, firing position or flank: the selection's, or else anyone's.",
        {"worst": inks.POOR, "good": inks.VELOCITY, "best": inks.SHOT},
    ),
    "sight": (
        f"Rays to the target's head, chest and waist, from the selection and {MOST_SUSPICIOUS} others.",
        {"clear": inks.OPEN, "blocked": inks.BLOCKED},
    ),
    "memory": (f"The last known positions of the selection and {MOST_SUSPICIOUS} others.", _METER),
    "noises": (f"The latest {senses.MOST_NOISES} noises and alerts, spreading to their radii.", {"noise": inks.NOISE}),
    "shots": ("Tracers, and projectiles in flight.", {"shot": inks.SHOT}),
}

LAYERS: Mapping[str, Layer] = MappingProxyType(
    {
        name: Layer(name, description, tuple(legend.items()), name not in _OFF_AT_FIRST, name in STATIC)
        for name, (description, legend) in _WORDS.items()
    }
)
"""Every layer by name, in the order that they are drawn."""
