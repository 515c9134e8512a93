"""Calling a behaviour's methods safely."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from navai._errors import BehaviourError
from navai.world import Agents

_GROUP_ADVICE = (
    ". A hook gets a group: pick from it with `agents[mask]`, joining masks with & and |, "
    "or write `for agent in agents`"
)


def check_hook(owner: type, name: str, *more: str) -> None:
    """Refuse a method with the wrong arguments now, and not when some agent first comes to need it."""
    method, wanted = inspect.getattr_static(owner, name), ("self", "agents", *more)
    if inspect.isfunction(method):
        try:
            inspect.signature(method, follow_wrapped=False).bind(*wanted)
        except TypeError:
            raise BehaviourError(f"{owner.__name__}.{name} must take ({', '.join(wanted)})") from None


def call(behaviour: object, name: str, state: str | None, agents: Agents, *arguments: Any) -> Any:
    """Run one hook. What it raises is passed on with the behaviour's, hook's and state's names."""
    try:
        return getattr(behaviour, name)(agents, *arguments)
    except Exception as error:
        failure = blamed(behaviour, name, state, error)
    raise failure


def blamed(behaviour: object, name: str, state: str | None, error: Exception) -> BehaviourError:
    """What a hook raised, with the names of the behaviour, the hook and the state."""
    if isinstance(error, BehaviourError):
        return error
    where = f" in the state {state!r}" if state else ""
    what = f"{type(error).__name__}: {error}{_GROUP_ADVICE if 'truth value of an' in str(error) else ''}"
    failure = BehaviourError(f"{type(behaviour).__name__}.{name}{where} raised {what}")
    failure.__cause__ = error
    return failure


@contextmanager
def noting(failures: list[BaseException]) -> Iterator[None]:
    """Keep a hook's error, or a Ctrl-C, for later, so that those after it still run. The first is the one to raise."""
    try:
        yield
    except BehaviourError as error:
        failures.append(error)
    except KeyboardInterrupt as error:
        failures.insert(0, error)
