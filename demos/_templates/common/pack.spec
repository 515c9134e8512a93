"""Packs the game into dist/, for players who have no Python: `pyinstaller` and the path of this file."""

import sys
from importlib import import_module
from importlib.metadata import packages_distributions
from pathlib import Path

from PyInstaller.utils.hooks import copy_metadata

from navai.scenario import load_scenario

# Add whatever your game does without; docs/shipping.md in navai's repository has a list.
LEFT_OUT = ["distributed", "matplotlib", "readline", "scipy", "setuptools", "tkinter"]
# On Linux, these must match the player's C library and graphics driver, so the player's own copies are used.
PLAYERS_OWN = ("libstdc++.so", "libgcc_s.so", "libX", "libxcb", "libbsd.so", "libmd.so", "libmvec.so")

folder = Path(SPECPATH)
name = folder.name

sys.path.insert(0, str(folder.parent))
level = Path(import_module(f"{name}.game").GAME.level)
if not level.is_absolute():
    sys.exit(f"{level} depends on the folder that the game is started from. In game.py, name it from HERE.")
for file in load_scenario(level).files if level.suffix.lower() == ".toml" else [level]:
    if not file.resolve().is_relative_to(folder.resolve()):
        sys.exit(f"A player would not have {file}. Move it into {folder}.")

start = Path(workpath) / "start.py"
start.write_text(f"import runpy\nrunpy.run_module({name!r}, run_name='__main__')\n", "utf-8")
files = [file for file in folder.rglob("*") if file.is_file() and file.suffix not in (".py", ".pyc", ".spec")]
files = [file for file in files if not any(part.startswith(".") for part in file.relative_to(folder).parts)]
files = [file for file in files if file.relative_to(folder).parts[0] not in ("build", "dist")]  # Of earlier packings.

found = Analysis(
    [str(start)],
    pathex=[str(folder.parent)],
    hiddenimports=[f"{name}.__main__"],
    datas=[(str(file), str(file.parent.relative_to(folder.parent))) for file in files],
    excludes=LEFT_OUT,
)
libraries = [entry for entry in found.binaries if not entry[0].startswith(PLAYERS_OWN)]

# A package's metadata holds its licence.
modules = {Path(entry[0]).parts[0].partition(".")[0] for entry in found.pure + found.binaries}
packages = {package for module, owners in packages_distributions().items() if module in modules for package in owners}
licences = [Tree(source, prefix=target) for package in sorted(packages) for source, target in copy_metadata(package)]

program = EXE(PYZ(found.pure), found.scripts, name=name, exclude_binaries=True)
COLLECT(program, libraries, found.datas, *licences, name=name)
