"""`navai demo`. The games' packages are an extra, so they are imported only when it runs."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from navai.cli._files import check_output
from navai.cli._inspect import window_size
from navai.cli._options import Baking, Loading, given
from navai.cli._output import CommandResult

_VERDICTS = {"won": "Won", "lost": "Lost", "running": "Still running"}


def demo(
    name: Annotated[str, typer.Argument(metavar="NAME", help="zombies, stealth (or payday), or arena.")],
    loading: Loading,
    baking: Baking,
    autoplay: Annotated[bool, typer.Option("--autoplay", help="A bot plays, with a person's controls.")] = False,
    headless: Annotated[bool, typer.Option("--headless", help="Open no window, and run at full speed.")] = False,
    seconds: Annotated[float | None, typer.Option(metavar="TIME", help="Stop after this much play.")] = None,
    seed: Annotated[int, typer.Option(min=0, metavar="NUMBER", help="The same seed gives the same game.")] = 0,
    screenshot: Annotated[Path | None, typer.Option(metavar="FILE.png", help="Save the last frame.")] = None,
    gif: Annotated[Path | None, typer.Option(metavar="FILE.gif", help="Save the last three seconds.")] = None,
    json: Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")] = False,
    level: Annotated[Path | None, typer.Option(metavar="FILE", help="Play on a level of your own.")] = None,
    character: Annotated[Path | None, typer.Option(metavar="FILE.glb", help="Draw agents as this model.")] = None,
    quality: Annotated[Literal["low", "medium", "high"] | None, typer.Option(help="Low without a GPU.")] = None,
    size: Annotated[Any, typer.Option(parser=window_size, metavar="WxH", help="The window's size.")] = "1280x720",
    horde: Annotated[int | None, typer.Option(metavar="COUNT", help="zombies: this many, in an open town.")] = None,
) -> CommandResult:
    """Play a first-person game built on navai. F1 opens the inspector over it."""
    pictures = {"screenshot": screenshot, "gif": gif}
    for (option, file), suffix in zip(pictures.items(), (".png", ".gif"), strict=True):
        if file:
            check_output(f"--{option}", file, (suffix,), level or Path())
    from navai.demos import play

    run: dict[str, Any] = {"autoplay": autoplay, "headless": headless, "seconds": seconds, "seed": seed, "horde": horde}
    run |= {"character": character, "quality": quality, "size": size, **pictures}
    report = play(name, level=level, loading=given(loading), baking=given(baking), **run)
    saved = {option: file and str(file) for option, file in pictures.items()}
    return CommandResult(_in_words(report, saved), {"demo": name} | report | saved)


def _in_words(report: dict[str, Any], saved: dict[str, Any]) -> str:
    figures = {key: value for key, value in report.items() if key not in ("outcome", "ending", "seconds")}
    lines = [f"{_VERDICTS[report['outcome']]} after {report['seconds']:.1f} s. {report['ending']}".strip()]
    lines.append(", ".join(f"{key.replace('_', ' ')} {value}" for key, value in figures.items()).capitalize())
    lines += [f"{'GIF' if option == 'gif' else 'Screenshot'}: {file}" for option, file in saved.items() if file]
    return "\n".join(lines)
