"""A short-lived cache, for answers that take a pass over every agent and that nobody needs on every frame."""

from collections.abc import Callable
from typing import Any, TypeVar

from imgui_bundle import imgui

from navai.inspector._session import Session

_T = TypeVar("_T")


class Cache(dict[str, tuple[float, tuple[object, ...], Any]]):
    """By name: when each runs out, what it depended on, and the answer."""


def cached(session: Session, name: str, work: Callable[[], _T], *depends: object, life: float = 0.1) -> _T:
    """`work()`, at most `life` seconds old. It is redone at once if `depends` differ, or a paused world has."""
    cache, now = session.state(Cache), imgui.get_time()
    depends = (session.world, session.paused and session.world.time, *depends)
    if name not in cache or cache[name][0] < now or cache[name][1] != depends:
        cache[name] = (now + life, depends, work())
    answer: _T = cache[name][2]
    return answer
