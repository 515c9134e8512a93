"""The command line, with the options of `navai demo`."""

import runpy
import sys
from pathlib import Path

from navai.cli import main

if __name__ == "__main__" and __package__:
    from .game import GAME

    sys.exit(main(game=GAME))
elif __name__ == "__main__":  # Run by its path, as an editor does. Relative imports need it run as a package.
    folder = Path(__file__).resolve().parent
    sys.path[0] = str(folder.parent)
    runpy.run_module(folder.name, run_name="__main__")
