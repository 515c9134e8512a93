"""The Navmesh panel: bake it again, ask it why, and export it."""

from dataclasses import dataclass, field

from imgui_bundle import imgui

import navai
from navai.inspector._panels import _baking
from navai.inspector._panels._questions import PathTool, PointTool, Question, follow
from navai.inspector._panels._tools import tool_button
from navai.inspector._saving import Destinations, export_navmesh, navmesh_name
from navai.inspector._session import Panel, Session
from navai.inspector._widgets import (
    ACCENT,
    BAD,
    GOOD,
    TEXT,
    WARN,
    button,
    choice,
    explain,
    fact,
    heading,
    note,
    row,
    words,
)
from navai.scenario import BakeOptions

_USUAL = ("agent_radius", "agent_height", "max_climb", "max_slope", "max_drop", "max_jump")
_DERIVED = ("cell_size", "cell_height", "tile_size", "min_island_area")
_LOOSE_LINKS_LISTED = 5


@dataclass
class Draft:
    """The options as they have been edited, and what they were edited from."""

    options: BakeOptions = field(default_factory=BakeOptions)
    baked: BakeOptions = field(default_factory=BakeOptions)
    mesh: navai.NavMesh | None = None
    report: tuple[object, navai.Report] | None = None


def draw(session: Session) -> None:
    """Make the widgets."""
    draft, shown = session.state(Draft), _baking.mesh_on_show(session)
    mesh = shown.of_size("default")
    if draft.mesh is not mesh:
        draft.mesh, draft.baked = mesh, _baking.trial_options(session) or session.stage.bake_options
        draft.options = draft.baked.model_copy(deep=True)
    heading("Bake")
    _options(draft, mesh)
    _commands(session, draft)
    heading("Ask why")
    _question(session, draft, takes_advice=shown is mesh)
    heading("Trial navmesh" if session.trial_mesh else "This navmesh")
    _report(draft, shown)
    _export(session)


def update(session: Session) -> None:
    """Take in what other threads have finished."""
    _baking.poll(session)
    follow(session)


def _options(draft: Draft, mesh: navai.NavMesh) -> None:
    options = draft.options
    for name in _USUAL:
        _row(draft, name)
        value = getattr(options, name)  # Without a `max_climb`, the level chooses.
        _number(options, name, getattr(mesh.settings, name) if value is None else value)
    _row(draft, "crouch_height")
    _number(options, "crouch_height", options.crouch_height or 0)
    options.crouch_height = options.crouch_height or None
    if not imgui.tree_node("More"):
        return
    for name in _DERIVED:
        _row(draft, name)
        value, in_effect = getattr(options, name), getattr(mesh.settings, name)
        if imgui.checkbox(f"##set {name}", value is not None)[0]:
            setattr(options, name, in_effect if value is None else None)
        explain("Set it yourself, instead of leaving it to follow the agent's size.")
        imgui.same_line()
        imgui.set_next_item_width(-1)
        imgui.begin_disabled(value is None)
        _number(options, name, in_effect if value is None else value)
        imgui.end_disabled()
    _row(draft, "mode")
    if (mode := choice("##mode", options.mode, ("auto", "solo", "tiled"))) != options.mode:
        options.assign({"mode": mode})
    _row(draft, "keep_enclosed")
    if imgui.checkbox("##keep_enclosed", options.keep_enclosed)[0]:
        options.keep_enclosed = not options.keep_enclosed
    if options.reachable_from:
        _row(draft, "reachable_from")
        if button("Keep everything"):
            options.reachable_from = None
    imgui.tree_pop()


def _row(draft: Draft, name: str) -> None:
    edited = getattr(draft.options, name) != getattr(draft.baked, name)
    row(words(name), BakeOptions.model_fields[name].description or "", ACCENT if edited else None)


