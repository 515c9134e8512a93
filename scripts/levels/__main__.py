import sys

from navai.files import write_file
from scripts.levels import LEVELS
from scripts.levels.workshop.writer import to_glb

if unknown := [name for name in sys.argv[1:] if name not in LEVELS]:
    sys.exit(f"no level is named {unknown[0]!r}; choose from {', '.join(LEVELS)}, or name none to write them all")
for name in sys.argv[1:] or LEVELS:
    build, path = LEVELS[name]
    write_file(path, to_glb(build()))
    print(f"{path}: {path.stat().st_size:,} bytes")
