"""The user's own modules, what each imports, and which must run again after an edit."""

import ast
import importlib.util
import inspect
import os
import struct
import sys
import sysconfig
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType

_STANDARD_LIBRARY = sysconfig.get_path("stdlib") + os.sep
_EXAMPLES = ("navai.behaviours.", "navai.demos.")  # Written as a user's code is, so they may be edited like it.


@dataclass(frozen=True)
class Import:
    """`from module import name as alias`; or, with no name, `import module`."""

    module: str
    name: str = ""
    alias: str = ""


def is_own(file: str) -> bool:
    """Whether a file is source that was not installed."""
    return file.endswith(".py") and not file.startswith(_STANDARD_LIBRARY) and f"-packages{os.sep}" not in file


def own_modules() -> dict[str, Path]:
    """The file of each imported module that the user might edit, by name. A packed game has none."""
    if getattr(sys, "frozen", False):
        return {}
    found = {}
    for name, module in sys.modules.copy().items():
        if type(module) is ModuleType and (name.partition(".")[0] != "navai" or name.startswith(_EXAMPLES)):
            file = vars(module).get("__file__")
            if isinstance(file, str) and is_own(file) and vars(module).get("__name__") == name:
                found[name] = Path(file).absolute()
    return found


def edited_since_import(name: str, file: Path) -> bool:
    """By the time and size that Python noted in its byte code. Without that, nothing can be told."""
    spec = vars(sys.modules[name]).get("__spec__")
    if sys.dont_write_bytecode or spec is None or type(spec.loader) is not SourceFileLoader or not spec.cached:
        return False
    with suppress(OSError, struct.error), Path(spec.cached).open("rb") as stream:
        (flags, *noted), status = struct.unpack("<4x3I", stream.read(16)), file.stat()
        return not flags and noted != [int(status.st_mtime) & 0xFFFFFFFF, status.st_size & 0xFFFFFFFF]
    return False


def scripts(files: dict[str, Path]) -> set[str]:
    """The main script, and any module whose body is still running, as one is that holds the game's loop."""
    found, frame = {"__main__"}, inspect.currentframe()
    while frame:
        if frame.f_code.co_name == "<module>":
            found.add(frame.f_globals.get("__name__", ""))
        frame = frame.f_back
    running = {files[name] for name in found if name in files}
    return {name for name, file in files.items() if file in running}


class ImportGraph:
    """Reads modules' imports from their files as they are now, when they are first wanted."""

    def __init__(self, files: dict[str, Path]) -> None:
        self.files = files
        self._imports: dict[str, list[Import]] = {}

    def imports(self, name: str) -> list[Import]:
        """Those of the user's own modules. A file that cannot be read has none."""
        if name not in self._imports:
            found = self._imports[name] = []
            with suppress(OSError, SyntaxError, ValueError, ImportError):
                tree, package = ast.parse(self.files[name].read_bytes()), vars(sys.modules[name]).get("__package__")
                found += (each for each in self._imports_in(tree, package) if each.module in self.files)
        return self._imports[name]

    def used_by(self, names: Collection[str]) -> list[str]:
        """Some modules and all that they import, each after its own imports."""
        order: list[str] = []
        seen: set[str] = set()

        def visit(name: str) -> None:
            if name not in seen:
                seen.add(name)
                for each in self.imports(name):
                    visit(each.module)
                order.append(name)

        for name in sorted(names):
            visit(name)
        return order

    def stale(self, order: list[str], edited: Collection[str]) -> list[str]:
        """Those in an order that were edited, or import one that was, however indirectly."""
        found = set(edited).intersection(order)
        while more := {name for name in order if any(each.module in found for each in self.imports(name))} - found:
            found |= more
        return [name for name in order if name in found]

    def _imports_in(self, node: ast.AST, package: str | None) -> Iterator[Import]:
        if isinstance(node, ast.Import):
            yield from (Import(each.name) for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            for each in node.names:
                inner = f"{module}.{each.name}"
                yield Import(inner) if inner in self.files else Import(module, each.name, each.asname or each.name)
        elif not isinstance(node, ast.expr):
            for_typing = isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING")
            for child in node.orelse if isinstance(node, ast.If) and for_typing else ast.iter_child_nodes(node):
                yield from self._imports_in(child, package)
