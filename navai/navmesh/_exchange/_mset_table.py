"""The JSON table beside an MSET file, with the names, costs and doors that Detour's format has no room for."""

import hashlib
import json
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from navai._archive import reading
from navai._arguments import as_integer
from navai._errors import FileError, NavaiWarning
from navai._files import read_file
from navai._text import decode
from navai.navmesh._contents import Contents
from navai.navmesh._exchange import _records
from navai.navmesh._exchange._export_context import ExportContext
from navai.navmesh._exchange._indexing import Indices
from navai.navmesh._exchange._records import Record

_FORMAT = "navai MSET table"
_MOST_AREA_ID = 63


@dataclass(frozen=True, eq=False)
class Table:
    """What a table says. `areas` and `polygon_doors` have a row for each ground polygon of its MSET file."""

    contents: Contents
    areas: Indices
    polygon_doors: list[tuple[int, ...]]


def table_beside(file: Path) -> Path:
    """The whole name is kept, since "level.json" may well be something else."""
    return file.with_name(file.name + ".json")


def is_table(content: bytes) -> bool:
    """Whether a file is one of these tables, or was before it was damaged."""
    return f'"{_FORMAT}"' in decode(content)[0]


def write_table(context: ExportContext, mset: bytes, ground: NDArray[np.int64], links: NDArray[np.int64]) -> bytes:
    """`ground` and `links` pair each of Detour's references with the polygon or the link of ours that it is part of."""
    doors = [_records.door_record(*door) for door in zip(context.doors, context.open_doors, strict=True)]
    ways = [_records.link_record(*link) for link in zip(context.links, context.enabled_links, strict=True)]
    for record in (*doors, *ways):
        record["polygons"] = []
    for reference, polygon in ground.tolist():
        for door in context.polygon_doors[polygon]:
            doors[door]["polygons"].append(reference)
    for reference, link in links.tolist():
        ways[link]["polygons"].append(reference)
    areas = [{"name": name, "cost": cost} for name, cost in context.area_costs.items()]
    fields = [f'"format": "{_FORMAT}"', f'"version": {_records.VERSION}', f'"sha256": "{_digest(mset)}"']
    for key, records in (("areas", areas), ("doors", doors), ("links", ways)):
        rows = ",".join("\n  " + json.dumps({"id": index} | record) for index, record in enumerate(records))
        fields.append(f'"{key}": [{rows}]')
    return ("{\n " + ",\n ".join(fields) + "\n}\n").encode()


def read_table(file: Path, mset: bytes, references: Indices, area_ids: Indices) -> Table | None:
    """The table in a file, if there is one and it is this MSET's, whose polygons have these references and areas."""
    if not file.is_file() or not is_table(content := read_file(file)):
        return None
    with reading(file):
        try:
            table = json.loads(decode(content)[0])
        except json.JSONDecodeError as error:
            raise FileError(f"it is not sound JSON ({error}); export the navmesh again") from None
        _records.check_version(table)
        if table["sha256"] == _digest(mset):
            return _checked(table, references, area_ids)
    warnings.warn(
        f"{file} was written with another MSET file, so its doors, names and costs are not used; "
        "export the navmesh again, or delete the table",
        NavaiWarning,
        stacklevel=5,
    )
    return None


def _digest(mset: bytes) -> str:
    return hashlib.sha256(mset).hexdigest()


def _checked(table: Record, references: Indices, area_ids: Indices) -> Table:
    contents, numbers = Contents(), np.full(_MOST_AREA_ID + 1, -1)
    for area in table["areas"]:
        _records.add_area(contents, area)
        numbers[as_integer("an area's id", area["id"], 0, _MOST_AREA_ID)] = [*contents.area_costs].index(area["name"])
    if len(unnamed := area_ids[numbers[area_ids] < 0]):
        raise FileError(f"it does not list the area with the id {unnamed[0]}")
    rows = {reference: row for row, reference in enumerate(references.tolist())}
    over: dict[int, list[int]] = {}
    for number, door in enumerate(table["doors"]):
        _records.add_door(contents, door)
        for reference in set(door["polygons"]):
            if reference not in rows:
                raise FileError(f"the door {door['name']!r} names a polygon that is not in the MSET file")
            over.setdefault(rows[reference], []).append(number)
    for link in table["links"]:
        _records.add_link(contents, *_records.checked_link(link))
    return Table(contents, numbers[area_ids], [tuple(over.get(row, ())) for row in range(len(references))])
