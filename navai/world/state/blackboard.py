"""The game's own values."""

import json
from collections.abc import Mapping
from typing import Any

from navai.world.state.json_values import JsonDict
from navai.world.state.kept import KeptDict
from navai.world.state.saved import Part, Saved


class Blackboard(Part):
    """`values` is one dictionary for as long as the world lasts."""

    what = "the blackboard"

    def __init__(self) -> None:
        self._saved: KeptDict | None = None
        self.values = JsonDict({}, self, 0)

    def changed(self) -> None:
        self._saved = None

    def replace(self, values: Mapping[str, Any]) -> None:
        """Take other contents, or raise and keep these."""
        checked = JsonDict(values, self, 0)
        self.values.clear()
        dict.update(self.values, checked)

    def save(self, saved: Saved) -> None:
        # As one text, so that a recording's differences keep the keys' order, and tell 1 from 1.0 and True.
        self._saved = self._saved or KeptDict(text=json.dumps(self.values))
        saved.fields["blackboard"] = self._saved

    def load(self, saved: Saved) -> None:
        self.replace(dict(json.loads(saved.fields.get("blackboard", {"text": "{}"})["text"])))
