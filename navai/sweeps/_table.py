"""A CSV file whose names stay text in a spreadsheet."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from typing import Any

from navai.sweeps._grid import value_words

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_LOOKS_LIKE_A_VALUE = re.compile(rf"(true|false|nan|inf|infinity)\s*$|{_MONTH}[\s./-]*\d", re.I)
# Where the separator is a semicolon or a tab, a spreadsheet starts a new cell here in spite of the quotes.
_INNER_FORMULA = re.compile(r"""(?<=[;\t\r\n])(?=[\s"]*[=+@-])""")


def as_csv(rows: Sequence[Mapping[str, Any]], columns: Sequence[str]) -> bytes:
    """Numbers are bare, a flag is 0 or 1, None is empty and text is quoted."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(row[column]) for column in columns] for row in rows)
    # Excel takes a file without the mark for the local code page.
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig", "backslashreplace")


def _cell(value: Any) -> Any:
    if value is None or isinstance(value, int | float):
        return int(value) if isinstance(value, bool) else value
    text = _INNER_FORMULA.sub("'", value_words(value))
    # Quotes alone do not stop a spreadsheet from reading a formula, a number or a date. An apostrophe does.
    return text if text[:1].isalpha() and not _LOOKS_LIKE_A_VALUE.match(text) else f"'{text}"
