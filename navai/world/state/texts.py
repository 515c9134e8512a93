"""Words that events, stimuli and cues hold as numbers."""

from collections.abc import Iterable
from typing import Any, Protocol

import numpy as np

from navai._arguments import Integers
from navai.world.state.kept import KeptDict
from navai.world.state.saved import Part, Saved, require

_FEW = 64


class HoldsTexts(Protocol):
    """A part that has such numbers."""

    def texts_in_use(self) -> Iterable[Any]:
        """Arrays of them."""

    def renumber_texts(self, numbers: Integers) -> None:
        """Replace each by its item in `numbers`."""


class Texts(Part):
    """Number 0 is the empty text.

    Attributes:
        values: By number. A sweep makes a new list, so whoever keeps this one can go on reading it.
    """

    _saved: KeptDict | None

    def __init__(self) -> None:
        self._hold([""])

    def number(self, text: str) -> int:
        """It is given out on first use, and lasts until the next `sweep` finds it unused."""
        number = self._numbers.get(text)
        if number is None:
            number = self._numbers[text] = len(self.values)
            self.values.append(text)
            self._saved = None
        return number

    def sweep(self, holders: Iterable[HoldsTexts]) -> None:
        """Drop those that nobody holds, each time that their number has doubled."""
        if len(self.values) < 2 * self._kept + _FEW:
            return
        used = np.zeros(len(self.values), np.bool_)
        used[0] = True
        for holder in holders:
            for numbers in holder.texts_in_use():
                used[numbers] = True
        for holder in holders:
            holder.renumber_texts((np.cumsum(used) - 1).astype(np.int32))
        self._hold([self.values[number] for number in np.flatnonzero(used).tolist()])

    def require_known(self, holder: HoldsTexts, what: str) -> None:
        """For `validate`."""
        for numbers in holder.texts_in_use():
            require((numbers >= 0) & (numbers < len(self.values)), what)

    def save(self, saved: Saved) -> None:
        self._saved = self._saved or KeptDict(values=list(self.values), kept=self._kept)
        saved.fields["texts"] = self._saved

    def load(self, saved: Saved) -> None:
        stored = saved.fields.get("texts", {"values": [""], "kept": 1})
        self._hold([str(text) for text in stored["values"]])
        self._kept = int(stored["kept"])

    def validate(self) -> None:
        require(self.values[:1] == [""] and 0 <= self._kept <= len(self.values), "list of texts")

    def _hold(self, values: list[str]) -> None:
        self.values, self._kept = values, len(values)
        self._numbers = {text: number for number, text in enumerate(values)}
        self._saved = None
