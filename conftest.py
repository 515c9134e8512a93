"""Lets the tests run against an installed navai that is not editable.

The checkout is on `sys.path`, for `tests` and `benchmarks`, so its `navai` folder, which has no compiled core, would
hide the installed package. Importing that package first, with the checkout out of sight, settles which one is used.
"""

import importlib
import sys
from pathlib import Path

_CHECKOUT = Path(__file__).resolve().parent
_whole_path = sys.path[:]
sys.path[:] = [entry for entry in _whole_path if Path(entry).resolve() != _CHECKOUT]
try:
    importlib.import_module("navai")
except ModuleNotFoundError as error:
    # An editable install may rely on the checkout's being on the path.
    if error.name != "navai":
        raise
finally:
    sys.path[:] = _whole_path
