"""`navai inspect`. The inspector's packages are an extra, so they are imported only when it runs."""

import math
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import navai
from navai.cli._files import check_output, open_stage
from navai.cli._importing import import_code
from navai.cli._options import Shared, Spawning, check_seconds, flag, given, point_option
from navai.cli._output import CommandResult, progress
from navai.files import check_writable
from navai.scenario import Stage

if TYPE_CHECKING:
    from navai.inspector import Inspector

_STEP = 1 / 60
_ZOMBIES = 12
_RECORDING_MAGIC = b"NAVAIrec"


def window_size(text: str) -> tuple[int, int]:
    """Parse an option such as 1600x900."""
    if not (parts := re.fullmatch(r"(\d{1,5})x(\d{1,5})", text.lower())):
        raise typer.BadParameter(f"it must be a width and a height, such as 1600x900, not {text!r}")
    return int(parts[1]), int(parts[2])


def _viewing(description: str, *names: str, **details: Any) -> Any:
    return typer.Option(*names, help=description, rich_help_panel="Viewing", **details)


def inspect(
    shared: Shared,
    spawning: Spawning,
    headless: Annotated[bool, typer.Option("--headless", help="Open no window. It needs --screenshot.")] = False,
    screenshot: Annotated[Path | None, typer.Option(metavar="FILE.png", help="Save the last frame.")] = None,
    seconds: Annotated[float, typer.Option(metavar="TIME", help="Simulate this long before the first frame.")] = 0,
    size: Annotated[Any, _viewing("The window's size.", parser=window_size, metavar="WxH")] = "1600x900",
    quality: Annotated[Literal["low", "medium", "high"] | None, _viewing("By default, low without a GPU.")] = None,
    character: Annotated[Path | None, _viewing("Draw agents as this animated model.", metavar="FILE.glb")] = None,
    select: Annotated[str | None, _viewing("An id, a behaviour, a team or a state.", metavar="WORDS")] = None,
    camera: Annotated[Literal["orbit", "fly", "top", "follow", "eye"], _viewing("The camera.")] = "orbit",
    look_from: Annotated[Any, point_option("--look-from", "Where the orbit camera is.", "Viewing")] = None,
    look_at: Annotated[Any, point_option("--look-at", "What it looks at.", "Viewing")] = None,
    panel: Annotated[list[str] | None, _viewing("Bring a panel to the front. Repeatable.", metavar="NAME")] = None,
    layers: Annotated[str | None, _viewing("The overlays to draw.", metavar="NAME,NAME")] = None,
    cut: Annotated[float | None, _viewing("Cut the level away above this height.", metavar="METRES")] = None,
) -> CommandResult:
    """Watch, tune and rewind agents in a window. LEVEL may also be a scenario or a recording."""
    _check(shared, headless, screenshot, seconds)
    if camera in ("follow", "eye") and not select:
        raise navai.ArgumentError(f"--camera {camera} needs an agent; add --select guard, or an id")
    from navai.demos import first_person
    from navai.inspector import Inspector

    subject = _open(shared, spawning)
    if screenshot:  # A level's textures are pictures too.
        check_writable(screenshot, inputs=subject.world.mesh.files)
    title = f"{shared.level.name} - navai"
    window: dict[str, Any] = {"title": title, "size": size, "headless": headless, "quality": quality}
    with Inspector(subject, character=character, play=first_person, **window) as shown:
        shown.view.camera = camera
        if cut is not None:
            shown.view.cut_height = cut
        if layers is not None:
            shown.view.layers = frozenset(filter(None, layers.replace(" ", "").split(",")))
        for name in panel or ():
            shown.show(name)
        _run_ahead(shown, subject, seconds)
        shown.look(at=look_at, start=look_from)
        shown.selection = select
        shown.run(_STEP, seconds=0 if headless else math.inf)
        if screenshot:
            shown.screenshot(screenshot)
        return _outcome(shown, screenshot, failed=headless and bool(shown.errors))


def _check(shared: Shared, headless: bool, screenshot: Path | None, seconds: float) -> None:
    if shared.picture:
        raise navai.ArgumentError("inspect draws no --picture; use --screenshot FILE.png")
    if headless and not screenshot:
        raise navai.ArgumentError("--headless would show nothing; add --screenshot FILE.png")
    if screenshot:
        check_output("--screenshot", screenshot, (".png",), shared.level)
    check_seconds(seconds)


def _open(shared: Shared, spawning: Spawning) -> Stage | navai.Replay:
    if not _is_recording(shared.level):
        return open_stage(shared, spawning, zombies=_ZOMBIES)
    chosen = [name for name, value in vars(spawning).items() if value is not None and name != "imports"]
    if useless := ", ".join(map(flag, [*given(shared.loading), *given(shared.baking), *chosen])):
        raise navai.ArgumentError(f"{shared.level} is a recording, so {useless} cannot apply")
    for name in spawning.imports or ():
        import_code(name)
    return navai.Replay(shared.level, threads=shared.threads)


def _is_recording(file: Path) -> bool:
    """By its first bytes, since a recording may have any name. Whatever opens the file will report its faults."""
    try:
        if file.suffix.lower() == ".recording" or not file.is_file():
            return file.suffix.lower() == ".recording"
        with file.open("rb") as stream:
            return stream.read(len(_RECORDING_MAGIC)) == _RECORDING_MAGIC
    except OSError:
        return False


def _run_ahead(shown: "Inspector", subject: Stage | navai.Replay, seconds: float) -> None:
    """Without drawing. The inspector is watching, so the timeline and the meters fill."""
    end = shown.world.time + seconds
    with progress("Simulating") as report:
        while shown.world.time < end - 1e-6 and not shown.paused:
            if not isinstance(subject, navai.Replay):
                shown.world.step(_STEP)
            elif subject.step < subject.steps:
                subject.advance()
            else:
                return
            report(round(100 * (1 - (end - shown.world.time) / seconds)), 100)


def _outcome(shown: "Inspector", screenshot: Path | None, *, failed: bool) -> CommandResult:
    world, saved = shown.world, screenshot and str(screenshot)
    data = {"seconds": world.time, "agents": len(world.agents), "state_hash": world.state_hash(), "screenshot": saved}
    if failed:
        return CommandResult(f"{shown.errors[0]} (see {saved})", data | {"error": shown.errors[0]}, 1)
    text = f"Inspected {world.time:.1f} s. Agents: {len(world.agents):,}"
    return CommandResult(text + (f"\nScreenshot: {saved}" if saved else ""), data)
