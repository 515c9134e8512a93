"""Baking in the background, and moving the inspector on to the result."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from imgui_bundle import imgui

import navai
from navai.inspector._panels._jobs import Job, Progress
from navai.inspector._saving import Action, Destinations, forget_unsaved, unless_unsaved
from navai.inspector._session import Session
from navai.inspector._stamps import stamps_of
from navai.inspector._tuning import Tuning
from navai.inspector._view_settings import ViewSettings
from navai.inspector._widgets import button
from navai.scenario import BakeOptions, Scenario, load_scenario


@dataclass
class Baking:
    """The one bake that may be under way, and what is to be done with its navmesh."""

    job: Job[navai.NavMesh] | None = None
    then: Callable[[navai.NavMesh], None] | None = None
    trial_options: BakeOptions | None = None


def mesh_on_show(session: Session) -> navai.NavMesh:
    """The trial, if there is one, or else the world's; as the size that is on show finds it."""
    return session.state(ViewSettings).ground(session.trial_mesh or session.world.mesh)


def trial_options(session: Session) -> BakeOptions | None:
    """What the trial was baked with, if there is one."""
    return session.state(Baking).trial_options if session.trial_mesh else None


def rebake(session: Session, options: BakeOptions) -> None:
    """Bake the level again. A world cannot change its navmesh, so ours is built anew and a game's is left alone."""
    level, chosen = session.world.mesh.level, options.model_copy(deep=True)

    def finish(mesh: navai.NavMesh) -> None:
        with session.telling():
            scenario, before = session.stage.capture(), session.stage.bake_options
        scenario.bake = chosen
        if session.owns_world:
            _play_again(session, scenario, mesh)
            if chosen != before:
                session.edits.touch()
            session.say("Rebaked. The scene has started again on the new navmesh.")
        else:
            scenario.player, scenario.agents, scenario.behaviours = None, [], {}
            scenario.build(mesh)
            session.trial_mesh, session.state(Baking).trial_options = mesh, chosen

    _start(session, lambda progress: navai.bake(level, **dict(chosen), progress=progress), finish)


def restart(session: Session) -> None:
    """Play the set-up from the start."""
    with session.telling():
        scenario = session.stage.capture()
    _play_again(session, scenario, session.world.mesh)


def load(session: Session, file: Path) -> None:
    """Play a scenario's file in place of the world."""
    stamps, scenario = stamps_of(file), load_scenario(file, allow_outside=session.stage.scenario.loading.allow_outside)
    scenario.check()

    def opened() -> None:
        session.stage.file, session.scene_stamps = file, stamps
        session.say(f"Loaded {file.absolute()}.")

    open_scenario(session, scenario, opened)


def open_scenario(session: Session, scenario: Scenario, then: Action) -> None:
    """Bake a scenario's level, or the world's if it names none, and play it. If that fails, the world stays."""
    level, given, work = session.world.mesh.level, {}, _work_done(session)
    try:
        scenario.check()
    except navai.ArgumentError:  # Only the program that made the world may know how to make its behaviours.
        given = session.stage.behaviours

    def bake(progress: Progress) -> navai.NavMesh:
        if scenario.level:
            return scenario.open_mesh(progress=progress)
        return navai.bake(level, **dict(scenario.bake or ()), progress=progress)

    def play(mesh: navai.NavMesh) -> None:
        with session.telling():
            stage = scenario.build(mesh, behaviours=given)
        forget_unsaved(session)
        session.edits.clear()
        session.replace_stage(stage)
        session.state(Destinations).scene = None
        then()

    def finish(mesh: navai.NavMesh) -> None:
        if _work_done(session) == work:
            play(mesh)
        else:  # The panels went on working during the bake.
            unless_unsaved(session, "another scene is loaded", partial(play, mesh))

    _start(session, bake, finish)


def _work_done(session: Session) -> int:
    return session.edits.changes + session.state(Tuning).changes


def _play_again(session: Session, scenario: Scenario, mesh: navai.NavMesh) -> None:
    """Replace the world with its own capture's. If that cannot be built, the old one stays."""
    with session.telling():
        stage = scenario.build(mesh, behaviours=session.stage.behaviours)
    stage.file = session.stage.file
    session.edits.clear()
    session.replace_stage(stage)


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
