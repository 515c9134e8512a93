"""A command's input and outputs."""

import tempfile
from collections.abc import Collection
from concurrent.futures import Executor
from pathlib import Path

import navai
from navai.cli._importing import import_code
from navai.cli._options import Cast, Shared, flag, given
from navai.cli._output import progress
from navai.scenario import Group, Scenario, Stage, load_scenario

_BAKED_SUFFIXES = (".nav", ".bin")
_MSET_MAGIC = b"TESM"


def open_mesh(shared: Shared, executor: Executor | None = None) -> navai.NavMesh:
    """Load or bake the navmesh, having made sure that the picture, if one is wanted, can be written."""
    return _mesh_of(_read_scenario(shared), shared, executor)


def open_stage(shared: Shared, cast: Cast, *, zombies: int = 100, guards: int = 4) -> Stage:
    """Build a scenario's world, or populate a level's. The counts are for a level, when the options name nobody."""
    for name in cast.imports or ():
        import_code(name)
    scenario = _read_scenario(shared)
    if cast.seed is not None:
        scenario.seed = cast.seed
    scenario.agents += [Group(behaviour=name, count=count, spawn=name) for name, count in cast.spawn or ()]
    scenario.check()
    mesh, is_level = _mesh_of(scenario, shared), not _is_scenario(shared)
    usual = {"zombies": zombies, "guards": guards} if is_level and not cast.spawn else {"zombies": 0, "guards": 0}
    counts = {name: count if getattr(cast, name) is None else getattr(cast, name) for name, count in usual.items()}
    if is_level or any(counts.values()):
        scenario = scenario.populated(mesh, **counts)
    stage = scenario.build(mesh, threads=shared.threads)
    stage.file = None if is_level else shared.level
    return stage


def _is_scenario(shared: Shared) -> bool:
    return shared.level.suffix.lower() == ".toml"


def _read_scenario(shared: Shared) -> Scenario:
    """The file's scenario, or an empty one for a level, with the options laid over it."""
    if shared.picture:
        check_output("--picture", shared.picture, (".png",), shared.level)
    loading, baking = given(shared.loading), given(shared.baking)
    if shared.level.suffix.lower() in _BAKED_SUFFIXES and (useless := ", ".join(map(flag, loading | baking))):
        raise navai.ArgumentError(f"{shared.level} is baked already, so {useless} cannot apply; bake its level again")
    scenario = load_scenario(shared.level) if _is_scenario(shared) else Scenario(level=shared.level)
    changes = {f"loading.{name}": value for name, value in loading.items()}
    return scenario.changed(changes | {f"bake.{name}": value for name, value in baking.items()})


def _mesh_of(scenario: Scenario, shared: Shared, executor: Executor | None = None) -> navai.NavMesh:
    with progress("Baking") as report:
        return scenario.open_mesh(threads=shared.threads, progress=report, executor=executor)


def check_output(option: str, file: Path, suffixes: Collection[str], source: Path) -> None:
    """Refuse a file that could not, or should not, be written, before any time is spent on its content."""
    if file.suffix.lower() not in suffixes:
        raise navai.ArgumentError(f"{option} must end in {' or '.join(suffixes)}, not {str(file)!r}")
    try:
        if file.exists():
            _check_replaceable(file, source)
        folder = file.resolve().parent
        if not folder.is_dir():
            raise OSError(f"the folder {file.parent} does not exist")
        tempfile.TemporaryFile(dir=folder).close()
    except (OSError, RuntimeError) as cause:  # Before Python 3.13, a loop of links is a RuntimeError.
        raise navai.FileError(f"cannot write {file}: {getattr(cause, 'strerror', None) or cause}") from None


def _check_replaceable(file: Path, source: Path) -> None:
    if not file.is_file():
        raise OSError(f"it is {'a folder' if file.is_dir() else 'not a regular file'}")
    if source.exists() and file.samefile(source):
        raise OSError("it is the input; choose another name")
    if file.suffix.lower() == ".bin":
        with file.open("rb") as stream:
            if stream.read(len(_MSET_MAGIC)) not in (_MSET_MAGIC, b""):
                raise OSError("it is not a Detour navmesh, and may be a glTF level's buffer; choose another name")
