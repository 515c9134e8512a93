"""A sweep's results, and the files that show them."""

import io
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, Self

import numpy as np
from PIL import Image

import navai
from navai._arguments import FilePath, as_choice
from navai._errors import ArgumentError, NavaiError
from navai._files import as_path, write_file
from navai.debug import Picture
from navai.sweeps._grid import combinations, words
from navai.sweeps._journal import NAVMESH, Heading, own_files, read_journal
from navai.sweeps._playing import Run
from navai.sweeps._statistics import mean_interval, share_interval
from navai.sweeps._table import as_csv

MEASURES: Mapping[str, str] = MappingProxyType(
    {
        "caught": "Runs in which the player was caught",
        "detected": "Runs in which the player was detected",
        "times_caught": "Times that the player was caught",
        "times_detected": "Times that the player was detected",
        "seconds_seen": "Seconds for which the player was seen",
        "damage": "Health that the player lost",
    }
)
"""What can be estimated and plotted, and what each means."""

_SHARES = ("caught", "detected")
_COLUMNS = (*MEASURES, "first_caught", "first_detected")


@dataclass(frozen=True)
class Estimate:
    """A measure's mean over the runs of one combination of settings, and its 95% confidence interval."""

    settings: dict[str, Any]
    runs: int
    mean: float
    low: float
    high: float


class Sweep:
    """The runs of a sweep. `sweep` returns one, and `Sweep.load` reads one back. `print` it for the catch rates."""

    def __init__(
        self, heading: Heading, runs: Iterable[Run], mesh: navai.NavMesh, inputs: Iterable[FilePath] = ()
    ) -> None:
        self._heading, self._mesh, self._inputs = heading, mesh, tuple(inputs)
        self._cases = combinations(heading.vary)
        self._runs = sorted(runs, key=lambda run: (run.case, run.seed))

    @classmethod
    def load(cls, folder: FilePath) -> Self:
        """Every run that a sweep's folder holds, even if it was interrupted or is still going.

        Raises:
            FileError: It holds no sweep, or one that is damaged or from a newer navai.
        """
        heading, runs = read_journal(as_path(folder))
        return cls(heading, runs.values(), navai.NavMesh.load(as_path(folder) / NAVMESH), own_files(as_path(folder)))

    @property
    def rows(self) -> list[dict[str, Any]]:
        """For each run: its settings, `seed`, each of the `MEASURES`, `first_caught` and `first_detected`."""
        return [
            {**self._cases[run.case], "seed": run.seed, **{name: _measured(run, name) for name in _COLUMNS}}
            for run in self._runs
        ]

    def estimates(self, measure: str = "caught") -> list[Estimate]:
        """One for each combination of settings that has been played."""
        interval = share_interval if as_choice("measure", measure, MEASURES) in _SHARES else mean_interval
        values = defaultdict(list)
        for run in self._runs:
            values[run.case].append(float(_measured(run, measure)))
        return [Estimate(dict(self._cases[case]), len(each), *interval(each)) for case, each in values.items()]

    def summary(self, measure: str = "caught") -> str:
        """`estimates` in words, a line for each."""
        estimates, form = self.estimates(measure), ".0%" if measure in _SHARES else ".4g"
        labels = [words(each.settings) or "as it is" for each in estimates]
        lines = [
            f"  {label:<{max(map(len, labels))}}  {each.mean:>5{form}}  ({each.low:{form}} to {each.high:{form}})"
            for label, each in zip(labels, estimates, strict=True)
        ]
        return "\n".join([f"{MEASURES[measure]}; {self._method()}:", *lines])

    def save_table(self, path: FilePath) -> None:
        """Write `rows` as CSV. A name that a spreadsheet would take for a formula, number or date gains a `'`."""
        write_file(path, as_csv(self.rows, [*self._heading.vary, "seed", *_COLUMNS]), inputs=self._inputs)

    def save_plot(self, path: FilePath, measure: str = "caught") -> None:
        """Write a PNG of `estimates`: the first setting runs across, with a line for each combination of the rest.

        Raises:
            NavaiError: The extra `navai[plot]` is not installed.
        """
        estimates = self.estimates(measure)
        try:
            from navai.sweeps._chart import Chart, draw_chart
        except ImportError as error:
            raise NavaiError(f'a plot needs matplotlib ({error}): pip install "navai[plot]"') from None
        points = [(each.settings, each.mean, each.low, each.high) for each in estimates]
        chart = Chart(MEASURES[measure], self._method(), self._heading.vary, points, measure in _SHARES)
        _save_png(path, draw_chart(chart), self._inputs)

    def save_heat_map(self, path: FilePath, *, size: int = 1200) -> None:
        """Write a PNG of where the player was seen, over all the runs, on the first combination's navmesh."""
        if "level" in self._heading.vary:
            raise ArgumentError("a heat map needs one level, and this sweep varies it")
        seen = np.reshape([row for run in self._runs for row in run.seen_at], (-1, 4))
        picture = Picture(self._mesh, size=size, title="Player seen here" if len(seen) else "Player never seen")
        picture.add_heat(seen[:, :3], seen[:, 3] / max(len(self._runs), 1), label="seconds a run")
        _save_png(path, picture.render(), self._inputs)

    def _method(self) -> str:
        counts = sorted(set(Counter(run.case for run in self._runs).values())) or [0]
        seeds = f"{counts[0]:,}" if len(counts) == 1 else f"{counts[0]:,} to {counts[-1]:,}"
        return f"{seeds} seed{'s' * (seeds != '1')} of {self._heading.seconds:g} s each, with 95% confidence intervals"

    def __str__(self) -> str:
        return self.summary()

    def __repr__(self) -> str:
        return f"<Sweep: {len(self._runs):,} runs of {len(self._cases):,} combinations>"


def _measured(run: Run, name: str) -> Any:
    return getattr(run, f"times_{name}") > 0 if name in _SHARES else getattr(run, name)


def _save_png(path: FilePath, image: Image.Image, inputs: Iterable[FilePath]) -> None:
    if as_path(path).suffix.lower() != ".png":
        raise ArgumentError(f"path must be a file name that ends in .png, not {str(path)!r}")
    content = io.BytesIO()
    image.save(content, "PNG")
    write_file(path, content.getvalue(), inputs=inputs)
