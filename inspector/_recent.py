"""Answers that take a pass over every agent, and that people read too slowly to need on every frame."""

from collections.abc import Callable
from typing import Any, TypeVar

from imgui_bundle import imgui

from navai.inspector._session import Session

_T = TypeVar("_T")


class Answers(dict[str, tuple[float, tuple[object, ...], Any]]):
    """By name: when each runs out, what it depended on, and the answer."""


def recent(session: Session, name: str, work: Callable[[], _T], *depends: object, life: float = 0.1) -> _T:
    """`work()`, at most `life` seconds old. It is redone at once if `depends` differ, or a paused world has."""
    answers, now = session.state(Answers), imgui.get_time()
    depends = (session.world, session.paused and session.world.time, *depends)
    if name not in answers or answers[name][0] < now or answers[name][1] != depends:
        answers[name] = (now + life, depends, work())
    answer: _T = answers[name][2]
    return answer
