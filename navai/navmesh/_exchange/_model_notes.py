"""The JSON that goes into a .glb or an .obj with whatever tags cannot say, or another program must not walk on."""

import json
import re
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from navai._archive import reading
from navai._arguments import Floats, as_choice, as_floats, as_integer, as_name
from navai._errors import FileError, LevelError
from navai._files import read_file
from navai._text import decode
from navai.level import Level, Volume
from navai.navmesh._contents import Contents, Shape
from navai.navmesh._exchange import _records
from navai.navmesh._exchange._assembly import AgentSize
from navai.navmesh._exchange._records import Record

NOTES_KEY = "navai"  # In a glTF node's extras.
MOST_TAGGED_COST = 1e6

# Some OBJ readers have room for only short lines, and the bars keep a line's own spaces and backslashes from its end.
_COMMENT_WIDTH = 100
_COMMENT = re.compile(r"^# navai \|(.*)\|[ \t]*$", re.MULTILINE)


def as_comments(notes: str) -> list[str]:
    """The lines of an OBJ file that hold its notes."""
    return [f"# navai |{notes[start : start + _COMMENT_WIDTH]}|" for start in range(0, len(notes), _COMMENT_WIDTH)]


@dataclass(frozen=True, eq=False)
class Doorway:
    """Ground of one area under some doors: a node's, if it is open, and otherwise triangles of shape (n, 3, 3)."""

    doors: tuple[int, ...]
    area: str
    node: str | None
    triangles: Floats


@dataclass(frozen=True, eq=False)
class Notes:
    """A model's markup, with what navai noted when it exported it. Tags win, since an editor can change them.

    Attributes:
        area_names: The true name of each area that the markup names.
        volumes: The markup's doors and volumes, which the faces are not yet cut by.
    """

    agent: AgentSize
    contents: Contents
    area_names: dict[str, str]
    doorways: list[Doorway]
    volumes: list[Shape]

    @classmethod
    def of(cls, model: Level) -> Self:
        """A model that navai did not export has only its markup."""
        marked = Contents.of_level(model)
        try:
            with reading(f"navai's notes in {model.source or 'the model'}"):
                text, to_world = _find(model)
                if text:
                    return cls._checked(json.loads(text), to_world, marked)
        except FileError as error:
            raise LevelError(f"{error}; export the navmesh again") from None
        return cls(AgentSize(), marked, {name: name for name in marked.area_costs}, [], list(marked.shapes.values()))

    @classmethod
    def _checked(cls, notes: Record, to_world: Floats, marked: Contents) -> Self:
        def placed(points: Floats) -> Floats:
            return as_floats("a point", points @ to_world[:3, :3].T + to_world[:3, 3], "finite")

        _records.check_version(notes)
        contents, names = Contents(), {}
        for area in notes["areas"]:
            names[as_name("an area's tag", area["tag"])] = area["name"]
            _records.add_area(contents, area)
        for tag, cost in marked.area_costs.items():
            contents.add_area(names.setdefault(tag, tag))
            contents.area_costs[names[tag]] = cost

        for door in notes["doors"]:
            volume = _records.door_volume(door)
            corners = [np.insert(volume.outline, 1, height, axis=1) for height in (volume.bottom, volume.top)]
            _records.add_door(contents, door, Volume.convex(placed(np.concatenate(corners))))
        doorways = [
            Doorway(
                tuple(sorted({as_integer("a door's id", door, 0, len(notes["doors"]) - 1) for door in each["doors"]})),
                as_choice("a doorway's area", each["area"], contents.area_costs),
                as_name("a node", each["node"]) if "node" in each else None,
                placed(as_floats("triangles", each.get("triangles", []), "numbers").reshape(-1, 3, 3)),
            )
            for each in notes["doorways"]
        ]
        for shape in marked.shapes.values():
            if shape.kind == "door":
                contents.add_door(shape, not marked.shut_doors[shape.door])
            else:
                contents.add_shape(replace(shape, name=names[shape.name]) if shape.kind == "area" else shape)

        tagged = {number: replace(link, area=names[link.area]) for number, link in marked.links.items()}
        numbers = {link.name: number for number, link in reversed(tagged.items())}
        for record in notes["links"]:
            link, enabled = _records.checked_link(record)
            if "node" not in record:
                start, end = placed(np.array([link.start, link.end])).tolist()
                _records.add_link(contents, replace(link, start=tuple(start), end=tuple(end)), enabled)
            elif (number := numbers.pop(record["node"], None)) is not None:
                node = tagged.pop(number)
                link = replace(node, name=link.name, cost=link.cost if node.cost == MOST_TAGGED_COST else node.cost)
                _records.add_link(contents, link, number not in marked.disabled_links)
        for number, link in tagged.items():
            _records.add_link(contents, link, number not in marked.disabled_links)
        agent = AgentSize.checked(notes["agent_radius"], notes["agent_height"], notes["max_climb"])
        return cls(agent, contents, names, doorways, list(contents.shapes.values())[len(notes["doors"]) :])


def _find(model: Level) -> tuple[str, Floats]:
    """The notes, and the transform that the model was loaded with."""
    for node in model.nodes:
        if node.name == NOTES_KEY and isinstance(text := node.extras.get(NOTES_KEY), str):
            return text, node.matrix
    file = model.files[0] if model.files else None
    if file and file.suffix.lower() == ".obj" and file.is_file():
        return "".join(_COMMENT.findall(decode(read_file(file))[0])), model.nodes[0].matrix
    return "", np.eye(4)
