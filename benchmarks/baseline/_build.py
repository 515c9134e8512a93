"""Compiling the baseline into build/baseline."""

import os
import subprocess
from pathlib import Path

from filelock import FileLock

_SOURCES = Path(__file__).resolve().parent
_FOLDER = _SOURCES.parents[1] / "build" / "baseline"


class BaselineError(RuntimeError):
    """The baseline could not be built, or Recast or Detour refused something."""


def build() -> Path:
    """The shared library, brought up to date. That is quick when nothing has changed."""
    _FOLDER.mkdir(parents=True, exist_ok=True)
    strict = os.environ.get("NAVAI_WARNINGS_AS_ERRORS") or "OFF"
    with FileLock(_FOLDER / "lock"):  # Tests and a benchmark may well start together.
        _cmake("-S", _SOURCES, "-B", _FOLDER, "-DCMAKE_BUILD_TYPE=Release", f"-DNAVAI_WARNINGS_AS_ERRORS={strict}")
        _cmake("--build", _FOLDER, "--parallel")
    return _FOLDER / "baseline.so"


def _cmake(*arguments: str | Path) -> None:
    try:
        subprocess.run(["cmake", *arguments], check=True, capture_output=True, text=True)
    except FileNotFoundError:
        raise BaselineError("the baseline needs cmake and a C++ compiler; scripts/setup installs both") from None
    except subprocess.CalledProcessError as error:
        raise BaselineError(f"the baseline did not build:\n{error.stdout}{error.stderr}") from None
