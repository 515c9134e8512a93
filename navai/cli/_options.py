"""The options that every command takes, declared once. None stands for the library's own default."""

import functools
import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import navai
from navai._arguments import as_number

_MOST_AGENTS = 500_000
_LONGEST_RUN = 86_400


def _numbers(text: str, count: int, example: str) -> tuple[float, ...]:
    try:
        numbers = tuple(float(part) for part in text.strip("()[] ").split(","))
    except ValueError:
        numbers = ()
    if len(numbers) != count or not all(map(math.isfinite, numbers)):
        raise typer.BadParameter(f"it must be {count} numbers with commas between, such as {example}, not {text!r}")
    return numbers


def point_option(name: str, description: str, panel: str | None = None) -> Any:
    """An option whose value is a point."""
    return typer.Option(
        name,
        parser=lambda text: _numbers(text, 3, "-4,0,2.5"),
        metavar="X,Y,Z",
        help=description,
        rich_help_panel=panel,
    )


def _box(text: str) -> tuple[tuple[float, ...], ...]:
    numbers = _numbers(text, 6, "-50,-5,-50,50,20,50")
    return numbers[:3], numbers[3:]


def _sizes(text: str) -> dict[str, dict[str, float]]:
    sizes = {}
    for each in text.split():
        name, _, numbers = each.partition("=")
        if not (name and numbers) or name in sizes:
            raise typer.BadParameter(f"it must name each size once, as in 'ogre=1.1,3.2 rat=0.15,0.3', not {text!r}")
        sizes[name] = dict(zip(("agent_radius", "agent_height"), _numbers(numbers, 2, "1.1,3.2"), strict=True))
    return sizes


def _scene(text: str) -> int | str:
    return int(text) if text.isdecimal() else text


def _loading(description: str, *names: str, **details: Any) -> Any:
    return typer.Option(*names, help=description, rich_help_panel="Loading", **details)


def _baking(name: str, description: str, metavar: str | None = "METRES") -> Any:
    default = inspect.signature(navai.bake).parameters[name].default
    return typer.Option(
        flag(name),
        help=description,
        metavar=metavar,
        show_default=str(default) if default else False,
        rich_help_panel="Baking",
    )


def flag(name: str) -> str:
    """The option for one of the library's arguments."""
    return "--" + name.replace("_", "-")


@dataclass(frozen=True)
class Loading:
    """Arguments of `navai.load_level`."""

    scale: Annotated[
        float | None, _loading("Metres in one of the file's units.", metavar="METRES", show_default="1; 1/32 for .map")
    ] = None
    up: Annotated[Literal["y", "z"] | None, _loading("The file's up axis.", show_default="y; z for .map")] = None
    flip: Annotated[bool | None, _loading("Turn every face round.", "--flip")] = None
    include: Annotated[list[str] | None, _loading("Keep only these nodes. Repeatable.", metavar="GLOB")] = None
    exclude: Annotated[list[str] | None, _loading("Leave out these nodes. Repeatable.", metavar="GLOB")] = None
    bounds: Annotated[Any, _loading("Cut to a box: low corner, then high.", parser=_box, metavar="X,Y,Z,X,Y,Z")] = None
    scene: Annotated[Any, _loading("A glTF scene's name or index.", "--scene", parser=_scene, metavar="NAME")] = None
    concave_faces: Annotated[
        bool | None, _loading("Follow concave OBJ and PLY faces, or make fans.", "--concave-faces/--fan-faces")
    ] = None
    allow_outside: Annotated[bool | None, _loading("Read files outside the level's folder.", "--allow-outside")] = None


