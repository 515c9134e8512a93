from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from pathlib import Path

from scripts.platforms import linux, local, windows

# Each takes the prefix of a Recast for its platform.
CROSS_BUILDS: dict[str, Callable[[Path], None]] = {
    "linux-x86_64": partial(linux.make, linux.X86_64),
    "linux-arm64": partial(linux.make, linux.ARM64),
    "windows": windows.make,
}

parser = ArgumentParser(prog="scripts/wheels", description="Builds wheels into dist/, and tries each.")
parser.add_argument("platform", nargs="?", choices=CROSS_BUILDS, help="by default, the sdist and this machine's wheel")
parser.add_argument("--recast", type=Path, metavar="PREFIX", help="where a Recast for the platform is installed")
arguments = parser.parse_args()
if bool(arguments.platform) != bool(arguments.recast):
    parser.error("give both a platform and --recast, or neither")
if arguments.platform:
    CROSS_BUILDS[arguments.platform](arguments.recast.resolve())
else:
    local.make()
