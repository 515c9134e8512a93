import sys

from navai.files import write_file
from scripts.levels import LEVELS, arena
from scripts.levels.workshop.writer import to_glb

names = [*LEVELS, "arena"]
if unknown := [name for name in sys.argv[1:] if name not in names]:
    sys.exit(f"no level is named {unknown[0]!r}; choose from {', '.join(names)}, or name none to write them all")
for name in sys.argv[1:] or names:
    files = arena.files() if name == "arena" else {LEVELS[name][1]: to_glb(LEVELS[name][0]())}
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_file(path, content)
        print(f"{path}: {len(content):,} bytes")
