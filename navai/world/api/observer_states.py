"""What observers add to a snapshot."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from navai._errors import ArgumentError
from navai.world.api.observer import Observer


def save_states(observers: Iterable[Observer]) -> dict[str, str]:
    """The state of each that has one, as JSON."""
    states = {}
    for key, observer in _keyed(observers):
        if (state := observer.save_state()) is not None:
            try:
                states[key] = json.dumps(state, allow_nan=False)
            except (TypeError, ValueError) as error:
                name = type(observer).__name__
                raise ArgumentError(f"{name}.save_state must return what JSON can hold: {error}") from None
    return states


def load_states(observers: Iterable[Observer], states: dict[str, Any]) -> None:
    """Give each its own."""
    for key, observer in _keyed(observers):
        observer.load_state(states.get(key))


def _keyed(observers: Iterable[Observer]) -> Iterator[tuple[str, Observer]]:
    counts: Counter[str] = Counter()
    for observer in observers:
        counts[name := type(observer).__name__] += 1
        yield f"{name} {counts[name]}", observer
