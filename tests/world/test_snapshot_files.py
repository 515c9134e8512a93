import hashlib
from pathlib import Path

import numpy as np
import pytest

import navai
from navai import EventKind
from navai.world.snapshots.snapshot import SNAPSHOT
from tests.world.busy import busy_world, courts, play
from tests.world.stage import empty_world

DATA = Path(__file__).parents[1] / "data"


@pytest.fixture
def world():
    world = busy_world(courts(), zombies=8)
    play(world, 47)
    navai.tactics.search(world.agents[1], world.agents[1].position)
    world.agents[1].shoot((20, 1, 6), navai.WeaponSettings(), 5)
    return world


@pytest.fixture
def path(world, tmp_path):
    world.snapshot().save(tmp_path / "moment")
    return tmp_path / "moment"


def rewritten(path, change):
    fields, arrays = SNAPSHOT.unpack(path.read_bytes())
    change(fields, arrays)
    path.write_bytes(SNAPSHOT.pack(fields, arrays))
    return navai.Snapshot.load(path)


def relaid(fields, arrays, key, without=()):
    """Pack rows in the reverse order of fields, with float32 widened, a field more and perhaps some fewer."""
    layout = fields["layouts"][key]
    rows = arrays[key].reshape(-1, layout["size"])
    parts, listing = [np.full((len(rows), 3), 255, np.uint8)], [["obsolete", "|u1", [3], 0]]
    for name, kind, shape, offset in reversed(layout["fields"]):
        if name not in without:
            values = rows[:, offset : offset + np.dtype((kind, tuple(shape))).itemsize].copy().view(kind)
            values = values.astype("<f8" if kind == "<f4" else kind)
            listing.append([name, values.dtype.str, shape, sum(part.shape[1] for part in parts)])
            parts.append(values.view(np.uint8))
    packed = np.hstack(parts)
    fields["layouts"][key], arrays[key] = {"size": packed.shape[1], "fields": listing}, packed.ravel()


def test_a_file_with_other_layouts_restores_the_same_world(world, path):
    def change(fields, arrays):
        for key in fields["layouts"]:
            assert arrays[key].size or key == "carried_events"
            relaid(fields, arrays, key)

    other = navai.World(courts())
    other.restore(rewritten(path, change))
    assert other.state_hash() == world.state_hash()
    assert play(other, 30) == play(world, 30)


def test_what_a_file_lacks_is_zero_and_what_has_been_dropped_is_ignored(world, path):
    def change(fields, arrays):
        relaid(fields, arrays, "store body", without=["priority"])
        fields["settings"]["obsolete"] = fields["behaviours"][0]["settings"]["agent"]["obsolete"] = 1
        del fields["settings"]["stuck_after"]

    before = world.state_hash()
    world.agents.priority = 5
    world.snapshot().save(path)
    world.restore(rewritten(path, change))
    assert world.state_hash() == before


def test_a_behaviour_may_gain_and_lose_columns_and_gain_states(tmp_path):
    def version(**members):
        return type("Miner", (navai.AgentBehaviour,), members)()

    world = empty_world()
    world.spawn((0, 0, 0), version(gold=navai.column("i1", 7), tin=navai.column("i1"), dig=navai.State(initial=True)))
    world.snapshot().save(tmp_path / "moment")
    saved = navai.Snapshot.load(tmp_path / "moment")
    columns = {"gold": navai.column("f8"), "lamps": navai.column("i4", 3)}
    world.restore(saved, behaviours=[version(**columns, rest=navai.State(initial=True), dig=navai.State())])
    world.step(0.2)
    (miner,) = world.agents
    assert (miner.gold, miner.lamps, miner.state) == (7, 3, "dig")
    with pytest.raises(navai.FileError, match=r"Miner does not have its states \['dig'\]"):
        world.restore(saved, behaviours=[version(rest=navai.State(initial=True))])


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda content: b"", "empty"),
        (lambda content: content[:-40], "cut short"),
        (lambda content: b"NAVAInav" + content[8:], "not a navai snapshot"),
        (lambda content: content[:8] + b"\x63" + content[9:], "upgrade"),
    ],
)
def test_a_broken_file_is_refused_with_the_cause(path, damage, words):
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(navai.FileError, match=words):
        navai.Snapshot.load(path)


def restore_damaged(world, path, trials, seed=0):
    """Flip bits under a good checksum. Returns how many files were refused."""
    content, good, before = path.read_bytes(), world.snapshot(), world.state_hash()
    arrays_start, random, refused = 52 + int.from_bytes(content[44:52], "little"), np.random.default_rng(seed), 0
    for trial in range(trials):
        damaged = np.frombuffer(content, np.uint8).copy()
        places = (
            random.integers(52, arrays_start, 1) if trial % 3 == 0 else random.integers(arrays_start, len(content), 12)
        )
        damaged[places] ^= (1 << random.integers(0, 8, len(places))).astype(np.uint8)
        damaged[12:44] = list(hashlib.sha256(damaged[52:]).digest())
        path.write_bytes(damaged.tobytes())
        try:
            world.restore(navai.Snapshot.load(path))
        except (navai.FileError, navai.ArgumentError) as error:
            # A changed fingerprint or class name cannot be told from a snapshot of some other game.
            assert isinstance(error, navai.FileError) or "another navmesh" in str(error) or "pass one" in str(error)  # noqa: PT017
            assert world.state_hash() == before
            refused += 1
        else:
            list(world.step(0.25))
            assert np.isfinite(world.agents.position).all()
            world.restore(good)
    return refused


@pytest.mark.slow
def test_a_damaged_file_is_refused_and_changes_nothing_or_else_gives_a_working_world(world, path):
    assert 30 < restore_damaged(world, path, 240) < 230


def test_a_version_1_file_still_opens_and_steps():
    world = navai.World(navai.NavMesh.load(DATA / "courts-version-1.nav"))
    world.restore(navai.Snapshot.load(DATA / "courts-version-1.snapshot"))
    player, guard = world.agents[:2]
    assert (len(world.agents), len(world.mesh.obstacles), world.time) == (16, 1, pytest.approx(2))
    assert (player.team, guard.state, guard.behaviour.settings.weapon.projectile_speed) == ("player", "in_combat", 5)
    before = world.agents.position
    assert EventKind.FIRED in world.step(3).kinds
    assert (np.linalg.norm(world.agents.position - before, axis=1) > 1).sum() >= 4
