"""What can be done to a thing, whoever asks: a key, a button or the mouse."""

import re
from collections.abc import Container
from itertools import count

import numpy as np
from imgui_bundle import imgui

import navai
from navai.inspector._cache import cached
from navai.inspector._edits import Edit
from navai.inspector._saving import save_work
from navai.inspector._session import Session
from navai.inspector._things import Area, Cast, Door, Link, Loop, Placeable, Route, StandInPlayer, Station
from navai.inspector._things.base import alike, spun
from navai.inspector._widgets import CONTROL, button

GAME_S_OWN = "The game made this, and may be relying on it."
LEVEL_S_OWN = "This is part of the level's file."
NOTCH = 15.0
"""Degrees in a turn by key."""

_FRAMES_TO_SETTLE = 2
_LISTS = {"door": "added_doors"}


def selected(session: Session) -> Placeable | None:
    """Whatever is selected, as it is now."""
    agent, thing, stage = session.selection, session.chosen, session.stage
    state = session.edits.changes, session.world.mesh.revision
    if agent:
        return cached(session, "selected agent", lambda: Cast.one(stage, agent), agent, *state, life=0.5)
    return thing and cached(session, "selected thing", lambda: thing.current(stage), thing, *state, life=0.5)


def is_selected(session: Session, thing: Placeable) -> bool:
    chosen = selected(session)
    if isinstance(thing, Cast):
        return isinstance(chosen, Cast) and thing.ids == chosen.ids
    return type(chosen) is type(thing) and chosen.name == thing.name and alike(chosen.foot, thing.foot)


def removable(session: Session, agents: navai.Agents) -> navai.Agents:
    """Those that may be despawned. A game may hold handles to its own, and would fail on finding them stale."""
    return agents if session.owns_world or not len(agents) else agents[np.isin(agents.id, session.stage.placed.id)]


def why_kept(session: Session, thing: Placeable) -> str:
    """Why it may not be taken away, even to be replaced; or nothing, if it may."""
    if thing.of_level:
        return LEVEL_S_OWN
    if session.owns_world or isinstance(thing, Route):
        return ""
    if isinstance(thing, Cast):
        placed = cached(session, "placed", lambda: set(session.stage.placed.id.tolist()), session.edits.changes, life=1)
        return "" if placed.issuperset(thing.ids) else GAME_S_OWN
    written = getattr(session.stage.scenario, _LISTS.get(thing.kind, f"{thing.kind}s"))
    added = [
        edit.new
        for edit in session.edits.edits
        if isinstance(edit.new, type(thing)) and edit.new.name != getattr(edit.old, "name", None)
    ]
    return "" if any(each.name == thing.name for each in (*written, *added)) else GAME_S_OWN


def why_fixed(session: Session, thing: Placeable, *fields: str) -> str:
    """Why some of its fields may not be changed; or nothing, if they may."""
    if isinstance(thing, Route) and thing.of_level and "name" in fields:
        return LEVEL_S_OWN
    if isinstance(thing, Cast) and thing.external and not thing.PLACE.isdisjoint(fields):
        return why_kept(session, thing) and "The game moves this itself."
    return "" if thing.IN_PLACE.issuperset(fields) else why_kept(session, thing)


def change(session: Session, old: Placeable | None, new: Placeable) -> bool:
    """Add a thing, or have one become another. Returns False if that is refused."""
    if old is None:
        return _make(session, new, Edit.of(None, new))
    if not (fields := old.differences(new)):
        return True
    if _refused(session, why_fixed(session, old, *fields)):
        return False
    afresh = isinstance(old, Cast) and "points" in fields and _is_busy(session, old)
    if isinstance(old, Cast) and (afresh or not fields <= old.IN_PLACE):
        old = old.in_full(session.stage)
        new = new.but(values={} if "behaviour" in fields else old.values)  # Another has other columns and settings.
    edit = Edit.of(old, new)
    if afresh:
        return session.edit(Edit.of(old, None), Edit.of(None, new), words=f"moving {old.title}")
    return _make(session, new, edit)


def delete(session: Session, thing: Placeable) -> None:
    """Take it away. Those who walk a route are left with none."""
    if _refused(session, why_kept(session, thing)):
        return
    edits = []
    if isinstance(thing, Route):
        walkers = [Cast.one(session.stage, agent) for agent in thing.walkers(session.stage)]
        edits = [Edit.of(each, walking(each, None)) for each in walkers]
    session.edit(*edits, Edit.of(thing.in_full(session.stage), None))
    session.selection = None


def despawn(session: Session, agents: navai.Agents) -> None:
    """Take many agents away."""
    edits = [Edit.of(cast, None) for cast in Cast.many(session.stage, agents)]
    session.edit(*edits, words=f"deleting {len(agents):,} agents" if len(edits) > 1 else "")


def why_single(thing: Placeable) -> str:
    """Why it cannot be duplicated; or nothing, if it can."""
    is_player = isinstance(thing, StandInPlayer) or (isinstance(thing, Cast) and thing.external and not thing.behaviour)
    return "A scene has one player." if is_player else ""


