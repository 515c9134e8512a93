"""How hard the property tests try. They are quick by default; `NAVAI_LONG=1` is the long mode."""

import os

LONG = bool(os.environ.get("NAVAI_LONG"))


def effort(quick, long):
    return long if LONG else quick
