"""A sweep's checked arguments: every combination of its settings, each as a scenario with a navmesh."""

import hashlib
import itertools
import json
import math
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

import navai
from navai._arguments import as_instance, as_integer
from navai._errors import ArgumentError
from navai.navmesh import _storage
from navai.scenario import Scenario
from navai.sweeps._code import navai_code, users_code
from navai.sweeps._playing import build_stage
from navai.sweeps._reach import check_reach, why_idle

Varied: TypeAlias = dict[str, list[Any]]

MOST_RUNS = 1_000_000
_MOST_CASES = 10_000
_MESH_FIELDS = ("level", "loading", "bake")


def as_varied(vary: object) -> Varied:
    """Each setting's values, as plain JSON."""
    if not isinstance(vary, Mapping) or not all(isinstance(name, str) for name in vary):
        raise ArgumentError(f"vary must be a dict of settings and lists of values, not {reprlib.repr(vary)}")
    if "seed" in vary:
        raise ArgumentError("the seed cannot be varied as a setting; give `seeds`")
    varied = {name: _as_values(name, values) for name, values in vary.items()}
    if math.prod(map(len, varied.values())) > _MOST_CASES:
        raise ArgumentError(f"a sweep can have {_MOST_CASES:,} combinations of settings; give fewer values")
    return varied


def _as_values(name: str, values: object) -> list[Any]:
    wanted = f"{name} needs a list of different numbers, names or lists, not {reprlib.repr(values)}"
    if isinstance(values, str | Mapping | set) or not isinstance(values, Iterable):
        raise ArgumentError(wanted)
    try:
        first = itertools.islice(values, _MOST_CASES + 1)
        texts = [json.dumps(value, allow_nan=False, default=_plain) for value in first]
    except (AttributeError, TypeError, ValueError):
        raise ArgumentError(wanted) from None
    plain = [json.loads(text) for text in texts]
    distinct = {text if isinstance(value, list | dict) else value for value, text in zip(plain, texts, strict=True)}
    if not plain or len(distinct) < len(plain):
        raise ArgumentError(wanted)
    return plain


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value.__fspath__()


def as_seeds(seeds: object, first: int) -> list[int]:
    """A count of seeds from `first`, or the seeds themselves."""
    if not isinstance(seeds, Iterable):
        seeds = range(first, first + as_integer("seeds", seeds, 1, MOST_RUNS))
    chosen = [as_integer("a seed", seed, 0, 2**63 - 1) for seed in itertools.islice(seeds, MOST_RUNS + 1)]
    if not chosen or len(set(chosen)) < len(chosen):
        raise ArgumentError(f"seeds must be a count, or a list of different seeds, not {reprlib.repr(chosen)}")
    return chosen


def combinations(varied: Varied) -> list[dict[str, Any]]:
    """Every case's settings. The last setting changes fastest."""
    return [dict(zip(varied, values, strict=True)) for values in itertools.product(*varied.values())]


def value_words(value: Any) -> str:
    """A setting's value as it is written in a scenario, bar the quotes round a name."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def words(settings: Mapping[str, Any]) -> str:
    """Such as "player.stance = run, seed = 3"."""
    return ", ".join(f"{name} = {value_words(value)}" for name, value in settings.items())


@dataclass(frozen=True, eq=False)
class PackedMesh:
    """A navmesh that several cases may share."""

    content: bytes
    files: tuple[Path, ...]

    @cached_property
    def digest(self) -> str:
        """A hash of it."""
        return hashlib.sha256(self.content).hexdigest()


@dataclass(frozen=True, eq=False)
class Case:
    """One combination of settings. `tuning` is its behaviours' settings in words, as their classes complete them."""

    settings: dict[str, Any]
    scenario: Scenario
    mesh: PackedMesh
    classes: tuple[type, ...]
    tuning: str


def make_cases(scenario: Scenario, varied: Varied, mesh: navai.NavMesh | None, threads: int) -> list[Case]:
    """Each is built once here, so that a slip is found before any run. Those that bake alike share one bake."""
    if mesh is not None and (fixed := [name for name in varied if name.partition(".")[0] in _MESH_FIELDS]):
        raise ArgumentError(f"{fixed[0]} cannot be varied when `mesh` is given; leave one of them out")
    changed = []
    for settings in combinations(varied):
        with _naming(settings):
            changed.append((settings, one := scenario.changed(settings)))
            one.check()
        if one.player is None:
            raise ArgumentError("a sweep measures what becomes of the player; add a [player] to the scenario")
    meshes: dict[str, PackedMesh] = {}
    cases, reaches = [], []
    for settings, one in changed:
        with _naming(settings):
            bare = Scenario(**{name: getattr(one, name) for name in _MESH_FIELDS})
            if (key := repr((bare, bare.bake and sorted(bare.bake.model_fields_set)))) not in meshes:
                baked = bare.open_mesh(threads=threads) if mesh is None else as_instance("mesh", mesh, navai.NavMesh)
                meshes[key] = PackedMesh(_storage.pack(baked._live), baked.files)
            stage = build_stage(one, meshes[key].content)
        behaviours = stage.behaviours.values()
        tuning = repr([each.settings for each in behaviours])
        cases.append(Case(settings, one, meshes[key], tuple(type(each) for each in behaviours), tuning))
        world = meshes[key].digest, stage.world.state_hash()
        reaches.append((settings, world, {name: why_idle(name, stage) for name in settings}))
    check_reach(reaches)
    return cases


@contextmanager
def _naming(settings: Mapping[str, Any]) -> Iterator[None]:
    try:
        yield
    except ArgumentError as error:
        raise ArgumentError(f"with {words(settings)}: {error}" if settings else str(error)) from None


def fingerprints(cases: list[Case]) -> dict[str, str]:
    """What the results depend on. Where the files are is no part of that."""
    classes = dict.fromkeys(kind for case in cases for kind in case.classes)
    unimportant: Any = {"level": True, "seed": True, "loading": {"allow_outside"}}
    parts = {
        "scenario": [case.scenario.model_dump_json(exclude=unimportant) for case in cases],
        "level or bake": [case.mesh.digest for case in cases],
        "behaviour's code": users_code(classes),
        "behaviour's settings": [case.tuning for case in cases],
        "version of navai": navai_code(),
    }
    return {name: hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:24] for name, texts in parts.items()}
