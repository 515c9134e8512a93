"""A command's input and outputs."""

from collections.abc import Collection, Iterable
from concurrent.futures import Executor
from pathlib import Path

import navai
from navai.cli._cluster import cluster
from navai.cli._importing import import_code
from navai.cli._options import Shared, Spawning, flag, given
from navai.cli._output import progress
from navai.files import check_writable
from navai.scenario import Group, Scenario, Stage, load_scenario

_BAKED_SUFFIXES = (".nav", ".bin")


def open_mesh(shared: Shared, output: Path | None = None, scheduler: str | None = None) -> navai.NavMesh:
    """Load or bake the navmesh, having made sure that the output and the picture, if wanted, can be written."""
    scenario = _read_scenario(shared)
    if scheduler and scenario.level and scenario.level.suffix.lower() in _BAKED_SUFFIXES and not scenario.bake:
        raise navai.ArgumentError(f"{scenario.level.name} is baked already, so --scheduler cannot apply; leave it out")
    with cluster(scheduler) as executor:
        return _mesh_of(scenario, shared, [output], executor)


def open_stage(
    shared: Shared, spawning: Spawning, *, zombies: int = 100, guards: int = 4, outputs: Collection[Path | None] = ()
) -> Stage:
    """Build a scenario's world, or populate a level's. The counts are for a level, when the options name nobody."""
    check_apart([shared.picture, *outputs], [file for name in spawning.imports or () for file in import_code(name)])
    scenario = _read_scenario(shared)
    if spawning.seed is not None:
        scenario.seed = spawning.seed
    scenario.agents += [Group(behaviour=name, count=count, spawn=name) for name, count in spawning.spawn or ()]
    scenario.check()
    mesh, is_level = _mesh_of(scenario, shared, outputs), not _is_scenario(shared)
    usual = {"zombies": zombies, "guards": guards} if is_level and not spawning.spawn else {"zombies": 0, "guards": 0}
    counts = {
        name: count if getattr(spawning, name) is None else getattr(spawning, name) for name, count in usual.items()
    }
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
    elif shared.picture_size != Shared.picture_size:
        raise navai.ArgumentError("--picture-size has no picture to apply to; add --picture FILE.png")
    loading, baking = given(shared.loading), given(shared.baking)
    if shared.level.suffix.lower() in _BAKED_SUFFIXES and (useless := ", ".join(map(flag, loading | baking))):
        raise navai.ArgumentError(f"{shared.level} is baked already, so {useless} cannot apply; bake its level again")
    trusted = bool(shared.loading.allow_outside)
    scenario = (
        load_scenario(shared.level, allow_outside=trusted) if _is_scenario(shared) else Scenario(level=shared.level)
    )
    changes = {f"loading.{name}": value for name, value in loading.items()}
    return scenario.changed(changes | {f"bake.{name}": value for name, value in baking.items()})


def _mesh_of(
    scenario: Scenario, shared: Shared, outputs: Iterable[Path | None], executor: Executor | None = None
) -> navai.NavMesh:
    files = [shared.picture, *outputs]
    check_apart(files, scenario.files)
    with progress("Baking") as report:
        mesh = scenario.open_mesh(threads=shared.threads, progress=report, executor=executor)
    check_apart(files, mesh.files)  # Only now are the level's buffers and textures known.
    return mesh


def check_output(option: str, file: Path, suffixes: Collection[str], source: Path) -> None:
    """Refuse a file that could not, or should not, be written, before any time is spent on its content."""
    if file.suffix.lower() not in suffixes:
        raise navai.ArgumentError(f"{option} must end in {' or '.join(suffixes)}, not {str(file)!r}")
    check_writable(file, inputs=[source])


def check_apart(outputs: Iterable[Path | None], inputs: Collection[Path]) -> None:
    """Refuse outputs that would replace an input, or each other, under any name."""
    seen: dict[Path, Path] = {}
    for file in filter(None, outputs):
        check_writable(file, inputs=inputs)
        if (other := seen.setdefault(file.resolve(), file)) is not file:
            raise navai.FileError(f"cannot write both {other} and {file}: they are one file; choose another name")
