"""Running a module again so that its classes and functions stay the objects that they were.

A game holds those in places that nothing could find, so each is given its new contents as its statement runs.
"""

import ast
import inspect
import sys
from abc import ABC, ABCMeta, update_abstractmethods
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from copy import copy
from enum import Enum
from functools import partial
from pathlib import Path
from types import CellType, FunctionType
from typing import Any

import pydantic

from navai.mind._behaviour import AgentBehaviour
from navai.mind._reloading.modules import Import

_KEEP = "__navai_keep__"
_MISSING: Any = object()
_OF_A_FUNCTION = ("__code__", "__defaults__", "__kwdefaults__", "__doc__", "__annotations__", "__dict__")
_OF_THE_CLASS_ITSELF = ("__dict__", "__weakref__", "_abc_impl")


class _Discarded(ABC):  # noqa: B024  # A behaviour's bases can be changed only for one of the same layout.
    """The base of a class whose contents have gone to its namesake, so that no search of subclasses finds it."""


class Revision:
    """All that one reload has changed, which `swap` takes back and makes again.

    Attributes:
        behaviours: The classes of behaviour that have changed.
        lost: Those that their modules no longer define.
    """

    def __init__(self) -> None:
        self.behaviours: set[type[AgentBehaviour]] = set()
        self.lost: list[type[AgentBehaviour]] = []
        self._classes: set[type] = set()
        self._others: list[tuple[Callable[[Any], Any], Any]] = []  # What exchanges a part, and its other version.
        self._rebound: dict[str, dict[str, tuple[Any, Any]]] = {}  # By module and name, the old value and the new.

    def swap(self) -> None:
        """Go from the new code to the old, or back."""
        self._others = [(exchange, exchange(other)) for exchange, other in reversed(self._others)]

    def run(self, name: str, file: Path) -> None:
        """Run a module's source in the namespace that it has."""
        space, tree = vars(sys.modules[name]), ast.parse(file.read_bytes(), str(file))
        _decorate(tree)
        code, before = compile(ast.fix_missing_locations(tree), str(file), "exec", dont_inherit=True), dict(space)
        waiting = dict(_definitions(before, name, ""))
        space[_KEEP] = partial(self._keep, waiting)
        try:
            exec(code, space)
        finally:
            del space[_KEEP]
            for key, old in before.items():  # Agents have the old one, and `has_behaviour` goes by identity.
                if isinstance(old, AgentBehaviour) and type(space.get(key)) is type(old):
                    space[key] = old
            for key in before.keys() | space.keys():
                if (old := before.get(key, _MISSING)) is not (new := space.get(key, _MISSING)):
                    self._others.append((partial(_exchange_name, space, key), old))
                    self._rebound.setdefault(name, {})[key] = old, new
        self.lost += [
            each
            for key, each in waiting.items()
            if isinstance(each, type) and issubclass(each, AgentBehaviour) and "." not in key
        ]

    def follow(self, name: str, imports: Iterable[Import]) -> None:
        """Give a module that is not run again the new values of the names that it has imported."""
        space = vars(sys.modules[name])
        for each in imports:
            for key, (old, new) in list(self._rebound.get(each.module, {}).items()):
                alias = key if each.name == "*" else each.alias
                if each.name in (key, "*") and old is not _MISSING and space.get(alias, _MISSING) is old:
                    exchange = partial(_exchange_name, space, alias)
                    self._others.append((exchange, exchange(new)))
                    self._rebound.setdefault(name, {})[alias] = old, new

    def declare_subclasses(self) -> None:
        """Bring up to date those that were not run again, such as the main script's."""
        kinds = {kind for kind in AgentBehaviour._kinds() if self._classes.intersection(kind.__mro__)} - self._classes
        for kind in sorted(kinds, key=lambda kind: len(kind.__mro__)):
            assert issubclass(kind, AgentBehaviour)
            self._others.append((partial(_exchange_class, kind), _contents(kind)))
            self.behaviours.add(kind)
            _inherit_settings(kind)
            kind._declare()

    def _keep(self, waiting: dict[str, Any], new: Any) -> Any:
        """The innermost decorator of each definition."""
        old = waiting.pop(new.__qualname__, None)
        if isinstance(new, FunctionType):
            if type(old) is not FunctionType or old.__code__.co_freevars != new.__code__.co_freevars:
                return new
            exchange = partial(_exchange_function, old)
            self._others.append((exchange, exchange([getattr(new, each) for each in _OF_A_FUNCTION])))
            return old
        if isinstance(old, type) and issubclass(old, Enum) and issubclass(new, Enum):  # Members go by identity too.
            same = [(each.name, each.value) for each in old] == [(each.name, each.value) for each in new]
            return old if same else new
        if not (_is_plain(old) and _is_plain(new)):
            return new
        exchange = partial(_exchange_class, old)
        self._others.append((exchange, exchange(_contents(new))))
        self._classes.add(old)
        for cell in _class_cells(new):
            cell.cell_contents = old
        with suppress(TypeError):
            new.__bases__ = (_Discarded,)
        if issubclass(old, AgentBehaviour):
            self.behaviours.add(old)
            old._declare()
        return old


