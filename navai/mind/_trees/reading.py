"""Noting what a leaf's function reads as it runs, to say afterwards why it failed.

Nothing is asked twice, since asking may change the world: a profile hook sees what the function's own calls return.
"""

import ast
import inspect
import linecache
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, reduce
from itertools import islice
from types import CodeType, FrameType
from typing import Any

import numpy as np

from navai.mind._trees.node import Function
from navai.world import Agent, Agents

_MOST_READ, _MOST_SHOWN, _LONGEST, _LONGEST_READ = 64, 8, 120, 40
_SETTING = re.compile(r"\bsettings((?:\.[a-z]\w*)+)")
_PLAIN = (bool, int, float, str, np.generic)
_SINGLE = (*_PLAIN, Agent)


class Reading:
    """One call of a function, for a group of agents or for one."""

    def __init__(self, function: Function, settings: object, count: int | None) -> None:
        """`count` is the size of the group, or None for one `Agent`."""
        self._code: CodeType | None = getattr(inspect.unwrap(getattr(function, "func", function)), "__code__", None)
        self._count, self._returned_at = count, -1
        self._values: dict[int | str, Any] = {}  # By the offset of the instruction that asked, or a local's name.
        self._settings = {name: _setting(settings, name) for name in _settings_in(self._code)} if self._code else {}

    @contextmanager
    def noting(self) -> Iterator[None]:
        """Put it round the call. It gives way to a profiler."""
        if self._code is None or sys.getprofile() is not None:
            yield
            return
        sys.setprofile(self._note)
        try:
            yield
        finally:
            sys.setprofile(None)

    def _note(self, frame: FrameType, event: str, value: Any) -> None:
        if event != "return":
            return
        if frame.f_code is self._code:
            self._returned_at = frame.f_lasti
            arguments = frame.f_code.co_varnames[: frame.f_code.co_argcount]
            for name, local in frame.f_locals.items():
                if name not in arguments:
                    self._keep(name, local)
        elif (caller := frame.f_back) and caller.f_code is self._code:
            self._keep(caller.f_lasti, value)

    def _keep(self, source: int | str, value: Any) -> None:
        """For a group, only what has a row for each agent."""
        if len(self._values) >= _MOST_READ:
            return
        if isinstance(value, np.ndarray):
            if self._count is None or value.shape[:1] == (self._count,):
                self._values[source] = value.copy()
        elif len(value) == self._count if isinstance(value, Agents) else not self._count and isinstance(value, _SINGLE):
            self._values[source] = value

    def returned(self) -> str:
        """The expression that gave the answer, if its source can be found."""
        return _returned(self._code, self._returned_at) if self._code and self._returned_at >= 0 else ""

    def values(self, row: int) -> str:
        """What was read for one of the group, as "agents.health is 80, reach is 2"."""
        found = {}
        for source, value in self._values.items():
            if text := source if isinstance(source, str) else self._code and _expression(self._code, source):
                found[text] = value[row] if self._count else value
        found = dict(list(found.items())[:_MOST_SHOWN])
        found |= {f"settings.{name}": value for name, value in self._settings.items() if isinstance(value, _PLAIN)}
        found.pop(self.returned(), None)
        return ", ".join(f"{text} is {in_words(value)}" for text, value in found.items())


def in_words(value: Any) -> str:
    """A value, briefly."""
    if isinstance(value, Agent):
        return f"agent {value.id}" if value.id > 0 else "nobody"
    if isinstance(value, np.ndarray) and value.ndim:
        return f"({', '.join(map(in_words, value[:4]))}{', ...' * (len(value) > 4)})"
    value = value.item() if isinstance(value, np.generic | np.ndarray) else value
    if isinstance(value, bool):
        return str(value).lower()
    return f"{round(value, 2):g}" if isinstance(value, float) else f"{getattr(value, 'name', value)!s:.40}" or '""'


def _setting(settings: object, name: str) -> object:
    return reduce(lambda group, part: getattr(group, part, None), name.split("."), settings)


@lru_cache(1024)
def _settings_in(code: CodeType) -> tuple[str, ...]:
    last = max((line for _, _, line in code.co_lines() if line), default=0)
    source = "".join(linecache.getlines(code.co_filename)[code.co_firstlineno - 1 : last])
    return tuple(dict.fromkeys(name[1:] for name in _SETTING.findall(source)))


@lru_cache(16)
def _parsed(source: str) -> tuple[ast.AST, ...]:
    try:
        return tuple(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError):
        return ()


def _nodes_at(code: CodeType, offset: int) -> Iterator[Any]:
    """The parts of the source that end where an instruction does, and hold all of it, innermost first."""
    line, last_line, column, last_column = next(islice(code.co_positions(), offset // 2, None))
    for node in reversed(_parsed("".join(linecache.getlines(code.co_filename)))):
        if (
            isinstance(node, ast.expr | ast.stmt)
            and (node.end_lineno, node.end_col_offset) == (last_line, last_column)
            and (node.lineno, node.col_offset) <= (line or 0, column or 0)
        ):
            yield node


@lru_cache(4096)
def _expression(code: CodeType, offset: int) -> str:
    node = next(_nodes_at(code, offset), None)
    text = _brief(node) if isinstance(node, ast.Attribute | ast.Call) else ""
    return "" if len(text) > _LONGEST_READ or text.startswith(("np.", "numpy.", "_")) else text


@lru_cache(4096)
def _returned(code: CodeType, offset: int) -> str:
    # A lambda's return has no place in the source, but the instruction before it does.
    for node in _nodes_at(code, offset - 2 * (code.co_name == "<lambda>")):
        if isinstance(node, ast.Return | ast.Lambda):
            value = node.value if isinstance(node, ast.Return) else node.body
            return _brief(value) if value else ""
    return ""


def _brief(node: ast.AST) -> str:
    text = ast.unparse(node).replace("self.", "")
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}..."
