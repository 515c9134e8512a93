"""Things that agents use: benches, counters, turrets. In other engines they are smart objects."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from navai._arguments import Floats, Integers, as_integer, as_name, as_number, as_points
from navai._errors import FileError
from navai.world.state.kept import KeptDict, Listing
from navai.world.state.lineage import Ids
from navai.world.state.saved import Part, Saved

LONGEST_USE = 1e6


@dataclass(frozen=True, eq=False)
class StationRecord:
    """One station.

    Attributes:
        facings: A level unit vector for each place, or zeros.
        queue: Where those who wait stand, first to last. The line goes on past the last, along `onward`.
    """

    name: str
    places: Floats
    facings: Floats
    duration: tuple[float, float]
    activity: str
    queue: Floats
    onward: Floats

    def row(self, number: int) -> list[Any]:
        """Its stored form."""
        lists = (each.tolist() for each in (self.places, self.facings, self.queue, self.onward))
        return [number, self.name, self.activity, *self.duration, *lists]


class StationIndex:
    """All stations side by side, for whole groups to look up. A station's `row` is its place in `ids`."""

    def __init__(self, records: dict[int, StationRecord]) -> None:
        self.records, self.ids = list(records.values()), np.array(list(records), np.int32)
        self.sizes = np.array([len(each.places) for each in self.records], np.int32)
        self.firsts = np.cumsum(self.sizes) - self.sizes
        self.places, self.facings, self.queues = (self._joined(name) for name in ("places", "facings", "queue"))
        self.queue_sizes = np.array([len(each.queue) for each in self.records], np.int32)
        self.queue_firsts = np.cumsum(self.queue_sizes) - self.queue_sizes
        self.onwards = np.array([each.onward for each in self.records]).reshape(-1, 3)
        self.durations = np.array([each.duration for each in self.records]).reshape(-1, 2)

    @cached_property
    def named(self) -> dict[str, Integers]:
        """The rows of those with each name."""
        rows: dict[str, list[int]] = {}
        for row, record in enumerate(self.records):
            rows.setdefault(record.name, []).append(row)
        return {name: np.array(each, np.int32) for name, each in rows.items()}

    def rows_of(self, ids: Integers) -> Any:
        """-1 for an id that no station has."""
        rows = np.searchsorted(self.ids, ids)
        return np.where((rows < len(self.ids)) & (np.append(self.ids, [0])[rows] == ids), rows, -1)

    def _joined(self, name: str) -> Floats:
        return np.concatenate([np.zeros((0, 3)), *(getattr(each, name) for each in self.records)])


class Stations(Part):
    """What there is to use. Who is using it is the task's affair."""

    _index: StationIndex | None
    _saved: KeptDict | None

    def __init__(self) -> None:
        self.ids, self._listing = Ids(), Listing[StationRecord](lambda number, record: record.row(number))
        self._hold({}, 0)

    @property
    def index(self) -> StationIndex:
        """It is made afresh after any has come or gone."""
        self._index = self._index or StationIndex(self.records)
        return self._index

    def add(self, record: StationRecord) -> int:
        """Returns its id."""
        self.records[self._last_id + 1] = record
        self._hold(self.records, self._last_id + 1)
        self.ids.giving(self._last_id)
        return self._last_id

    def remove(self, number: int) -> None:
        """Take one away."""
        del self.records[number]
        self._hold(self.records, self._last_id)

    def save(self, saved: Saved) -> None:
        self._saved = self._saved or KeptDict(last_id=self._last_id, rows=self._listing.rows(self.records))
        saved.fields["stations"] = self._saved

    def load(self, saved: Saved) -> None:
        stored, records = saved.fields.get("stations", {"last_id": 0, "rows": []}), {}
        last = as_integer("the last station's id", stored["last_id"], 0, 2**31 - 2)
        for number, name, activity, shortest, longest, *lists in stored["rows"]:
            places, facings, queue, onward = (as_points("a station's points", each) for each in lists)
            least = as_number("a station's duration", shortest, least=0, most=LONGEST_USE)
            duration = least, as_number("a station's duration", longest, least=least, most=LONGEST_USE)
            if not (len(places) == len(facings) > 0 and len(queue) and len(onward) == 1):
                raise FileError("one of its stations lacks places, facings or a queue")
            words = as_name("a station's name", name), as_name("an activity", activity)
            record = StationRecord(words[0], places, facings, duration, words[1], queue, onward[0])
            records[as_integer("a station's id", number, 1, last)] = record
        self._hold(dict(sorted(records.items())), last)

    def _hold(self, records: dict[int, StationRecord], last_id: int) -> None:
        self.records, self._last_id = records, last_id
        self._index = None
        self._saved = None