def _inherit_settings(kind: Any) -> None:
    """Give `Settings` that were derived from a base's old ones the new ones' fields."""
    if "Settings" not in vars(kind):
        return
    written = kind._written_settings = vars(kind).get("_written_settings", kind.Settings)
    fields: dict[str, Any] = {
        name: (field.annotation, copy(field))
        for base in reversed(kind.__bases__)
        if issubclass(base, AgentBehaviour) and not issubclass(written, base.Settings)
        for name, field in base.Settings.model_fields.items()
        if name not in inspect.get_annotations(written)
    }
    if fields:
        kind.Settings = pydantic.create_model("Settings", __base__=written, __module__=kind.__module__, **fields)
        kind.Settings.__qualname__ = written.__qualname__


def _decorate(node: ast.AST) -> None:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.ClassDef | ast.FunctionDef):
            child.decorator_list.append(ast.copy_location(ast.Name(_KEEP, ast.Load()), child))
        if not isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.expr):
            _decorate(child)


def _definitions(space: Any, module: str, prefix: str) -> Iterator[tuple[str, Any]]:
    """The classes and the undecorated functions that a module's own statements made, by qualified name."""
    for key, value in space.items():
        if isinstance(value, type | FunctionType) and (value.__module__, value.__qualname__) == (module, prefix + key):
            if _is_plain(value):  # Any other is made anew, and `super()` in its old methods would mean the old one.
                yield from _definitions(vars(value), module, f"{prefix}{key}.")
            if not hasattr(value, "__wrapped__"):
                yield prefix + key, value


def _is_plain(kind: object) -> bool:
    return type(kind) in (type, ABCMeta) and "__slots__" not in vars(kind)


def _class_cells(kind: type) -> Iterator[CellType]:
    """What `super()` reads in its methods."""
    waiting = list(vars(kind).values())
    for value in waiting:
        if isinstance(value, FunctionType):
            cells = dict(zip(value.__code__.co_freevars, value.__closure__ or (), strict=True))
            if "__class__" in cells and cells["__class__"].cell_contents is kind:
                yield cells["__class__"]
        if len(waiting) < 10_000 and not isinstance(value, type):  # A mock has every attribute, without end.
            inner = (getattr(value, name, None) for name in ("__wrapped__", "__func__", "fget", "fset", "func"))
            waiting += [each for each in inner if each is not None]


def _contents(kind: type) -> tuple[tuple[type, ...], dict[str, Any]]:
    return kind.__bases__, {key: value for key, value in vars(kind).items() if key not in _OF_THE_CLASS_ITSELF}


def _exchange_class(kind: type, contents: tuple[tuple[type, ...], dict[str, Any]]) -> Any:
    before, (bases, members) = _contents(kind), contents
    if kind.__bases__ != bases:
        kind.__bases__ = bases
    for key in before[1].keys() - members.keys():
        delattr(kind, key)
    for key, value in members.items():
        setattr(kind, key, value)
    update_abstractmethods(kind)
    return before


def _exchange_function(function: FunctionType, values: list[Any]) -> Any:
    before = [getattr(function, name) for name in _OF_A_FUNCTION]
    for name, value in zip(_OF_A_FUNCTION, values, strict=True):
        setattr(function, name, value)
    return before


def _exchange_name(space: dict[str, Any], key: str, value: Any) -> Any:
    before = space.pop(key, _MISSING)
    if value is not _MISSING:
        space[key] = value
    return before
