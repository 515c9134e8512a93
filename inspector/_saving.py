"""Saving the scene, tuning and navmeshes, and asking before anything is replaced or dropped."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import navai
from navai.files import check_writable, tuning_stem
from navai.inspector._session import Dialog, Session
from navai.inspector._stamps import Stamps, stamps_of
from navai.inspector._tuning import Record, Tuning, settings_by_name

Action = Callable[[], object]


@dataclass
class Destinations:
    """The names that have been typed, and the navmeshes' files that this session wrote."""

    scene: str | None = None
    navmesh: str | None = None
    exports: Stamps = field(default_factory=dict)
    exported_trial: navai.NavMesh | None = None


@dataclass(frozen=True)
class Unsaved:
    """A piece of work, where it would go, and a function that saves it and then calls its argument."""

    what: str
    file: str
    save: Callable[[Action], None]


def inputs_of(session: Session) -> list[Path]:
    """The files that the world was read from, bar its scene."""
    level = session.stage.scenario.level
    return [*session.world.mesh.files, *([level] if level else []), *session.other_inputs]


def scene_name(session: Session) -> str:
    """Where the scene is saved."""
    typed = session.state(Destinations).scene
    return str(session.stage.file or f"{_stem(session)}-scene.toml") if typed is None else typed


def navmesh_name(session: Session) -> str:
    """Where the navmesh is exported. The name that is offered is never that of the file that it came from."""
    typed, usual = session.state(Destinations).navmesh, f"{_stem(session)}.nav"
    if typed is None and any(file.name == usual for file in inputs_of(session)):
        return f"{_stem(session)}-edited.nav"
    return usual if typed is None else typed


def tuning_name(record: Record, behaviour: str) -> str:
    """Where some settings are saved."""
    return str(record.file or f"{tuning_stem(behaviour)}.toml") if record.typed is None else record.typed


def save_scene(session: Session, then: Action = lambda: None) -> None:
    """Write the scenario, which holds the tuning too."""
    stage, file = session.stage, Path(scene_name(session))
    if file.suffix.lower() != ".toml":
        raise navai.ArgumentError(f"a scenario's name must end in .toml, not {str(file)!r}")
    # Without a level's file, the game made the navmesh from we know not what.
    baked = [] if stage.scenario.level else [file.with_suffix(".scene.nav")]

    def write() -> None:
        with session.telling():
            scenario = session.stage.capture()
        for each in baked:
            scenario.level, scenario.bake = each, None
            session.world.mesh.save(each)
            session.scene_stamps |= stamps_of(each)
        scenario.save(file)
        session.stage.file, session.scene_stamps, session.edits.unsaved = file, stamps_of(file, *baked), False
        session.state(Tuning).stored_with(session.stage)
        session.say(f"Saved {file.absolute()}{''.join(f', and its navmesh as {each.name}' for each in baked)}.")
        then()

    _replace(session, [file, *baked], session.scene_stamps, write)


def save_tuning(session: Session, record: Record, behaviour: str, then: Action = lambda: None) -> None:
    """Write one set of settings."""
    file = Path(tuning_name(record, behaviour))

    def write() -> None:
        stale = record.unsaved and behaviour and _plays_scene(session)
        session.state(Tuning).save(record.settings, file)
        advice = f" The scene has its own settings for {behaviour}, so save that too." if stale else ""
        session.edits.unsaved |= bool(stale)
        session.say(f"Saved {file.absolute()}.{advice}")
        then()

    _replace(session, [file], dict.fromkeys(stamps_of(record.file), record.stamp) if record.file else {}, write)


def export_navmesh(session: Session, then: Action = lambda: None) -> None:
    """Write the navmesh that is on show."""
    destinations, file = session.state(Destinations), Path(navmesh_name(session))
    mesh = session.trial_mesh or session.world.mesh

    def write() -> None:
        with session.telling():
            (mesh.save if file.suffix.lower() == ".nav" else mesh.export)(file)
        destinations.exports |= stamps_of(file)
        destinations.exported_trial = session.trial_mesh
        session.say(f"Exported {file.absolute()}.")
        then()

    _replace(session, [file], destinations.exports, write)


def unsaved_work(session: Session) -> list[Unsaved]:
    """All that would be lost if the inspector closed now."""
    work, tuned, playing = [], session.state(Tuning).unsaved(session.stage), _plays_scene(session)
    scene = session.edits.unsaved or (playing and bool(tuned))
    in_scene = {id(settings) for settings in settings_by_name(session.stage).values() if scene}
    for name, record in tuned:
        if id(record.settings) not in in_scene or (playing and record.file):  # The next run may read either.
            what = f"{name or 'the crowd'}'s tuning"
            work.append(Unsaved(what, tuning_name(record, name), partial(save_tuning, session, record, name)))
    if scene:
        work.append(Unsaved("the scene", scene_name(session), partial(save_scene, session)))
    if session.trial_mesh not in (None, session.state(Destinations).exported_trial):
        work.append(Unsaved("the trial navmesh", navmesh_name(session), partial(export_navmesh, session)))
    return work


def save_work(session: Session) -> None:
    """Save the scene, which holds the tuning. In a game that has only been tuned, save that where it came from."""
    work = unsaved_work(session)
    if session.owns_world or (session.edits.unsaved and not _plays_scene(session)) or not work:
        save_scene(session)
    else:
        _save_each(work, lambda: None)


def unless_unsaved(session: Session, doing: str, then: Action) -> None:
    """Do something that drops unsaved work: at once if there is none, and else when it is saved or given up."""
    if not (work := unsaved_work(session)):
        then()
        return
    lines = [f"{each.what[0].upper()}{each.what[1:]}, as {each.file}" for each in work]
    answers: dict[str, Action] = {"Save all": partial(_save_each, work, then), "Discard": then}
    session.dialog = Dialog(f"Save your work before {doing}?", lines, answers)


def forget_unsaved(session: Session) -> None:
    """Count everything as saved, since its owner has given it up."""
    session.edits.unsaved, session.state(Destinations).exported_trial = False, session.trial_mesh
    session.state(Tuning).give_up()


def _plays_scene(session: Session) -> bool:
    """Whether this is a game with a scene's file, from which its next run will take its settings."""
    return not session.owns_world and session.stage.file is not None


def _save_each(work: Sequence[Unsaved], then: Action) -> None:
    if work:
        work[0].save(partial(_save_each, work[1:], then))
    else:
        then()


def _replace(session: Session, files: Sequence[Path], known: Mapping[Path, object], write: Action) -> None:
    """Refuse inputs, and ask about any file that is not just as this session read or wrote it."""
    lines = []
    for file in files:
        check_writable(file, inputs=inputs_of(session))
        ((real, stamp),) = stamps_of(file).items()
        if stamp is not None and known.get(real) != stamp:
            why = "has been changed by another program" if real in known else "exists, and was not opened here"
            lines.append(f"{file.absolute()} {why}")
    if lines:
        session.dialog = Dialog("Replace a file?", lines, {"Replace it": write})
    else:
        write()


def _stem(session: Session) -> str:
    return Path(session.world.mesh.level.source or "level").stem
