"""`navai.portable` against the platform's own library, and the rule that the simulation uses nothing less portable."""

import ast
import math
import re
import zlib
from pathlib import Path

import numpy as np
import pytest

import navai
from navai import portable

SHARES = np.random.default_rng(1).random((2, 20_000))
SIGNED = 2 * SHARES - 1
SIZES = np.ldexp(1 + SHARES[0], (SIGNED[1] * 1000).astype(int))
# Each function's arguments, its counterpart in `math`, and the most that they may differ, in units in the last place.
CASES = {
    "sin": ([np.concatenate([SIGNED[0] * 7, SIGNED[1] * 1e5, np.arange(99) * math.pi / 2])], math.sin, 3),
    "cos": ([np.concatenate([SIGNED[0] * 7, SIGNED[1] * 1e5, np.arange(99) * math.pi / 2])], math.cos, 3),
    "tan": ([SIGNED[0] * 7], math.tan, 5),
    "arctan2": (SIGNED, math.atan2, 3),
    "exp": ([np.concatenate([SIGNED[0], SIGNED[1] * 700])], math.exp, 2),
    "log": ([np.concatenate([SHARES[0] * 2, SIZES])], math.log, 3),
    "power": ([SHARES[0] * 10, np.concatenate([SIGNED[1] * 3, np.arange(-8, 9)])[-20_000:]], math.pow, 40),
    "hypot": (SIGNED, math.hypot, 2),
}
ODD = [0.0, -0.0, 1.0, -1.0, 0.5, -2.5, 3.0, 101.0, -101.0, math.inf, -math.inf, math.nan]


@pytest.mark.parametrize("name", CASES)
def test_each_is_as_accurate_as_it_claims(name):
    arguments, reference, most = CASES[name]
    expected = np.array(list(map(reference, *arguments)))
    assert (np.abs(getattr(portable, name)(*arguments) - expected) / np.spacing(np.abs(expected))).max() <= most


def test_the_bits_are_the_same_everywhere():
    results = [getattr(portable, name)(*case[0]) for name, case in CASES.items()]
    results += [portable.dot(SIGNED.T, SHARES.T), portable.length(SIGNED[0, :999].reshape(-1, 3))]
    assert zlib.crc32(np.concatenate(results).tobytes()) == 2101582796


@pytest.mark.parametrize("name", sorted(set(CASES) - {"hypot"}))
def test_zeros_infinities_and_nans_are_treated_as_usual(name):
    arguments = np.meshgrid(*[ODD] * len(CASES[name][0]))
    with np.errstate(all="ignore"):
        expected = getattr(np, name)(*arguments)
    results = getattr(portable, name)(*arguments)
    np.testing.assert_allclose(results, expected, rtol=1e-12)
    assert (np.signbit(results) == np.signbit(expected) & ~np.isnan(expected)).all()


def test_numbers_give_a_float_and_arrays_broadcast():
    assert type(portable.cos(0)) is type(portable.power(2, 0.5)) is type(portable.sin(np.float32(1))) is float
    assert portable.hypot([[3], [0]], [4, 0]).tolist() == [[5, 3], [4, 0]]
    assert portable.sin(np.zeros((0, 3))).shape == (0, 3)
    assert portable.length([(3, 4, 0), (0, 0, 2)]).tolist() == [5, 2]
    assert abs(portable.sin(1e300)) <= 1


SIMULATION = ("world", "mind", "tactics", "scenario", "behaviours", "navmesh", "level")
# What only imports a level, bakes it or explains things.
EXEMPT = re.compile(
    r"world/api/\w+_explanation"
    r"|navmesh/_(clearance|exchange|explain|link_finding|outline|scraps|sizing|survey|terrain|tiles)\b"
    r"|level/_(appearance_building|flat|gltf|names|normals|placing|polygons|quake|rigging|trimesh)\b"
)
# These call the platform's mathematics or BLAS, may fuse a product with a sum, or break ties by the processor.
UNPORTABLE = re.compile(
    r"(a|arc)?(sin|cos|tan)[h2]?|angle|exp(2|m1)?|log(2|10|1p)?|pow|(float_)?power|cbrt|hypot|dist|(geom|log)space"
    r"|(v|vec|tensor)?dot|inner|matmul|einsum|convolve|sumprod|interp|argpartition"
)
PORTABLE_DRAWS = {"random", "integers", "permutation", "shuffle", "choice", "default_rng"}


def is_unportable(node):
    if isinstance(node, ast.BinOp | ast.AugAssign):
        base = getattr(node, "left", None)
        is_whole = isinstance(base, ast.Constant) and isinstance(base.value, int)
        return isinstance(node.op, ast.MatMult) or (isinstance(node.op, ast.Pow) and not is_whole)
    if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id in ("np", "math"):
        return bool(UNPORTABLE.fullmatch(node.attr))
    if not isinstance(node, ast.Call) or not isinstance(node.func, ast.Attribute):
        return False
    name, owner = node.func.attr, getattr(node.func.value, "attr", getattr(node.func.value, "id", ""))
    keywords = {each.arg for each in node.keywords}
    if owner == "linalg":  # Along an axis, a norm is only a root of a sum of squares.
        return name != "norm" or "axis" not in keywords
    if owner.endswith("random"):
        return name.islower() and name not in PORTABLE_DRAWS
    if name == "argsort":
        return "kind" not in keywords
    return name in ("dot", "argpartition") and owner != "portable"


def test_the_simulation_uses_only_what_is_portable():
    root = Path(navai.__file__).parent
    files = [file for package in SIMULATION for file in (root / package).rglob("*.py")]
    found = [
        f"{file.relative_to(root)}:{node.lineno}: {ast.unparse(node)}"
        for file in files
        if not EXEMPT.match(file.relative_to(root).as_posix())
        for node in ast.walk(ast.parse(file.read_bytes()))
        if is_unportable(node)
    ]
    assert len(files) > 100
    assert not found, "use navai.portable"


@pytest.mark.parametrize(
    "code", ["np.sin(a)", "a @ b", "a**2", "np.linalg.norm(a)", "a.argsort()", "a.dot(b)", "world.random.uniform(1, 2)"]
)
def test_the_rule_sees_what_it_should(code):
    assert any(map(is_unportable, ast.walk(ast.parse(code))))
