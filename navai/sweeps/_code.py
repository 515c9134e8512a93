"""Texts that change whenever the code that a sweep runs does: navai's own, and that of a user's behaviours."""

import ast
import hashlib
import inspect
import re
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from functools import cache
from importlib import import_module, metadata
from importlib.machinery import PathFinder
from importlib.util import resolve_name
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from navai._native import core

_SIMULATING = ("behaviours", "mind", "navmesh", "scenario", "sweeps", "tactics", "world")
_MUTATORS = {"add", "append", "clear", "extend", "insert", "pop", "remove", "setdefault", "update"}
_DEEPEST = 20


@cache
def navai_code() -> list[str]:
    """Its version, and its files, since a checkout changes while its version does not."""
    folders = [Path(inspect.getfile(import_module(f"navai.{name}"))).parent for name in _SIMULATING]
    files = [Path(core.__file__), *(file for folder in folders for file in sorted(folder.rglob("*.py")))]
    return [metadata.version("navai"), *(hashlib.sha256(file.read_bytes()).hexdigest() for file in files)]


def users_code(classes: Iterable[type]) -> list[str]:
    """The classes' modules, all that those import, and their constants as they are now. Comments do not count."""
    kinds = [base for kind in classes for base in kind.__mro__ if not _is_given(base.__module__)]
    reader = _Reader({kind.__module__.partition(".")[0] for kind in kinds})
    for kind in kinds:
        reader.definition(kind)
    return sorted(reader.texts)


class _Reader:
    def __init__(self, own_packages: set[str]) -> None:
        self.texts: set[str] = set()
        self._own_packages = own_packages
        self._modules: set[tuple[str, bool]] = set()
        self._definitions: set[object] = set()

    def definition(self, thing: Any) -> None:
        """A class or a function."""
        if thing.__module__ != "__main__":
            self.module(thing.__module__)
        if thing in self._definitions or (thing.__module__ != "__main__" and "<locals>" not in thing.__qualname__):
            return
        # A script also holds the call to `sweep`, whose seeds may change. So only what is used of it counts.
        self._definitions.add(thing)
        members = vars(thing).values() if isinstance(thing, type) else [thing]
        functions = [each for each in (getattr(m, "__func__", m) for m in members) if isinstance(each, FunctionType)]
        try:
            text = inspect.getsource(thing)
        except (OSError, TypeError):  # It was typed at a prompt, or in a notebook.
            text = " ".join(word for each in functions for word in _words(each.__code__))
            text += " ".join(self._value(each) for each in members)
        self.texts.add(text)
        known = dict(vars(sys.modules["__main__"])) if thing.__module__ == "__main__" else {}
        for function in functions:
            known |= inspect.getclosurevars(function).nonlocals
        changing = _changing(_syntax(getattr(sys.modules.get(thing.__module__), "__file__", None)))
        for name in set(re.findall(r"\w+", text)) & known.keys() - changing:
            self.texts.add(f"{name} = {self._value(known[name])}")
        with suppress(SyntaxError):
            self._imports(ast.parse(inspect.cleandoc("\n" + text)), "", False)

    def module(self, name: str, is_loaded: bool = True) -> None:
        """A module. One that a function imports is only sometimes loaded, so its file alone counts."""
        if (name, is_loaded) in self._modules or name == "__main__" or _is_given(name):
            return
        self._modules.add((name, is_loaded))
        file, package = _file_of(name), name.partition(".")[0]
        if file and package not in self._own_packages and _is_installed(file):
            self.texts.add(f"{package} {_version_of(package)}")
            return
        syntax = _syntax(file)
        self.texts.add(ast.dump(syntax))
        self._imports(syntax, name if file and Path(file).stem == "__init__" else name.rpartition(".")[0], is_loaded)
        if not is_loaded:
            return
        changing = _changing(syntax)
        assigned = {each.id for each in ast.walk(syntax) if isinstance(each, ast.Name)} - changing
        for key, value in list(getattr(sys.modules.get(name), "__dict__", {}).items()):
            if key in assigned and not key.startswith("__") and not callable(value):
                self.texts.add(f"{key} = {self._value(value)}")

    def _imports(self, syntax: ast.AST, package: str, is_loaded: bool) -> None:
        late = set(_in_functions(syntax))
        for node in ast.walk(syntax):
            names = []
            if isinstance(node, ast.Import):
                names = [each.name for each in node.names]
            elif isinstance(node, ast.ImportFrom):
                with suppress(ImportError):
                    base = resolve_name("." * node.level + (node.module or ""), package)
                    names = [base, *(f"{base}.{each.name}" for each in node.names)]
            for name in names:
                if not _is_given(name) and _file_of(name):
                    self.module(name, is_loaded and node not in late and name in sys.modules)

    def _value(self, value: Any, depth: int = 0) -> str:
        """Data in words, which is how the content of a file that was read on import comes to count."""
        if isinstance(value, ModuleType):
            self.module(value.__name__)
        elif isinstance(value, type | FunctionType):
            self.definition(value)
        elif isinstance(value, str | bytes | int | float | Enum | np.generic | None):
            return repr(value)
        elif isinstance(value, np.ndarray) and value.dtype != object:
            return hashlib.sha256(value.tobytes()).hexdigest()
        elif depth < _DEEPEST and isinstance(value, Mapping | list | tuple | set | frozenset):
            parts = [self._value(each, depth + 1) for each in (value.items() if isinstance(value, Mapping) else value)]
            return f"({', '.join(sorted(parts) if isinstance(value, set | frozenset) else parts)})"
        elif depth < 2 and (hasattr(value, "__dataclass_fields__") or hasattr(value, "model_dump")):
            return self._value(getattr(value, "__dict__", None), depth + 1)
        return ""


