"""`navai demo` and `navai new`. The games' packages are an extra, so they are imported only when it runs."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from navai.cli._files import check_output
from navai.cli._importing import import_code
from navai.cli._inspect import window_size
from navai.cli._options import Baking, Loading, given
from navai.cli._output import CommandResult

if TYPE_CHECKING:
    from navai.demos.kit import Demo

_VERDICTS = {"won": "Won", "lost": "Lost", "running": "Still running"}
_STOCK_ONLY = ("name", "horde", "loud")


def demo(
    name: Annotated[Any, typer.Argument(parser=str, metavar="NAME", help="zombies, stealth (or payday), or arena.")],
    loading: Loading,
    baking: Baking,
    autoplay: Annotated[bool, typer.Option("--autoplay", help="A bot plays, with a person's controls.")] = False,
    headless: Annotated[bool, typer.Option("--headless", help="Open no window, and run at full speed.")] = False,
    seconds: Annotated[float | None, typer.Option(metavar="TIME", help="Stop after this much play.")] = None,
    seed: Annotated[int, typer.Option(min=0, metavar="NUMBER", help="The same seed gives the same game.")] = 0,
    screenshot: Annotated[Path | None, typer.Option(metavar="FILE.png", help="Save the last frame.")] = None,
    gif: Annotated[Path | None, typer.Option(metavar="FILE.gif", help="Save the last three seconds.")] = None,
    json: Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")] = False,
    level: Annotated[Path | None, typer.Option(metavar="FILE", help="A level or a scenario of your own.")] = None,
    tuning: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="Saved tuning. Repeatable.")] = None,
    imports: Annotated[
        list[str] | None, typer.Option("--import", metavar="FILE.py", help="Load a scenario's behaviours. Repeatable.")
    ] = None,
    character: Annotated[Path | None, typer.Option(metavar="FILE.glb", help="Draw agents as this model.")] = None,
    quality: Annotated[Literal["low", "medium", "high"] | None, typer.Option(help="Low without a GPU.")] = None,
    size: Annotated[Any, typer.Option(parser=window_size, metavar="WxH", help="The window's size.")] = "1280x720",
    horde: Annotated[int | None, typer.Option(metavar="COUNT", help="zombies: this many, in an open town.")] = None,
    loud: Annotated[bool, typer.Option("--loud", help="stealth: a bot plays, with the drill and its guns.")] = False,
) -> CommandResult:
    """Play a first-person game built on navai. F1 opens the inspector over it."""
    pictures = {"screenshot": screenshot, "gif": gif}
    for (option, file), suffix in zip(pictures.items(), (".png", ".gif"), strict=True):
        if file:
            check_output(f"--{option}", file, (suffix,), level or Path())
    from navai.demos import play

    for code in imports or ():
        import_code(code)
    run: dict[str, Any] = {"autoplay": autoplay, "headless": headless, "seconds": seconds, "seed": seed, "horde": horde}
    run |= {"character": character, "quality": quality, "size": size, "loud": loud, **pictures}
    report = play(name, level=level, tuning=tuning or (), loading=given(loading), baking=given(baking), **run)
    saved = {option: file and str(file) for option, file in pictures.items()}
    return CommandResult(
        _in_words(report, saved), {"demo": name if isinstance(name, str) else name.title} | report | saved
    )


def command_for(game: "Demo") -> Callable[..., CommandResult]:
    """`demo`, for a game of the user's own."""

    def command(**options: Any) -> CommandResult:
        return demo(game, **options)

    kept = [each for each in inspect.signature(demo).parameters.values() if each.name not in _STOCK_ONLY]
    command.__dict__["__signature__"], command.__doc__ = inspect.Signature(kept), " ".join(game.story.split())
    return command


def new(
    folder: Annotated[Path, typer.Argument(metavar="NAME", help="The game's name, and the folder to make for it.")],
    kind: Annotated[str, typer.Option("--from", metavar="DEMO", help="stealth, zombies or arena.")] = "stealth",
    json: Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")] = False,
) -> CommandResult:
    """Start a small game of your own, with its behaviours, rules, level, tuning and a test."""
    from navai.demos import new_project

    files = new_project(folder, kind)
    place = "" if folder.parent == Path() else f", from {folder.parent}"
    text = f"Wrote {folder}. {folder / 'README.md'} says what is where.\nPlay it{place}: python -m {folder.name}"
    return CommandResult(text, {"folder": str(folder), "files": [str(file) for file in files]})


def _in_words(report: dict[str, Any], saved: dict[str, Any]) -> str:
    figures = {key: value for key, value in report.items() if key not in ("outcome", "ending", "seconds")}
    lines = [f"{_VERDICTS[report['outcome']]} after {report['seconds']:.1f} s. {report['ending']}".strip()]
    lines.append(", ".join(f"{key.replace('_', ' ')} {value}" for key, value in figures.items()).capitalize())
    lines += [f"{'GIF' if option == 'gif' else 'Screenshot'}: {file}" for option, file in saved.items() if file]
    return "\n".join(lines)