@dataclass(frozen=True)
class Baking:
    """Arguments of `navai.bake`."""

    agent_radius: Annotated[float | None, _baking("agent_radius", "How far to keep from walls and ledges.")] = None
    agent_height: Annotated[float | None, _baking("agent_height", "The headroom needed.")] = None
    crouch_height: Annotated[float | None, _baking("crouch_height", "The headroom needed to crouch.")] = None
    max_climb: Annotated[float | None, _baking("max_climb", "The highest step.")] = None
    max_slope: Annotated[float | None, _baking("max_slope", "The steepest ground.", "DEGREES")] = None
    cell_size: Annotated[float | None, _baking("cell_size", "A voxel's width. By default, from the radius.")] = None
    cell_height: Annotated[float | None, _baking("cell_height", "A voxel's height. By default, from the agent's.")] = (
        None
    )
    mode: Annotated[Literal["auto", "solo", "tiled"] | None, _baking("mode", "One piece, or tiles.", None)] = None
    tile_size: Annotated[float | None, _baking("tile_size", "A tile's width. By default, from the radius.")] = None
    min_island_area: Annotated[float | None, _baking("min_island_area", "Drop smaller islands.", "M2")] = None
    keep_enclosed: Annotated[bool | None, _baking("keep_enclosed", "Keep ground that is inside a solid.", None)] = None
    max_drop: Annotated[float | None, _baking("max_drop", "Find links down ledges up to this high.")] = None
    max_jump: Annotated[float | None, _baking("max_jump", "Find links over gaps up to this wide.")] = None
    reachable_from: Annotated[
        list[Any] | None, point_option("--reachable-from", "Keep only what this point reaches. Repeatable.", "Baking")
    ] = None
    sizes: Annotated[
        Any,
        typer.Option(
            "--sizes",
            parser=_sizes,
            metavar="NAME=RADIUS,HEIGHT",
            help="Further sizes, with spaces between.",
            rich_help_panel="Baking",
        ),
    ] = None


@dataclass(frozen=True)
class Shared:
    """What every command takes."""

    level: Annotated[
        Path,
        typer.Argument(
            metavar="LEVEL",
            help="A .glb, .gltf, .map, .obj, .ply or .stl level; a baked .nav or .bin; or a .toml scenario.",
        ),
    ]
    loading: Loading
    baking: Baking
    json: Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")] = False
    picture: Annotated[Path | None, typer.Option(metavar="FILE.png", help="Draw the result from above.")] = None
    picture_size: Annotated[int, typer.Option(min=100, max=4000, metavar="PIXELS", help="Its longer side.")] = 1200
    threads: Annotated[int | None, typer.Option(metavar="COUNT", help="By default, one for each core.")] = None


def _agents(name: str, description: str, metavar: str = "COUNT", **details: Any) -> Any:
    return typer.Option(name, help=description, metavar=metavar, rich_help_panel="Agents", **details)


def _group(text: str) -> tuple[str, int]:
    name, _, count = text.partition("=")
    if not (name and count.isdecimal()):
        raise typer.BadParameter(f"it must be a behaviour and a count, such as Shooter=6, not {text!r}")
    return name, int(count)


@dataclass(frozen=True)
class Spawning:
    """Who is put in a level, or added to a scenario, by the commands that run agents."""

    zombies: Annotated[int | None, _agents("--zombies", "They chase the player.", min=0, max=_MOST_AGENTS)] = None
    guards: Annotated[int | None, _agents("--guards", "They patrol and watch.", min=0, max=_MOST_AGENTS)] = None
    spawn: Annotated[
        list[Any] | None, _agents("--spawn", "Agents of any behaviour. Repeatable.", "NAME=COUNT", parser=_group)
    ] = None
    imports: Annotated[
        list[str] | None, _agents("--import", "A file or module of your own behaviours. Repeatable.", "FILE.py")
    ] = None
    seed: Annotated[int | None, _agents("--seed", "The same seed gives the same run.", "NUMBER", min=0)] = None


def given(options: Loading | Baking) -> dict[str, Any]:
    """The options that were used, as keyword arguments."""
    return {name: value for name, value in vars(options).items() if value is not None}


def with_shared_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Typer reads a flat signature, so spread each parameter that is a group, such as `Shared`, into one."""
    declared = inspect.signature(command).parameters.values()
    groups = {each.name: each.annotation for each in declared if is_dataclass(each.annotation)}

    @functools.wraps(command)
    def run(**values: Any) -> Any:
        gathered = {name: _gather(group, values) for name, group in groups.items()}
        return command(**gathered, **values)

    flat = [each for each in declared if each.name not in groups]
    flat += [each for group in reversed(groups.values()) for each in _spread(group)]
    parameters = [parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY) for parameter in flat]
    run.__dict__["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _spread(group: Any) -> list[inspect.Parameter]:
    parameters = []
    for parameter in inspect.signature(group).parameters.values():
        parameters += _spread(parameter.annotation) if is_dataclass(parameter.annotation) else [parameter]
    return parameters


def _gather(group: Any, values: dict[str, Any]) -> Any:
    """Take a group's fields out of `values`."""
    return group(*(_gather(f.type, values) if is_dataclass(f.type) else values.pop(f.name) for f in fields(group)))


def check_seconds(seconds: float) -> None:
    """Refuse a `--seconds` that is negative, not a number, or over a day."""
    as_number("--seconds", seconds, least=0, most=_LONGEST_RUN)
