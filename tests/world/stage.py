"""Small worlds, and ways to run them."""

from functools import cache

import navai
from tests.scenes import floor, level

STEP = 1 / 30


class Watcher(navai.AgentBehaviour):
    """Senses, and does nothing."""


class Timed(navai.AgentBehaviour):
    """Has a column, and does nothing."""

    ready_at = navai.column("float64")


def bake(*parts, **named_parts):
    """A 40 m floor round the origin, with things on it."""
    return navai.bake(level(floor(-20, -20, 20, 20), *parts, **named_parts))


@cache
def plain():
    """The bare floor. It is shared, so it must not be edited."""
    return bake()


def empty_world(**options):
    return navai.World(plain(), **options)


def add_player(world, at, stance=navai.Stance.WALK):
    player = world.spawn(at, team="player", external=True)
    player.stance = stance
    return player


def run(world, seconds, dt=STEP):
    """Step for a time. Returns each event, with the time at which it was published."""
    return [(world.time, event) for _ in range(round(seconds / dt)) for event in world.step(dt)]


def times_of(kind, timed_events):
    return [time for time, event in timed_events if event.kind == kind]


def run_until(world, condition, limit, dt=STEP):
    """Step until something holds, and return how long that took."""
    start = world.time
    while not condition():
        assert world.time - start < limit, f"it did not happen within {limit} s"
        world.step(dt)
    return world.time - start


def rewinds_and_replays(world, play, folder):
    """Check that some play ends alike after a rewind through bytes, and in its recording. Returns the replay."""
    saved = world.snapshot().to_bytes()
    with world.record(folder / "run.recording", keyframe_every=2):
        play()
    # Other tests and examples have classes of the same names.
    kinds = {type(agent.behaviour) for agent in world.agents if agent.behaviour}
    end, replay = world.state_hash(), navai.Replay(folder / "run.recording", behaviours=[kind() for kind in kinds])
    assert replay.first_divergence() is None
    assert replay.world.state_hash() == end
    replay.seek(1)
    replay.seek(replay.steps)
    assert replay.world.state_hash() == end
    world.restore(navai.Snapshot.from_bytes(saved))
    play()
    assert world.state_hash() == end
    world.restore(navai.Snapshot.from_bytes(world.snapshot().to_bytes()))
    assert world.state_hash() == end
    return replay
