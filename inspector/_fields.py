"""Widgets made from the declarations of settings."""

import enum
import json
import math
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, get_args, get_origin

import pydantic
from imgui_bundle import imgui
from pydantic.fields import FieldInfo
from pydantic_core import to_json

import navai
from navai.inspector._session import Session
from navai.inspector._tuning import Tuning
from navai.inspector._widgets import ACCENT, CONTROL, GRAB, choice, coloured, explain, literal, row, words

_LARGEST_INTEGER = 2**30  # ImGui's sliders take half the range of their type.
_OPEN_AT_FIRST = ("vision", "vision.walk")


@dataclass(frozen=True)
class Field:
    """What a widget needs to know of one setting."""

    name: str
    label: str
    tooltip: str
    unit: str
    least: float | None
    most: float | None
    options: dict[str, Any]
    kind: Any


@dataclass
class Refusal:
    """A value is tried at each keystroke, so only one that is still wrong when its widget is left is reported."""

    error: navai.NavaiError | None = None


def edit_settings(session: Session, settings: navai.Settings) -> bool:
    """A widget for each setting, and a fold for each group. Returns whether any was changed."""
    with coloured(imgui.Col_.slider_grab, GRAB):
        return _edit_group(session, settings, settings, session.state(Tuning).original(settings), ())


def _edit_group(
    session: Session, root: navai.Settings, group: navai.Settings, original: dict[str, Any], path: tuple[str, ...]
) -> bool:
    changed = False
    for field in _fields_of(type(group), groups_last=not path):
        value, place = getattr(group, field.name), (*path, field.name)
        if not isinstance(value, navai.Settings):
            changed |= _edit_one(session, root, place, field, value, original.get(field.name, value))
            continue
        name = ".".join(place)
        flags = imgui.TreeNodeFlags_.span_avail_width | (0 if path else imgui.TreeNodeFlags_.framed)
        imgui.set_next_item_open(name in _OPEN_AT_FIRST, imgui.Cond_.once)
        is_open = imgui.tree_node_ex(f"{field.label}##{name}", flags)
        explain(field.tooltip or (type(value).__doc__ or "").strip())
        if is_open:
            changed |= _edit_group(session, root, value, original.get(field.name) or {}, place)
            imgui.tree_pop()
    return changed


def _edit_one(
    session: Session, root: navai.Settings, path: tuple[str, ...], field: Field, value: Any, original: Any
) -> bool:
    row(field.label, field.tooltip, None if value == original else ACCENT)
    changed, value = _widget("##" + ".".join(path), field, value)
    if imgui.is_item_clicked(imgui.MouseButton_.right):
        changed, value = True, original
    if not changed and not imgui.is_item_deactivated():
        return False
    tuning, refusal = session.state(Tuning), session.state(Refusal)
    if changed:
        try:
            tuning.set(root, path, value)
            refusal.error = None
        except navai.NavaiError as error:
            changed, refusal.error = False, error
    if not imgui.is_item_active():
        tuning.finish_edit()
        if refusal.error:
            session.fail(refusal.error)
        refusal.error = None
    return changed


def _widget(label: str, field: Field, value: Any) -> tuple[bool, Any]:
    if field.options:
        current = next((name for name, option in field.options.items() if option == value), "")
        chosen = choice(label, current, list(field.options))
        return chosen != current, field.options.get(chosen)
    if field.kind is bool:
        return imgui.checkbox(label, value)
    if field.kind in (int, float):
        return _number(label, field, value)
    if field.kind is str:
        return imgui.input_text(label, value)
    changed, text = imgui.input_text(label, to_json(value, fallback=str).decode())
    try:
        return changed, json.loads(text) if changed else value
    except ValueError:
        return changed, text  # The setting's own check will say what it wants.


def _number(label: str, field: Field, value: float) -> tuple[bool, float]:
    least, most, size = field.least, field.most, abs(value)
    decimals = 0 if field.kind is int or size >= 1000 else 2 if size == 0 or size >= 0.1 else 3
    form = f"%.{decimals}f {literal(field.unit).replace('%', '%%')}".strip()
    if least is None or most is None:
        low, high = (-math.inf if least is None else least), (math.inf if most is None else most)
        changed, value = imgui.drag_float(label, value, max(size / 200, 0.1**decimals), low, high, form)
    else:
        # Ranges are generous, so an even scale would leave the useful values a few pixels between them.
        flags = imgui.SliderFlags_.logarithmic if least >= 0 and most >= 30 and field.unit != "degrees" else 0
        if field.kind is int and max(abs(least), abs(most)) < _LARGEST_INTEGER:
            return imgui.slider_int(label, int(value), int(least), int(most), form.replace(".0f", "d", 1), flags)
        changed, value = imgui.slider_float(label, value, least, most, form, flags)
    if changed and math.isfinite(value):
        value = round(value) if field.kind is int else float(f"{value:.6g}")  # ImGui works in single precision.
    return changed, value


@cache
def _fields_of(kind: type[pydantic.BaseModel], *, groups_last: bool) -> list[Field]:
    fields = [_describe(name, declared) for name, declared in kind.model_fields.items()]
    groups = [each for each in fields if isinstance(each.kind, type) and issubclass(each.kind, navai.Settings)]
    return [each for each in fields if each not in groups] + groups if groups_last else fields


def _describe(name: str, declared: FieldInfo) -> Field:
    kind, extra = declared.annotation, declared.json_schema_extra
    unit = str(extra.get("unit", "")) if isinstance(extra, dict) else ""
    least, most = (
        next((getattr(rule, key) for rule in declared.metadata for key in keys if hasattr(rule, key)), None)
        for keys in (("ge", "gt"), ("le", "lt"))
    )
    options = {str(option): option for option in get_args(kind)} if get_origin(kind) is Literal else {}
    if isinstance(kind, type) and issubclass(kind, enum.Enum):
        options = {member.name.lower(): member for member in kind}
    lines = [declared.description or ""]
    if least is not None and most is not None:
        lines += [f"{name}: {least:g} to {most:g} {unit}", f"{CONTROL}+click to type. Right-click to reset."]
    return Field(name, words(name), "\n".join(lines).strip(), unit, least, most, options, kind)
