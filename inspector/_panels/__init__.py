"""The panels, in the order of their tabs. Each is a plain function of a `Session`."""

from navai.inspector._session import Panel

PANELS: list[Panel] = []
