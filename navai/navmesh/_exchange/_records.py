"""Doors and links as JSON, for what an export's own format cannot say. docs/exchange.md lists the fields."""

from dataclasses import asdict, fields
from typing import Any, TypeAlias

from navai._arguments import as_flag, as_integer, as_name
from navai._errors import FileError
from navai.level import Volume
from navai.level._tag_syntax import DOOR_RULES
from navai.navmesh._contents import Contents, LinkRecord, Shape, as_area_cost, checked_traits

Record: TypeAlias = dict[str, Any]

VERSION = 1


def check_version(record: Record) -> None:
    """Refuse what a later navai wrote."""
    if (version := as_integer("version", record["version"], 1, 2**31 - 1)) > VERSION:
        raise FileError(f"it has format version {version}, and this navai reads up to {VERSION}; upgrade navai")


def add_area(contents: Contents, record: Record) -> None:
    """Check an area's name and cost, and add it."""
    contents.add_area(as_name("an area's name", record["name"]))
    contents.area_costs[record["name"]] = as_area_cost("an area's cost", record["cost"])


def door_record(door: Shape, is_open: bool) -> Record:
    """What `add_door` reads."""
    volume = {"outline": door.volume.outline.tolist(), "bottom": door.volume.bottom, "top": door.volume.top}
    rules = {name: value for name, value in door.record().items() if name in DOOR_RULES}
    return {"name": door.name, "is_open": is_open, "see_through": door.see_through, **volume, **rules}


def add_door(contents: Contents, record: Record, volume: Volume | None = None) -> None:
    """Check a door, and add it as one that is already part of the tiles. `volume` stands in for its own."""
    name, see_through = as_name("a door's name", record["name"]), as_flag("see_through", record["see_through"])
    rules = checked_traits({rule: record[rule] for rule in DOOR_RULES if rule in record})
    door = Shape("door", name, volume or door_volume(record), see_through, baked=True, **rules)
    contents.add_door(door, as_flag("is_open", record["is_open"]))


def door_volume(record: Record) -> Volume:
    """The space that a door fills."""
    return Volume(record["outline"], record["bottom"], record["top"])


def link_record(link: LinkRecord, enabled: bool) -> Record:
    """What `checked_link` reads."""
    return asdict(link) | {"enabled": enabled}


def checked_link(record: Record) -> tuple[LinkRecord, bool]:
    """A link, and whether it is enabled."""
    link = LinkRecord.checked(**{field.name: record[field.name] for field in fields(LinkRecord)})
    return link, as_flag("enabled", record["enabled"])


def add_link(contents: Contents, link: LinkRecord, enabled: bool) -> None:
    """Add a link in the state that it was exported in."""
    number = contents.add_link(link)
    if not enabled:
        contents.disabled_links.add(number)
