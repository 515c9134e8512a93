"""Tries a wheel as its user would: in a clean environment, and from another folder."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from scripts.platforms.tools import ROOT, pip, run


def install(wheel: Path, python: str | Path, folder: Path, extras: str = "") -> Path:
    """Installs the wheel in a new environment of a Python that runs on this machine, and returns its interpreter."""
    run(python, "-m", "venv", "--clear", "--without-pip", folder)
    pip("--python", folder / "bin/python", "install", "--no-compile", f"{wheel}{extras}")
    return folder / "bin/python"


def install_across(wheel: Path, packages: Path, *, version: str, platforms: Sequence[str]) -> None:
    """Installs the wheel and its dependencies for another machine's Python, in the folder `packages`."""
    shutil.rmtree(packages, ignore_errors=True)
    target = [f"--python-version={version}", *(f"--platform={platform}" for platform in platforms)]
    pip("install", "--no-compile", "--only-binary=:all:", "--target", packages, *target, wheel)


def try_out(wheel: Path, *python: str | Path, environment: Mapping[str, str] | None = None) -> None:
    """Runs `first_use.py` with the command `python`, in which the wheel is installed."""
    with TemporaryDirectory() as scratch:
        shutil.copy(ROOT / "examples/levels/courtyard.glb", scratch)
        shutil.copy(Path(__file__).with_name("first_use.py"), scratch)
        run(*python, "first_use.py", "courtyard.glb", folder=Path(scratch), environment=environment)
    print(f"{wheel.name} works.", flush=True)
