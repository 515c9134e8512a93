"""Baking in the background, and moving the inspector on to the result."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from imgui_bundle import imgui

import navai
from navai.inspector._panels._jobs import Job, Progress
from navai.inspector._session import Session
from navai.inspector._widgets import button
from navai.scenario import BakeOptions, Scenario, load_scenario


@dataclass
class Baking:
    """The one bake that may be under way, and what is to be done with its navmesh."""

    job: Job[navai.NavMesh] | None = None
    then: Callable[[navai.NavMesh], None] | None = None
    trial_options: BakeOptions | None = None


def mesh_on_show(session: Session) -> navai.NavMesh:
    """The trial, if there is one, or else the world's."""
    return session.trial_mesh or session.world.mesh


def options_on_show(session: Session) -> BakeOptions:
    """What that was baked with."""
    trial = session.state(Baking).trial_options
    return trial if trial and session.trial_mesh else session.stage.bake_options


def rebake(session: Session, options: BakeOptions) -> None:
    """Bake the level again. A world cannot change its navmesh, so ours is built anew and a game's is left alone."""
    level, chosen = session.world.mesh.level, options.model_copy(deep=True)

    def finish(mesh: navai.NavMesh) -> None:
        scenario = session.stage.capture()
        scenario.bake = chosen
        if session.owns_world:
            play(session, scenario, mesh, session.stage.behaviours, session.stage.file)
            session.say("Rebaked. The scene has started again on the new navmesh.")
        else:
            Scenario(obstacles=scenario.obstacles, links=scenario.links, doors=scenario.doors).build(mesh)
            session.trial_mesh, session.state(Baking).trial_options = mesh, chosen

    _start(session, lambda progress: navai.bake(level, **dict(chosen), progress=progress), finish)


def open_scenario(session: Session, file: Path) -> None:
    """Bake a file's level, and then play it in place of the world."""
    scenario = load_scenario(file)
    scenario.check()

    def finish(mesh: navai.NavMesh) -> None:
        play(session, scenario, mesh, {}, file)
        session.say(f"Loaded {file.absolute()}.")

    _start(session, lambda progress: scenario.open_mesh(progress=progress), finish)


def play(
    session: Session,
    scenario: Scenario,
    mesh: navai.NavMesh,
    behaviours: Mapping[str, navai.AgentBehaviour],
    file: Path | None,
) -> None:
    """Replace the world with a scenario's. If that cannot be built, the old one stays."""
    with telling(session):
        stage = scenario.build(mesh, behaviours=behaviours)
    stage.file = file
    session.replace_world(stage.world)
    session.stage = stage


@contextmanager
def telling(session: Session) -> Iterator[None]:
    """Show navai's warnings in the window."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", navai.NavaiWarning)
        yield
    for warning in caught:
        session.say(f"Warning: {warning.message}.")


def poll(session: Session) -> None:
    """Finish a bake that has ended."""
    baking = session.state(Baking)
    if baking.job and baking.then and baking.job.done:
        job, baking.job = baking.job, None
        try:
            baking.then(job.result())
        except Exception as error:  # Building runs a user's constructors.
            session.fail(error)


def cancel(session: Session) -> None:
    """Stop the bake, if there is one."""
    baking = session.state(Baking)
    if baking.job:
        baking.job.cancel()
        baking.job = None


def draw_progress(session: Session) -> bool:
    """A bar and a button, while there is a bake. Returns whether there is."""
    job = session.state(Baking).job
    if job:
        if button("Cancel", width=5):
            cancel(session)
        imgui.same_line()
        imgui.progress_bar(job.fraction, (-1, 0), f"Baking {job.fraction:.0%}")
    return job is not None


def _start(session: Session, work: Callable[[Progress], navai.NavMesh], then: Callable[[navai.NavMesh], None]) -> None:
    cancel(session)
    baking = session.state(Baking)
    baking.job, baking.then = Job(work), then
