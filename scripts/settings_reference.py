"""Write docs/settings.md from the settings' declarations. Run it with the project's Python after changing one."""

from collections.abc import Iterator
from pathlib import Path

import navai
import navai.behaviours

PAGE = Path(__file__).parents[1] / "docs/settings.md"

_OPENING = """\
# Settings

<!-- Written by scripts/settings_reference.py. Edit that, or the declarations, and run it. -->

A value is checked whenever it is set, and acts from the next step. [Behaviours](behaviours.md) shows how to declare
your own.

## Files

```python
from navai.behaviours import Guard

guard = Guard(agent={"speed": 3})
guard.settings.save("guard.toml")
guard.settings.load("guard.toml")
```

A file is TOML, with a table for each group. It may be partial:

```toml
navai_settings = 1  # The version of the format. It may be left out.
investigation_time = 5

[vision.crouch]
range = 9
```

- `load` changes the settings in place. What the file leaves out goes back to its default below. A wrong name or value
  raises `FileError`, with a suggestion for a misspelling, and changes nothing.
- `save` writes every value, atomically. An existing file keeps its comments and order. One that is not valid TOML, or
  holds other names, is refused and left as it was.
- A file may be in UTF-8, UTF-16 or a Windows code page, and may have any line endings.
"""


def page() -> str:
    """The whole text."""
    stock = (getattr(navai.behaviours, name) for name in sorted(navai.behaviours.__all__))
    shared = navai.AgentBehaviour.Settings()
    lines = [_OPENING, *_section("Every behaviour", "The groups that the world itself acts on.", _rows(shared))]
    common = set(_rows(shared))
    for kind in stock:
        if isinstance(kind, type) and issubclass(kind, navai.AgentBehaviour):
            own = (row for row in _rows(kind.Settings()) if row not in common)
            lines += _section(kind.__name__, "What it adds to those of every behaviour, or changes.", own)
    lines += _section("The crowd", "`CrowdSettings`, which are `world.settings`.", _rows(navai.CrowdSettings()))
    return "\n".join(lines)


def _section(title: str, about: str, rows: Iterator[str]) -> list[str]:
    return [f"## {title}", "", about, "", "| Setting | Default | Range | Meaning |", "|---|---|---|---|", *rows, ""]


def _rows(settings: navai.Settings, prefix: str = "") -> Iterator[str]:
    for name, field in type(settings).model_fields.items():
        value = getattr(settings, name)
        if isinstance(value, navai.Settings):
            yield from _rows(value, f"{prefix}{name}.")
            continue
        unit = field.json_schema_extra.get("unit", "") if isinstance(field.json_schema_extra, dict) else ""
        limits = {key: getattr(rule, key) for rule in field.metadata for key in ("ge", "le") if hasattr(rule, key)}
        span = " ".join(
            f"{word} {_shown(limits[key])}" for key, word in (("ge", "from"), ("le", "to")) if key in limits
        )
        span = span.removeprefix("from ") if len(limits) == 2 else span
        default = f"{_shown(value)} {unit}".strip()
        yield f"| `{prefix}{name}` | {default} | {span} | {field.description or ''} |"


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{round(value, 4):,.12g}" if isinstance(value, int | float) else f"`{value}`"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
