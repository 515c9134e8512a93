"""The Properties panel: whatever is selected."""

from dataclasses import dataclass

from imgui_bundle import imgui

from navai.inspector._commands import change, delete, duplicate, selected, why_kept, why_single
from navai.inspector._panels._forms import Form, part_rows, place_rows, trait_rows
from navai.inspector._picking import fixtures
from navai.inspector._selecting import Preview
from navai.inspector._session import Panel, Session
from navai.inspector._things import Area, Cast, Link, Placeable, Route
from navai.inspector._widgets import CONTROL, WARN, button, heading, note


@dataclass
class Draft:
    """A change that is being dragged or typed. It is made when its widget is left, so it is one thing to undo."""

    old: Placeable | None = None
    new: Placeable | None = None


def draw(session: Session) -> None:
    """Make the widgets."""
    if (thing := selected(session)) is None:
        note("Click an agent, a route, a door or anything else that was placed: in the view, or in the Scene panel.")
        return
    draft = session.state(Draft)
    agent = session.selection
    heading(f"{thing.kind.capitalize()} {agent.id}" if agent else thing.kind.capitalize())
    imgui.push_id(f"{thing.kind} {agent.id if agent else thing.name}")
    same = draft.old is not None and (draft.old.kind, draft.old.name) == (thing.kind, thing.name)
    old, shown = (draft.old, draft.new) if same else (thing, thing)
    form = Form(session, shown, old)
    form.text("name", hint="none")
    if isinstance(old, Area) and form.thing.name != old.name:
        form.set(cost=None)
    place_rows(form)
    trait_rows(form)
    imgui.spacing()
    _commands(session, thing)
    part_rows(form)
    imgui.pop_id()
    if form.thing != shown:
        draft.old, draft.new = old, form.thing


def update(session: Session) -> None:
    """Show the draft in the view while its widget is held, and then make it."""
    draft = session.state(Draft)
    if draft.old is None or draft.new is None:
        return
    if imgui.is_any_item_active():
        if draft.old.differences(draft.new) & draft.old.PLACE:
            session.state(Preview).thing = draft.new
        return
    old, new, draft.old, draft.new = draft.old, draft.new, None, None
    change(session, old, new)


def _commands(session: Session, thing: Placeable) -> None:
    single, kept = why_single(thing), why_kept(session, thing)
    if button("Duplicate", single or f"{CONTROL}+D", enabled=not single):
        duplicate(session, thing)
    imgui.same_line()
    if button("Delete##selection", kept or "Delete", enabled=not kept):
        delete(session, thing)
    if isinstance(thing, Cast) and thing.loop:
        imgui.same_line()
        if button("Select its route"):
            routes = (each for each in fixtures(session).things if isinstance(each, Route) and each.loop == thing.loop)
            session.chosen = next(routes, Route(**dict(thing.loop)))
    if kept:
        note(f"{kept} What is grey cannot be changed.")
    if isinstance(thing, Link) and (link := thing.find(session.stage)) and link.problem:
        note(f"It did not attach: {link.problem}.", WARN)


PANEL = Panel("Properties", draw, "right", update)
