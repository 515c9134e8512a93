"""Everything that a program may rely on: public names, their arguments, and the command line. Run it to list them."""

import ast
import dataclasses
import enum
import importlib
import inspect
import re
import textwrap
from collections.abc import Iterator
from typing import Any

import pydantic
import typer

import navai

MODULES = (
    "navai",
    "navai.tree",
    "navai.tactics",
    "navai.behaviours",
    "navai.scenario",
    "navai.sweeps",
    "navai.files",
    "navai.portable",
    "navai.debug",
    "navai.inspector",
    "navai.inspector.render",
    "navai.demos",
    "navai.demos.kit",
    "navai.demos.kit.view",
    "navai.cli",
    "navai.integrations.panda3d",
    "navai.integrations.ursina",
    "navai.integrations.rapier",
    "navai.integrations.gymnasium",
    "navai.integrations.pettingzoo",
)

# Programs receive these, and do not construct them.
_MADE_BY_NAVAI = """
    Adaptation Adaptations
    AgentBehaviour BakeSettings Body Choice Clue Contact Diagram DiagramNode Divergence Estimate Event Events Hit Hits
    Input Layer Line Lines Model NavMesh Nearest NearestPoints Neighbours Noises Occluder Path PathExplanation Paths
    Pick PointExplanation Polygons Pose Post RayHit RayHits Recollection Recorder Report RiggedPrimitive Segments
    Hazard Station Stimulus MovementExplanation Shots SightExplanation Snapshot Spots Stats Sweep
    Transition VisibleGround Wall Walls
"""
_PROTOCOLS = ("__call__", "__contains__", "__enter__", "__getitem__", "__iter__", "__len__")


@dataclasses.dataclass(frozen=True)
class Entry:
    """A public name. `arguments` is empty for what is not called, and for a class that only navai makes."""

    name: str
    arguments: str = ""
    doc: str = ""
    writable: bool = False
    bases: tuple[str, ...] = ()
    members: tuple["Entry", ...] = ()


def entries(module_name: str) -> Iterator[Entry]:
    """What a module exports, apart from other modules."""
    module = importlib.import_module(module_name)
    for name in sorted(module.__all__, key=str.lower):
        value = getattr(module, name)
        if isinstance(value, type):
            yield _class(name, value)
        elif inspect.isfunction(value):
            yield Entry(name, _arguments(value), _doc(value))
        elif not inspect.ismodule(value):
            yield Entry(name)


def lines() -> Iterator[str]:
    """The whole surface, one promise to a line."""
    for module in MODULES:
        for entry in entries(module):
            yield from _lines(module, entry)
    commands: Any = typer.main.get_command(importlib.import_module("navai.cli._main").app)
    for name, command in sorted(commands.commands.items()):
        for parameter in command.params:
            yield f"navai {name} {' '.join(parameter.opts + parameter.secondary_opts)}"


def _lines(owner: str, entry: Entry) -> Iterator[str]:
    bases = f" < {', '.join(entry.bases)}" if entry.bases else ""
    yield f"{owner}.{entry.name}{entry.arguments}{bases}{' = ...' if entry.writable else ''}"
    for member in entry.members:
        yield from _lines(f"{owner}.{entry.name}", member)


def _class(name: str, kind: type) -> Entry:
    # What a public base class gives is listed there.
    public = [base for base in kind.__mro__[1:] if _exported_as(base)]
    own = [base for base in kind.__mro__ if _is_ours(base) and not any(base in each.__mro__ for each in public)]
    members: dict[str, Entry] = {}
    for base in reversed(own):
        members |= {field: Entry(field) for field in _fields(base) if not field.startswith("_")}
        for key, value in vars(base).items():
            if key in _PROTOCOLS or not (key.startswith("_") or key == "model_config"):
                members[key] = _member(key, value, _doc(getattr(kind, key, None)))
    if issubclass(kind, enum.Enum):
        members |= {key: Entry(key, f" = {item.value!r}") for key, item in kind.__members__.items()}
    bases = tuple(
        _exported_as(base) or base.__name__
        for base in kind.__bases__
        if base in public or issubclass(base, BaseException)
    )
    listed = tuple(members[key] for key in sorted(members, key=str.lower))
    return Entry(name, _arguments(kind) if _is_constructed(kind) else "", _doc(kind), bases=bases, members=listed)


def _member(name: str, value: Any, doc: str) -> Entry:
    if isinstance(value, type):
        return _class(name, value)
    if isinstance(value, classmethod | staticmethod):
        value = value.__func__
    if inspect.isfunction(value):
        return Entry(name, _arguments(value), _doc(value) or doc)
    if isinstance(value, property):
        return Entry(name, doc=_doc(value), writable=value.fset is not None)
    return Entry(name, doc=getattr(value, "__dict__", {}).get("__doc__") or "")


def _fields(kind: type) -> Iterator[str]:
    """Those that a class declares, and those that its constructor sets."""
    yield from inspect.get_annotations(kind)
    if inspect.isfunction(constructor := vars(kind).get("__init__")) and not dataclasses.is_dataclass(kind):
        for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(constructor)))):
            if (
                isinstance(node, ast.Attribute)
                and isinstance(node.ctx, ast.Store)
                and ast.unparse(node.value) == "self"
            ):
                yield node.attr


def _is_constructed(kind: type) -> bool:
    if issubclass(kind, enum.Enum | BaseException | pydantic.BaseModel) or kind.__name__ in _MADE_BY_NAVAI.split():
        return False
    # These two share their names with classes that programs do construct.
    if kind in (navai.tree.Node, importlib.import_module("navai.integrations.rapier").Character):
        return False
    return inspect.isfunction(vars(kind).get("__init__")) or issubclass(kind, tuple)


def _arguments(function: Any) -> str:
    signature = inspect.signature(function)
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in signature.parameters.values()
        if parameter.name not in ("self", "cls")
    ]
    text = str(signature.replace(parameters=parameters, return_annotation=signature.empty))
    return re.sub(r"<(\w+\.\w+): [^>]*>", r"\1", text)


def _doc(value: Any) -> str:
    return inspect.cleandoc(value.__doc__ or "") if value is not None else ""


def _is_ours(kind: type) -> bool:
    return kind.__module__.partition(".")[0] == "navai"


def _exported_as(kind: type) -> str:
    """A class's public name, with its module; empty if it has none."""
    for module in map(importlib.import_module, MODULES):
        if kind.__name__ in module.__all__ and getattr(module, kind.__name__) is kind:
            return f"{module.__name__}.{kind.__name__}"
    return ""


if __name__ == "__main__":
    print(*lines(), sep="\n")