def _number(options: BakeOptions, name: str, value: float) -> None:
    extra = BakeOptions.model_fields[name].json_schema_extra
    unit = extra["unit"] if isinstance(extra, dict) else ""
    most = 85 if name == "max_slope" else 1e4
    changed, value = imgui.drag_float(f"##{name}", value, max(value / 200, 0.002), 0, most, f"%.3g {unit}")
    explain("Drag, or double-click to type.")
    if changed:
        setattr(options, name, float(f"{value:.4g}"))  # ImGui works in single precision.


def _commands(session: Session, draft: Draft) -> None:
    if _baking.draw_progress(session):
        return
    if session.owns_world:
        label, tooltip = "Rebake", "Bake with these settings, and start the scene again on the result."
    else:
        label, tooltip = "Try a bake", "Bake a trial to look at, question and export. The game keeps its own navmesh."
    if button(label, tooltip, width=7):
        _baking.rebake(session, draft.options)
    imgui.same_line()
    if button("Revert", "Go back to what it was baked with.", enabled=draft.options != draft.baked):
        draft.options = draft.baked.model_copy(deep=True)
    imgui.same_line()
    if button("Copy", "Copy the call to navai.bake that has these settings."):
        changes = draft.options.model_dump(exclude_defaults=True)
        call = f"navai.bake({', '.join(['level', *(f'{name}={value!r}' for name, value in changes.items())])})"
        imgui.set_clipboard_text(call)
        session.say(f"Copied {call}")
    if session.trial_mesh:
        note("A trial is on show. The game's agents still walk on its own navmesh.", WARN)
        if button("Discard the trial"):
            session.trial_mesh = None


def _question(session: Session, draft: Draft, *, takes_advice: bool) -> None:
    question = session.state(Question)
    tool_button(session, "Point", PointTool, 4.5)
    imgui.same_line()
    tool_button(session, "Path", PathTool, 4.5)
    imgui.same_line()
    if button("Clear", enabled=bool(question.points)):
        question.put()
    answer = question.answer
    if answer is None:
        note("Looking..." if question.points else "Find out why ground has no navmesh, or two places no path.")
        return
    note(words(answer.reason), GOOD if question.fine else BAD)
    note(answer.text, TEXT)
    if takes_advice and answer.advice and session.state(_baking.Baking).job is None:
        advice = ", ".join(f"{name}={value!r}" for name, value in answer.advice.items())
        if button("Apply the advice", f"Bake again with {advice}."):
            with session.attempt():
                draft.options = BakeOptions(**dict(draft.baked) | answer.advice)  # The trial began from these.
                _baking.rebake(session, draft.options)


def _report(draft: Draft, mesh: navai.NavMesh) -> None:
    if draft.report is None or draft.report[0] != (mesh, mesh.revision):
        draft.report = (mesh, mesh.revision), mesh.report()
    report, settings = draft.report[1], mesh.settings
    largest = f", the largest {report.island_areas[0] / report.area:.0%} of it" if report.island_areas[1:] else ""
    fact("Area", f"{report.area:,.1f} m2")
    fact("Islands", f"{len(report.island_areas):,}{largest}")
    fact("Polygons", f"{report.polygons:,} in {report.tiles:,} tile{'' if report.tiles == 1 else 's'}")
    fact("In effect", f"radius {settings.effective_radius:.3g} m, climb {settings.effective_climb:.3g} m")
    if report.links:
        fact("Links", f"{report.links - len(report.loose_links):,} of {report.links:,} attached")
    for name, problem in report.loose_links[:_LOOSE_LINKS_LISTED]:
        note(f"{name}: {problem}.", WARN)


def _export(session: Session) -> None:
    imgui.spacing()
    imgui.set_next_item_width(-4.6 * imgui.get_font_size())
    changed, name = imgui.input_text("##export file", navmesh_name(session))
    explain(".nav for navai, .bin for Detour, or .glb or .obj for a modelling program.")
    if changed:
        session.state(Destinations).navmesh = name
    imgui.same_line()
    if button("Export", width=4):
        with session.attempt():
            export_navmesh(session)


PANEL = Panel("Navmesh", draw, "left", update, _baking.cancel)
