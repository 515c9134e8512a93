"""Builds a wheel with the packages of the running Python."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import nanobind

from scripts.platforms.tools import ROOT, WORK, pip


def build(settings: Mapping[str, str | Path], into: Path) -> Path:
    """The wheel that these settings of scikit-build-core give."""
    into.mkdir(parents=True, exist_ok=True)
    options = [f"--config-settings={name}={value}" for name, value in settings.items()]
    with TemporaryDirectory() as scratch:
        pip("wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", scratch, *options, ROOT)
        (wheel,) = Path(scratch).iterdir()
        return Path(shutil.move(wheel, into / wheel.name))


def cross_build(tag: str, *, python: Path, recast: Path, toolchain: Mapping[str, str | Path], into: Path) -> Path:
    """A wheel for another machine, with a tag such as `cp312-abi3-win_amd64`.

    `python` and `recast` are the prefixes of those for that machine. `toolchain` holds CMake's variables, such as
    `CMAKE_SYSTEM_NAME` and `CMAKE_CXX_COMPILER`.
    """
    variables = {
        "NAVAI_TARGET_PYTHON": python,
        "nanobind_DIR": nanobind.cmake_dir(),
        "CMAKE_PREFIX_PATH": recast,
        # Recast is looked for afresh, and only under its prefix.
        "recastnavigation_DIR": "NOTFOUND",
        "CMAKE_FIND_ROOT_PATH": recast,
        **{f"CMAKE_FIND_ROOT_PATH_MODE_{kind}": "ONLY" for kind in ("INCLUDE", "LIBRARY", "PACKAGE")},
        **toolchain,
    }
    settings = {f"cmake.define.{name}": value for name, value in variables.items()}
    return build({"wheel.tags": tag, "build-dir": WORK / tag, **settings}, into)
