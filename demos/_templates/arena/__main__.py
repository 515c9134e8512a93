"""The command line, with the options of `navai demo`."""

import sys

from navai.cli import main

from .game import GAME

if __name__ == "__main__":
    sys.exit(main(game=GAME))
