"""The View panel: overlays with their legends, colours and the cut plane."""

from typing import get_args

from imgui_bundle import imgui

from navai.debug import LAYERS, Overlay
from navai.inspector._dock_layout import DockLayout
from navai.inspector._kinds import Sorting
from navai.inspector._session import Session
from navai.inspector._view_settings import ViewSettings, height_to_cut
from navai.inspector._widgets import DIM, button, choice, coloured, explain, heading, row, swatch, words
from navai.inspector.render import Quality, Renderer


def draw(session: Session, renderer: Renderer) -> None:
    """Make the widgets."""
    view = session.state(ViewSettings)
    for name, options in (("agent_colours", get_args(Sorting)), ("navmesh_colours", Overlay.COLOURINGS)):
        row(words(name), ViewSettings.model_fields[name].description or "")
        if (chosen := choice(f"##{name}", getattr(view, name), options)) != getattr(view, name):
            setattr(view, name, chosen)
    if len(sizes := list((session.trial_mesh or session.world.mesh).sizes)) > 1:
        row("Ground for", ViewSettings.model_fields["navmesh_size"].description or "")
        if (chosen := choice("##navmesh_size", view.navmesh_size, sizes)) != view.navmesh_size:
            view.navmesh_size = chosen
    row("Quality")
    renderer.quality = choice("##quality", renderer.quality, list(Quality))
    _cut_plane(session, view)
    heading("Overlays")
    for name, layer in LAYERS.items():
        if imgui.checkbox(words(name), name in view.layers)[0]:
            view.layers ^= {name}
        explain(layer.description)
        if name in view.layers:
            _legend(layer.legend)
    imgui.spacing()
    if button("Reset the layout", "Put the panels back where they started."):
        session.state(DockLayout).reset()


def _cut_plane(session: Session, view: ViewSettings) -> None:
    low, high = session.world.mesh.level.bounds[:, 1].tolist()
    if imgui.checkbox("Cut away above", view.cut_height is not None)[0]:
        view.cut_height = height_to_cut(session.world, session.selection) if view.cut_height is None else None
    explain("Take the roof off. It starts just over the selected agent's head.")
    if view.cut_height is not None:
        imgui.same_line()
        imgui.set_next_item_width(-1)
        changed, height = imgui.slider_float(
            "##cut", view.cut_height, low, high, "%.1f m", imgui.SliderFlags_.always_clamp
        )
        if changed:
            view.cut_height = height


def _legend(entries: tuple[tuple[str, tuple[float, ...]], ...]) -> None:
    """After the tick box, and on as many lines as it takes."""
    unit = imgui.get_font_size()
    margin, right = 7.2 * unit, imgui.get_window_pos().x + imgui.get_window_width() - unit
    with coloured(imgui.Col_.text, DIM):
        for number, (text, colour) in enumerate(entries):
            if not number:
                imgui.same_line(margin)
            elif imgui.get_item_rect_max().x + imgui.calc_text_size(text).x + 2 * unit < right:
                imgui.same_line()
            else:
                imgui.set_cursor_pos_x(margin)
            swatch(colour, text)
