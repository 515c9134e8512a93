"""The commands. Each docstring is its help."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

import navai
from navai.cli._cluster import Scheduler
from navai.cli._files import check_output, open_mesh, open_stage
from navai.cli._options import Shared, Spawning, check_seconds, point_option
from navai.cli._output import CommandResult, in_option_words, progress
from navai.cli._summary import Summary
from navai.debug import Picture

Start = Annotated[Any, point_option("--from", "Where the path starts.")]
Goal = Annotated[Any, point_option("--to", "Where it should end.")]


def bake(
    shared: Shared,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Where to save it: .nav, .bin (Detour), .glb or .obj."),
    ] = None,
    scheduler: Scheduler = None,
) -> CommandResult:
    """Bake a level into a navmesh, and report on it."""
    if output:
        check_output("--output", output, (".nav", ".bin", ".glb", ".obj"), shared.level)
    mesh = open_mesh(shared, output, scheduler)
    if output:
        (mesh.save if output.suffix.lower() == ".nav" else mesh.export)(output)
    report = mesh.report()
    text = f"{report}\nNavmesh: {output or 'not saved, as there is no --output'}"
    return _finish(shared, mesh, text, asdict(report) | {"output": output and str(output)})


def path(
    shared: Shared,
    start: Start,
    goal: Goal,
    exact: Annotated[bool, typer.Option("--exact", help="Find the true shortest path, ignoring costs.")] = False,
) -> CommandResult:
    """Find a path. If there is none, say why."""
    mesh = open_mesh(shared)
    found = mesh.find_path(start, goal, exact=exact)
    why = None if found.complete else mesh.explain_path(start, goal)
    status = found.status.name.lower()
    lines = [f"Path: {status.replace('_', ' ')}, {found.length:.2f} m"]
    lines += [f"  {x:.2f},{y:.2f},{z:.2f}" for x, y, z in found.points.round(2) + 0]
    lines += [in_option_words(why.text)] if why else []
    data = {
        "status": status,
        "complete": found.complete,
        "length": found.length,
        "points": found.points,
        "explanation": why and asdict(why),
    }
    return _finish(shared, mesh, "\n".join(lines), data, lambda picture: _draw_path(picture, found, start, goal, why))


def explain(
    shared: Shared,
    at: Annotated[Any, point_option("--at", "The point to explain.")] = None,
    start: Start = None,
    goal: Goal = None,
) -> CommandResult:
    """Say why a point has no navmesh, or two points no path, and what would mend it."""
    if (bool(at), bool(start), bool(goal)) not in ((True, False, False), (False, True, True)):
        raise navai.ArgumentError("give either --at X,Y,Z, or both --from X,Y,Z and --to X,Y,Z")
    mesh = open_mesh(shared)
    why = mesh.explain_point(at) if at else mesh.explain_path(start, goal)

    def draw(picture: Picture) -> None:
        if isinstance(why, navai.PointExplanation):
            picture.add_points(why.place, label=why.reason.replace("_", " "))
        else:
            _draw_path(picture, mesh.find_path(start, goal), start, goal, why)

    return _finish(shared, mesh, in_option_words(why.text), asdict(why), draw)


def simulate(
    shared: Shared,
    spawning: Spawning,
    seconds: Annotated[float, typer.Option(metavar="TIME", help="How long to simulate.")] = 30,
    save: Annotated[Path | None, typer.Option(metavar="FILE.toml", help="Write the set-up as a scenario.")] = None,
) -> CommandResult:
    """Play a scenario; or, on a level, run 100 zombies and 4 guards against a stand-in player."""
    check_seconds(seconds)
    if save:
        check_output("--save", save, (".toml",), shared.level)
    stage = open_stage(shared, spawning, outputs=[save])
    if save:
        stage.scenario.save(save)
    summary = Summary(stage)
    with progress("Simulating") as report:
        for events in stage.play(seconds):
            summary.record(events)
            report(round(stage.world.time * 1000), round(seconds * 1000))
    data = summary.data()
    return _finish(shared, stage.world.mesh, Summary.words(data), data, summary.draw)


def _draw_path(picture: Picture, found: navai.Path, start: Any, goal: Any, why: navai.PathExplanation | None) -> None:
    if len(found.points):
        picture.add_path(found, label=f"path, {found.length:.1f} m")
    else:
        picture.add_points(start, label="start")
    if not found.complete:
        picture.add_points(goal, label="goal, not reached")
    if why and why.place:
        picture.add_points(why.place, label=why.reason.replace("_", " "))


def _finish(
    shared: Shared, mesh: navai.NavMesh, text: str, data: dict[str, Any], draw: Callable[[Picture], None] | None = None
) -> CommandResult:
    """Save the picture, if one is wanted, and say where it is."""
    if not shared.picture:
        return CommandResult(text, data | {"picture": None})
    picture = Picture(mesh, size=shared.picture_size, title=shared.level.name)
    if draw:
        draw(picture)
    picture.save(shared.picture)
    return CommandResult(f"{text}\nPicture: {shared.picture}", data | {"picture": str(shared.picture)})
