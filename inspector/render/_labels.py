"""Text that follows points in the world, drawn by ImGui behind its panels."""

from dataclasses import dataclass

import numpy as np

from navai.inspector.render._arrays import Singles
from navai.inspector.render._camera import CameraView
from navai.inspector.render._libraries import imgui

MOST_LABELS = 100


@dataclass(frozen=True)
class Labels:
    """A row is a point (3), a colour (4) and a size."""

    rows: Singles
    texts: list[str]


def draw_labels(view: CameraView, submitted: list[Labels], font: imgui.ImFont, cut_height: float) -> None:
    """Draw the nearest labels, each centred above its point, the nearest on top."""
    rows = submitted[0].rows if len(submitted) == 1 else np.concatenate([labels.rows for labels in submitted])
    texts = [text for labels in submitted for text in labels.texts]
    located = view.locate(rows[:, :3])
    (seen,) = (view.sees(located, 0.0) & (rows[:, 1] < cut_height + 3)).nonzero()
    left, top, width, height = view.rectangle
    canvas = imgui.get_background_draw_list()
    canvas.push_clip_rect((left, top), (left + width, top + height))
    usual = imgui.get_style().font_size_base
    for index in seen[located[2, seen].argsort(kind="stable")[:MOST_LABELS][::-1]].tolist():
        *shares, scale = rows[index, 3:].tolist()
        (x, y), colour = view.pixel(*located[:, index].tolist()), imgui.color_convert_float4_to_u32(shares)
        imgui.push_font(font, min(max(round(usual * scale), 4), 256))
        size = imgui.calc_text_size(texts[index])
        x, y = round(x - size.x / 2), round(y - size.y - 3)
        canvas.add_rect_filled((x - 4, y - 1), (x + size.x + 4, y + size.y + 1), (colour >> 24) * 3 // 5 << 24, 4)
        canvas.add_text((x, y), colour, texts[index])
        imgui.pop_font()
    canvas.pop_clip_rect()
