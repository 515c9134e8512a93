"""Running commands, and installing what the builds need under `build/wheels`."""

import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).parents[2]
DIST = ROOT / "dist"
WORK = ROOT / "build" / "wheels"


def run(*command: str | Path, folder: Path = ROOT, environment: Mapping[str, str] | None = None) -> None:
    """Runs a command, and ends the script if it fails."""
    words = [str(word) for word in command]
    if not shutil.which(words[0]):
        sys.exit(f"{words[0]} is missing: install it, and put it on the PATH")
    if subprocess.run(words, cwd=folder, env=environment).returncode:
        sys.exit(f"failed: {shlex.join(words)}")


def pip(*arguments: str | Path) -> None:
    run(sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check", *arguments)


def conda(name: str, *packages: str, platform: str = "linux-64") -> Path:
    """The prefix of these packages from conda-forge, which are installed on the first call."""
    prefix = WORK / name
    if not any(prefix.glob("conda-meta/*.json")):
        where = ["--prefix", str(prefix), "--platform", platform, "--channel", "conda-forge"]
        run("micromamba", "create", "--quiet", "--yes", *where, *packages)
    return prefix
