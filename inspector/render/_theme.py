"""ImGui's fonts, spacing and colours."""

from pathlib import Path

from navai.inspector.render._libraries import imgui, imgui_bundle

FONT_SIZE = 15.0
BACKGROUND = 0x1B / 255, 0x1E / 255, 0x24 / 255, 1.0  # As a panel's.
_FONTS = Path(imgui_bundle.__file__).parent / "assets" / "fonts"
_COLOURS = {
    "e4e8eeff": "text",
    "8992a0ff": "text_disabled",
    "1b1e24ff": "window_bg tab_selected tab_dimmed_selected",
    "20242bfa": "popup_bg",
    "121418ff": "title_bg title_bg_active title_bg_collapsed menu_bar_bg tab tab_dimmed docking_empty_bg",
    "2a2f38ff": "frame_bg table_header_bg table_border_light",
    "333a45ff": "border separator button frame_bg_hovered table_border_strong tab_hovered resize_grip",
    "434c5bff": "button_hovered frame_bg_active scrollbar_grab",
    "566173ff": "scrollbar_grab_hovered scrollbar_grab_active",
    "2c405cff": "header checkbox_selected_bg",
    "35507aff": "header_hovered text_selected_bg",
    "3f74baff": "slider_grab button_active header_active separator_hovered resize_grip_hovered plot_histogram",
    "6cb0ffff": "check_mark slider_grab_active tab_selected_overline separator_active resize_grip_active plot_lines",
    "6cb0ff66": "docking_preview",
    "ffffff08": "table_row_bg_alt",
    "00000000": "scrollbar_bg tab_dimmed_selected_overline",
}


def load_fonts() -> dict[str, imgui.ImFont]:
    """The fonts that ship with imgui-bundle. The first is the default, and has Font Awesome's icons."""
    atlas = imgui.get_io().fonts
    regular = atlas.add_font_from_file_ttf(str(_FONTS / "Roboto" / "Roboto-Regular.ttf"), FONT_SIZE)
    merged = imgui.ImFontConfig()
    merged.merge_mode = True
    atlas.add_font_from_file_ttf(str(_FONTS / "Font_Awesome_6_Free-Solid-900.otf"), FONT_SIZE - 2, merged)
    return {
        "regular": regular,
        "bold": atlas.add_font_from_file_ttf(str(_FONTS / "Roboto" / "Roboto-Bold.ttf"), FONT_SIZE),
        "mono": atlas.add_font_from_file_ttf(str(_FONTS / "Inconsolata-Medium.ttf"), FONT_SIZE),
    }


def apply_theme() -> None:
    """A dark theme, at a scale of 1."""
    style = imgui.get_style()
    style.font_size_base = FONT_SIZE
    style.window_padding = imgui.ImVec2(10, 8)
    style.frame_padding = imgui.ImVec2(7, 4)
    style.item_spacing = imgui.ImVec2(8, 5)
    style.window_rounding = style.popup_rounding = 6
    style.frame_rounding = style.grab_rounding = style.tab_rounding = style.child_rounding = 4
    style.scrollbar_size = 12
    style.window_menu_button_position = imgui.Dir.none
    for code, names in _COLOURS.items():
        colour = imgui.ImVec4(*(byte / 255 for byte in bytes.fromhex(code)))
        for name in names.split():
            style.set_color_(imgui.Col_[name].value, colour)