def _is_given(module: str) -> bool:
    return (package := module.partition(".")[0]) == "navai" or package in sys.stdlib_module_names


def _is_installed(file: str) -> bool:
    return "site-packages" in Path(file).parts or Path(file).is_relative_to(sysconfig.get_path("purelib"))


def _version_of(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:  # Its distribution has another name.
        return str(getattr(sys.modules.get(package), "__version__", ""))


def _file_of(name: str) -> str | None:
    """Without importing anything."""
    if name in sys.modules:
        return getattr(sys.modules[name], "__file__", None)
    folders, spec = None, None
    for part in name.split("."):
        if (spec := PathFinder.find_spec(part, folders)) is None:
            return None
        folders = list(spec.submodule_search_locations or ())
    return spec.origin if spec else None


def _syntax(file: str | None) -> ast.AST:
    """A file's code. One that is not Python, such as an extension, stands as a hash."""
    try:
        content = Path(file).read_bytes() if file else b""
    except OSError:
        content = b""
    try:
        return ast.parse(content)
    except (SyntaxError, ValueError):
        return ast.Constant(hashlib.sha256(content).hexdigest())


def _in_functions(syntax: ast.AST) -> Iterator[ast.AST]:
    for each in ast.walk(syntax):
        if isinstance(each, ast.FunctionDef | ast.Lambda):
            yield from ast.walk(each)


def _changing(syntax: ast.AST) -> set[str]:
    """The names that functions change, such as logs and counters. They are no constants."""
    names = set()
    for node in _in_functions(syntax):
        if isinstance(node, ast.Global | ast.Nonlocal):
            names.update(node.names)
        elif isinstance(node, ast.Subscript | ast.Attribute) and isinstance(node.value, ast.Name):
            is_written = not isinstance(node.ctx, ast.Load) or getattr(node, "attr", "") in _MUTATORS
            names.update([node.value.id] if is_written else [])
    return names


def _words(code: CodeType) -> Iterator[str]:
    yield from (code.co_code.hex(), *code.co_names, *code.co_freevars)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _words(constant)
        else:
            yield repr(sorted(constant, key=repr) if isinstance(constant, frozenset) else constant)
