"""What the host said of lines of sight. A recording keeps it, since a replay has no host to ask."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from navai._archive import Arrays
from navai._arguments import Booleans, Floats
from navai.world.recording.changes import attach
from navai.world.systems.visibility.host import HostSight, question_key


def stored_answers(host: HostSight, attached: Arrays) -> dict[str, Any]:
    """The fields that hold the answers given during a step or a call. There are none if no host was asked."""
    if host.function is None and not host.answers:
        return {}
    answers = host.answers or {}
    batches = np.array([(key, len(flags)) for key, flags in answers.items()], np.int64)
    bits = np.packbits(np.concatenate([np.zeros(0, np.bool_), *answers.values()]))
    return {"sight": [attach(attached, batches), attach(attached, bits)]}


class RecordedHost:
    """Gives the answers that `stored_answers` put in some fields. Lines that it was never asked about are clear."""

    def __init__(self, fields: dict[str, Any], attached: Arrays) -> None:
        self.guessed = False
        self._present = "sight" in fields
        self._answers: dict[int, Booleans] = {}
        if self._present:
            batches, bits = (attached[name] for name in fields["sight"])
            keys, counts = batches.reshape(-1, 2).T
            parts = np.split(np.unpackbits(bits).astype(np.bool_), np.cumsum(counts))
            self._answers = dict(zip(keys.tolist(), parts[:-1], strict=True))

    @contextmanager
    def standing_in(self, host: HostSight) -> Iterator[None]:
        """Take the host's place for a time."""
        own, host.function = host.function, self._answer if self._present else None
        try:
            yield
        finally:
            host.function = own

    def _answer(self, starts: Floats, ends: Floats, scenery: str) -> Booleans:
        answers = self._answers.get(question_key(starts, ends, scenery))
        if answers is not None and not len(answers):
            raise RuntimeError("it did so when this was recorded")
        if answers is not None and len(answers) == len(starts):
            return answers
        self.guessed = True
        return np.ones(len(starts), np.bool_)
