"""`--import`: the only way in which the command line runs a user's code."""

import importlib
import sys
import traceback
from pathlib import Path

import navai


def import_code(name: str) -> list[Path]:
    """Import a .py file, whose neighbours it may import in turn, or a module by name from the working folder.

    Returns the files that were loaded.
    """
    file = Path(name).absolute() if name.endswith(".py") else None
    if file and not file.is_file():
        raise navai.ArgumentError(f"--import {name}: there is no such file")
    folder = str(file.parent if file else Path.cwd())
    if folder not in sys.path:
        sys.path.insert(0, folder)
    importlib.invalidate_caches()
    before = set(sys.modules)
    try:
        module = importlib.import_module(file.stem if file else name)
    except (Exception, SystemExit) as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.startswith(folder)]
        frames = [frame for frame in frames if frame.filename != __file__]
        place = f" at {Path(frames[-1].filename).name}, line {frames[-1].lineno}" if frames else ""
        raise navai.BehaviourError(f"--import {name} raised {type(error).__name__}{place}: {error}") from error
    if file and Path(module.__file__ or "").resolve() != file.resolve():
        raise navai.ArgumentError(f"--import {name}: another module is called {file.stem!r} already; rename the file")
    loaded = [module, *(sys.modules[key] for key in sys.modules.keys() - before)]
    return [Path(path) for each in loaded if isinstance(path := getattr(each, "__dict__", {}).get("__file__"), str)]
