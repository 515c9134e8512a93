"""The sdist, and a wheel for this machine and this Python, which reuses the core that `scripts/setup` compiled."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from scikit_build_core.build import build_sdist

from scripts.platforms.building import build
from scripts.platforms.tools import DIST
from scripts.platforms.trial import install, try_out


def make() -> None:
    wheel = build({"build-dir": "build/{wheel_tag}"}, DIST)
    build_sdist(str(DIST))
    with TemporaryDirectory() as scratch:
        try_out(wheel, install(wheel, sys.executable, Path(scratch), "[demos]"))