def duplicate(session: Session, thing: Placeable) -> None:
    """Put a copy beside it, on the side with most room."""
    if _refused(session, why_single(thing)):
        return
    stage, mesh = session.stage, session.world.mesh
    copy, radius = thing.in_full(stage).as_seen(stage).but(of_level=False), mesh.settings.agent_radius
    if isinstance(copy, Cast):
        copy = copy.but(name="", ids=[])
    stride = 3 * radius if isinstance(thing, Route | Link) else 2 * thing.reach + radius
    offsets = [spun((stride * steps, 0, 0), 90 * side) for steps in (1, 2, 3) for side in (0, 2, 1, 3)]

    def crowding(offset: np.ndarray) -> tuple[bool, int]:
        there = copy.moved(mesh, offset)
        gap = mesh.nearest(copy.foot + offset).distance
        return not isinstance(copy, Route) and there.find(stage) is not None, int(min(gap / radius, 1e6))

    copy = copy.moved(mesh, min(offsets, key=crowding))
    if not isinstance(copy, Cast | Area | Station):  # An area's name and a station's say what it is for.
        taken = {each.name for each in type(thing).all(stage)}
        copy = copy.but(name=free_name(re.sub(r" \d+$", "", thing.name) or "Route", taken))
    session.edit(Edit.of(None, copy), words=f"duplicating {thing.title}")


def walking(cast: Cast, loop: Loop | None) -> Cast:
    """An agent with another patrol, or none."""
    if isinstance(cast, StandInPlayer) and (loop or cast.settings["moves"] == "route"):
        return cast.but(loop=loop, settings=cast.settings | {"moves": "route" if loop else "still"})
    return cast.but(loop=loop)


def free_name(stem: str, taken: Container[str]) -> str:
    """The first of "Stem 1", "Stem 2" and so on that is not taken."""
    return next(name for number in count(1) if (name := f"{stem} {number}") not in taken)


def toggle_door(session: Session, door: Door) -> None:
    if now := door.current(session.stage):
        session.edit(Edit.of(now, now.but(is_open=not now.is_open)), words=f"working {door.title}")


def undo(session: Session, *, back: bool = True) -> None:
    """Take back the last thing that was done or, if not going `back`, the last undoing."""
    history = session.history
    if not (steps := history.done if back else history.undone):
        session.say(f"There is nothing to {'undo' if back else 'redo'}.")
        return
    with session.attempt():
        words = steps[-1].words
        (history.undo if back else history.redo)()
        session.messages = [each for each in session.messages if not each.text.startswith(("Undid ", "Redid "))]
        session.say(f"{'Undid' if back else 'Redid'} {words}.")


def undo_buttons(session: Session, width: float = 0.0) -> None:
    """Undo and Redo, side by side."""
    done, undone = session.history.done, session.history.undone
    tooltip = f"Undo {done[-1].words}. {CONTROL}+Z" if done else "There is nothing to undo."
    if button("Undo", tooltip, enabled=bool(done), width=width):
        undo(session)
    imgui.same_line()
    tooltip = f"Redo {undone[-1].words}. {CONTROL}+Shift+Z" if undone else "There is nothing to redo."
    if button("Redo", tooltip, enabled=bool(undone), width=width):
        undo(session, back=False)


class SaveWanted:
    """Frames until the save that was asked for. What was being typed is put into the scene meanwhile."""

    frames = 0


def obey_shortcuts(session: Session) -> None:
    """They go by what is printed on the keys. A text box has them while it is being typed in, bar saving."""
    io, key = imgui.get_io(), imgui.Key

    # In a slow frame, a modifier may come up together with its key going down.
    commanding, shift = (
        imgui.is_key_down(each) or imgui.is_key_released(each) for each in (key.mod_ctrl, key.mod_shift)
    )

    def pressed(which: imgui.Key, *, control: bool = True, repeat: bool = False) -> bool:
        return commanding == control and imgui.is_key_pressed(which, repeat)

    if (wanted := session.state(SaveWanted)).frames:
        wanted.frames -= 1
        if not wanted.frames:
            with session.attempt():
                save_work(session)
    if pressed(key.s):
        imgui.internal.clear_active_id()
        session.state(SaveWanted).frames = _FRAMES_TO_SETTLE
    if io.want_text_input or imgui.is_any_item_active():
        return
    if pressed(key.z, repeat=True) or pressed(key.y, repeat=True):
        undo(session, back=imgui.is_key_pressed(key.z) and not shift)
    elif thing := selected(session):
        if pressed(key.d):
            duplicate(session, thing)
        elif pressed(key.delete, control=False) or (io.config_mac_osx_behaviors and pressed(key.backspace)):
            delete(session, thing)
        elif pressed(key.r, control=False, repeat=True):
            change(session, thing, thing.turned(session.world.mesh, NOTCH if shift else -NOTCH))


def _make(session: Session, new: Placeable, edit: Edit) -> bool:
    if isinstance(new, Route) and new.name in session.stage.routes and new.name != getattr(edit.old, "name", None):
        return not _refused(session, f"There is a route called {new.name} already.")
    made = session.edit(edit)
    if made and isinstance(new, Link) and (link := new.find(session.stage)) and link.problem:
        session.say(f"{new.name} did not attach: {link.problem}.")
    return made


def _is_busy(session: Session, cast: Cast) -> bool:
    """Whether it is dead, or has an errand of its own that would take it back. It is then spawned afresh."""
    if cast.loop or cast.external or isinstance(cast, StandInPlayer) or why_kept(session, cast):
        return False
    agents = cast.find(session.stage)
    return agents is not None and (not agents[0].alive or not agents[0].task_done)


def _refused(session: Session, reason: str) -> bool:
    if reason:
        session.say(reason)
    return bool(reason)
