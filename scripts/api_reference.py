"""Write docs/api from the docstrings: `python -m scripts.api_reference`. `--check` only names stale pages."""

import importlib
import inspect
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from scripts.surface import MODULES, Entry, entries

FOLDER = Path(__file__).parents[1] / "docs/api"

_NOTICE = "<!-- Written by scripts/api_reference.py. Edit the docstrings, and run it. -->"
_OPENING = f"""\
# API reference

{_NOTICE}

These pages list all that is public, and a program that uses only this will work in every later release. Any other
module or name may change. A class shown without arguments is not one to construct, unless it is a behaviour or
settings, which take [their settings](../settings.md) by name.

Units are metres, seconds and degrees, with Y up. A point is anything array-like going in, and float64 coming out. A
singular call takes one, and its plural takes arrays. Misuse raises a `NavaiError`; what can happen in a game, such as
there being no path, is a status.

| Module | Contents |
|---|---|
"""


def pages() -> dict[str, str]:
    """Each file's name and text."""
    about = {name: inspect.getdoc(importlib.import_module(name)) or "" for name in MODULES}
    index = _OPENING + "".join(f"| [`{name}`]({name}.md) | {about[name].splitlines()[0]} |\n" for name in MODULES)
    return {"README.md": index} | {f"{name}.md": _page(name, about[name]) for name in MODULES}


def _page(module: str, about: str) -> str:
    listed = list(entries(module))
    contents = ", ".join(f"[{entry.name}](#{entry.name.lower()})" for entry in listed if entry.doc)
    blocks = [f"# {module}", _NOTICE, _prose(about), contents]
    if constants := [entry for entry in listed if not entry.doc]:
        blocks.append(f"Constants: {_names(constants)}.")
    for entry in listed:
        if entry.doc:
            blocks += _section(entry)
    return "\n\n".join(block for block in blocks if block) + "\n"


def _section(entry: Entry) -> Iterator[str]:
    yield f"## {entry.name}"
    if entry.arguments:
        yield f"`{entry.name}{entry.arguments}`"
    if entry.bases:
        yield f"Extends {', '.join(f'`{base}`' for base in entry.bases)}."
    yield _prose(entry.doc)
    if plain := [member for member in entry.members if not member.doc and f"    {member.name}:" not in entry.doc]:
        yield f"Members: {_names(plain)}."
    for member in entry.members:
        if member.doc:
            yield f"**`{member.name}{member.arguments}`**{' (can be set)' * member.writable}: {_prose(member.doc)}"


def _names(listed: list[Entry]) -> str:
    return ", ".join(f"`{entry.name}{entry.arguments}`" for entry in listed)


def _prose(doc: str) -> str:
    """A docstring as Markdown: its indented sections become lists."""

    def as_list(section: re.Match[str]) -> str:
        items = re.sub(r"\n {8}", " ", section[2])
        return f"{section[1]}:\n\n" + re.sub(r"^ {4}(?:([\w*, ]+):)?", _bullet, items, flags=re.MULTILINE)

    return re.sub(r"^(Args|Attributes|Raises|Returns|Yields):\n((?: {4}.*\n?)+)", as_list, doc, flags=re.MULTILINE)


def _bullet(start: re.Match[str]) -> str:
    return f"- `{start[1]}`:" if start[1] else "- "


def main() -> int:
    """The exit status."""
    wanted, found = pages(), {file.name: file.read_text(encoding="utf-8") for file in FOLDER.glob("*.md")}
    stale = sorted(name for name in wanted | found if wanted.get(name) != found.get(name))
    if "--check" in sys.argv:
        print(*stale)
        return bool(stale)
    FOLDER.mkdir(exist_ok=True)
    for name in stale:
        if name in wanted:
            (FOLDER / name).write_text(wanted[name], encoding="utf-8")
        else:
            (FOLDER / name).unlink()
    return 0


if __name__ == "__main__":
    sys.exit(main())
