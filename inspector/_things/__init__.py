"""All that can be placed or set in a scene, as plain data."""

from typing import Annotated

import pydantic

from navai.inspector._things.agents import Cast, StandInPlayer, stand_in
from navai.inspector._things.base import Loop, Placeable, Thing
from navai.inspector._things.paths import Link, Route, Station
from navai.inspector._things.solids import Area, Door, Hazard, Obstacle, Occluder, Solid
from navai.inspector._things.values import Relation, Value

__all__ = [
    "FIXTURES",
    "AnyThing",
    "Area",
    "Cast",
    "Door",
    "Hazard",
    "Link",
    "Loop",
    "Obstacle",
    "Occluder",
    "Placeable",
    "Relation",
    "Route",
    "Solid",
    "StandInPlayer",
    "Station",
    "Thing",
    "Value",
    "stand_in",
]

AnyThing = Annotated[
    Cast | StandInPlayer | Route | Link | Station | Obstacle | Area | Door | Occluder | Hazard | Relation | Value,
    pydantic.Field(discriminator="kind"),
]
FIXTURES: tuple[type[Placeable], ...] = (Route, Door, Obstacle, Link, Station, Hazard, Area, Occluder)
"""The kinds that are listed one by one."""
