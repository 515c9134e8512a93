"""`navai sweep`."""

import importlib.util
import json
import sys
import warnings
from dataclasses import asdict
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any

import typer

import navai
from navai import sweeps
from navai._arguments import as_choice
from navai.cli._cluster import Scheduler, cluster
from navai.cli._files import check_apart
from navai.cli._importing import import_code
from navai.cli._output import CommandResult, progress
from navai.scenario import load_scenario

_MOST_VALUES = 10_000


def _setting(text: str) -> tuple[str, list[Any]]:
    name, _, values = (part.strip() for part in text.partition("="))
    if not (name and values):
        raise typer.BadParameter(f"it must be a setting and its values, such as player.stance=crouch,run, not {text!r}")
    try:
        return name, json.loads(f"[{values}]")
    except (RecursionError, ValueError):
        return name, [value for part in values.split(",") for value in _values(part.strip())]


def _values(text: str) -> list[Any]:
    """A range, a number, a flag or a bare name."""
    try:
        first, last, step = map(Decimal, text.split(":"))
        count = int((last - first) // step) + 1
    except (ArithmeticError, ValueError):
        try:
            return [json.loads(text)]
        except ValueError:
            return [text]
    if not (0 < count <= _MOST_VALUES and (last - first) * step >= 0):
        raise typer.BadParameter(f"FIRST:LAST:STEP must give from 1 to {_MOST_VALUES:,} values, and {text} does not")
    return [int(value) if value % 1 == 0 else float(value) for value in (first + n * step for n in range(count))]


def sweep(
    scenario: Annotated[Path, typer.Argument(metavar="SCENARIO", help="A .toml scenario that has a [player].")],
    vary: Annotated[
        list[Any] | None,
        typer.Option(
            "--vary",
            parser=_setting,
            metavar="NAME=VALUES",
            help="A setting, and values as A,B,C or FIRST:LAST:STEP. Repeatable; the first runs across the plot.",
        ),
    ] = None,
    seeds: Annotated[int, typer.Option(min=1, metavar="COUNT", help="Runs for each combination.")] = 20,
    seconds: Annotated[float, typer.Option(metavar="TIME", help="How long each run lasts.")] = 60,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FOLDER", help="The same one resumes.", show_default="NAME-sweep"),
    ] = None,
    measure: Annotated[str, typer.Option(metavar="NAME", help="What to plot: a column of the CSV.")] = "caught",
    workers: Annotated[int | None, typer.Option(metavar="COUNT", help="By default, a process for each core.")] = None,
    scheduler: Scheduler = None,
    imports: Annotated[
        list[str] | None,
        typer.Option("--import", metavar="FILE.py", help="A file or module of your own behaviours. Repeatable."),
    ] = None,
    allow_outside: Annotated[
        bool, typer.Option("--allow-outside", help="Read files outside the level's folder.")
    ] = False,
    picture_size: Annotated[int, typer.Option(min=100, max=4000, metavar="PIXELS", help="For the heat map.")] = 1200,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")] = False,
) -> CommandResult:
    """Play a scenario for many seeds and settings, into a CSV, a plot and a heat map of where the player was seen."""
    settings = dict(vary or ())
    if len(settings) < len(vary or ()):
        raise navai.ArgumentError("--vary names a setting twice; give all its values at once, as NAME=A,B,C")
    as_choice("--measure", measure, sweeps.MEASURES)
    if scenario.suffix.lower() != ".toml":
        raise navai.ArgumentError(f"{scenario} is no scenario; `navai simulate LEVEL --save FILE.toml` makes one")
    if workers and scheduler:
        raise navai.ArgumentError("--workers counts local processes, so it cannot apply with --scheduler; leave it out")
    code = [file for name in imports or () for file in import_code(name)]
    folder, base = output or Path(f"{scenario.stem}-sweep"), load_scenario(scenario, allow_outside=allow_outside)
    files = {"Table": folder / "runs.csv", "Plot": folder / "plot.png", "Heat map": folder / "seen.png"}
    if "level" in settings:
        del files["Heat map"]
    if importlib.util.find_spec("matplotlib") is None:
        del files["Plot"]
        advice = 'pip install "navai[plot]", and the same command draws it without playing the runs again'
        warnings.warn(f"there will be no plot, which needs matplotlib; {advice}", navai.NavaiWarning, stacklevel=1)
    if folder.is_dir():
        check_apart(files.values(), [*base.files, *code])
    with cluster(scheduler, imports or ()) as executor, progress("Sweeping") as report:
        try:
            results = sweeps.sweep(
                base,
                settings,
                seeds=seeds,
                seconds=seconds,
                folder=folder,
                executor=executor,
                workers=workers,
                progress=report,
            )
        except KeyboardInterrupt:
            print(f"navai: the runs so far are kept in {folder}; the same command carries on", file=sys.stderr)
            raise
    results.save_table(files["Table"])
    if "Plot" in files:
        results.save_plot(files["Plot"], measure)
    if "Heat map" in files:
        results.save_heat_map(files["Heat map"], size=picture_size)
    data = {"measure": measure, "estimates": [asdict(each) for each in results.estimates(measure)]}
    return CommandResult(
        "\n".join([results.summary(measure), *(f"{name}: {file}" for name, file in files.items())]),
        data | {name.lower().replace(" ", "_"): str(file) for name, file in files.items()},
    )
