"""Arguments for any call: usual ones, extreme ones and junk.

A `Late` stands for something that only the running world can supply, such as one of its agents.
"""

import math
from dataclasses import dataclass

import numpy as np
from hypothesis import strategies as st

import navai
from navai import tree
from navai.behaviours import Civilian, Guard, Shooter, Zombie


class Fickle(navai.AgentBehaviour):
    """Uses columns and a tree, and spawns, revives and despawns from its hooks."""

    mood = navai.column("int16", 2)
    foe, bag = navai.agent_column(), navai.object_column(list)
    calm = navai.State(initial=True, tree=tree.sequence(tree.wait(0.2), tree.do(lambda self, agents: agents.wander(3))))
    cross = navai.State()

    @calm.to(cross)
    def provoked(self, agents):
        return (agents.awareness > 0.2) | (agents.health < 90)

    @cross.on_enter
    def call_for_help(self, agents):
        agents.world.spawn_many(agents.position[:2], team="help", external=True)

    def on_damage(self, agents, amounts, sources):
        agents.foe = sources
        agents[0].bag = [float(amounts[0])]
        return amounts / 2

    def on_death(self, agents):
        agents.mood = np.clip(agents.mood, 0, 3) - 1
        agents[agents.mood > 0].health = 10
        agents[agents.mood <= 0].despawn()


class Clumsy(navai.AgentBehaviour):
    """Raises from its hooks, now and then."""

    upright = navai.State(initial=True)
    fallen = navai.State()

    def start(self, agents):
        if len(agents) == 2:
            raise RuntimeError("twins")

    def update(self, agents, dt):
        if agents.world.random.random() < 0.3:
            raise RuntimeError("a slip")

    @fallen.on_enter
    def fall(self, agents):
        raise RuntimeError("a fall")

    def on_death(self, agents):
        raise RuntimeError("a last slip")


def tally(world, dt):
    """A system that keeps a count, and acts on what has happened."""
    world.blackboard["events"] = len(world.events)
    hurt = world.events.of(navai.EventKind.DAMAGED).agents
    hurt[hurt.exists].emit("wince", 0.2)


BEHAVIOURS = {kind.__name__: kind for kind in (Guard, Zombie, Shooter, Civilian, Fickle, Clumsy)}


@dataclass(frozen=True)
class Late:
    """The result of one of `Run`'s methods."""

    method: str
    arguments: tuple = ()

    def __repr__(self):
        return f"Late({self.method!r}, {self.arguments!r})"


def late(method, *arguments):
    return st.builds(Late, st.just(method), st.tuples(*arguments))


def made(kind, *arguments, **options):
    """One of navai's values. It is made during the call, since that may be refused too."""
    return late("make", st.just(kind), st.tuples(*arguments), st.fixed_dictionaries({}, optional=options))


def either(*values):
    return st.sampled_from(values)


def mostly(usual, rare):
    return st.integers(0, 7).flatmap(lambda roll: rare if roll == 7 else usual)


def number(low, high, *extremes):
    usual = st.integers(-50, 50).map(lambda share: low + (high - low) * (share + 50) / 100)
    return mostly(usual, either(0, 1e-30, 1e-3, 1e3, 1e4, 1e6, 1e12, 1e300, *extremes))


def each(one):
    """One for all of a group, or one for each."""
    return mostly(one, late("for_each", st.lists(one, min_size=1, max_size=3)))


index = st.integers(0, 11)
flag = st.booleans()
_PLACES = (4, 0, 11), (4, 0, 10.5), (4, 3, 15), (4, 3, 17), (12, 0, 6), (11, 0, 6), (13, 0, 6), (18, 0, 6), (2, 0, 2)
_FAR = either(-1e12, -1e7, -40, 0, 1e-30, 40, 1e7, 1e12)
point = mostly(
    either(*_PLACES) | st.tuples(number(1, 23), st.just(0), st.integers(2, 22).map(lambda z: z / 2)),
    st.tuples(_FAR, _FAR, _FAR),
)
points = mostly(st.lists(point, min_size=1, max_size=4), st.just([]))
direction = mostly(st.tuples(number(-2, 3), number(-1, 1), number(-3, 3)), st.tuples(_FAR, _FAR, _FAR))
distance, seconds, damage = number(0.1, 15, math.inf), number(0, 1), number(1, 150)
name = mostly(either("npc", "player", "law", "gate"), either("", "\x00", "x\x00", "\udc80", "é\n[2J", "ground"))
area = either("ground", "mud", "ice")
size = st.tuples(number(0.1, 4), number(0.5, 3), number(0.1, 4))
size_name = either(None, "default", "large")
volume = (
    made(navai.Volume.box, point, size, number(0, 180))
    | made(navai.Volume.cylinder, point, number(0.2, 2), number(0.5, 3))
    | made(navai.Volume.convex, st.lists(point, min_size=3, max_size=4), number(0, 3))
)
areas = st.none() | made(navai.AreaFilter, costs=st.dictionaries(area, number(0.2, 9), max_size=2), forbid=area)
weapon = made(
    navai.WeaponSettings,
    hitscan=flag,
    friendly_fire=flag,
    projectile_size=number(0, 1, 10),
    projectile_speed=number(1, 20, 0.1),
    rate=number(1, 20, 0.01, 100),
    spread=number(0, 20, 90),
    range=number(5, 30),
    noise=number(0, 20),
    lead=flag,
    gravity=number(0, 20),
    fuse=number(0, 1),
    bounce=number(0, 1),
    blast_radius=number(0, 6),
)
behaviour = st.none() | late("behaviour", either(*BEHAVIOURS), st.integers(0, 1))
agent = late("agent", index)
group = late("group", st.lists(index, max_size=4)) | late("everyone")
others = mostly(agent, late("partners", index))
target = others | each(point)
threads, snap = either(None, 1, 2), st.none() | distance
scenery = either("solid", "opaque", "none")
pause = seconds | st.tuples(seconds, number(1, 2))
names = st.none() | name | st.lists(name, max_size=2)
json_value = st.recursive(
    st.none() | flag | index | damage | name,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(name, inner, max_size=2),
    max_leaves=4,
)
overrides = st.none() | st.dictionaries(
    either("agent.speed", "agent.health", "vision.walk.range", "hearing.sensitivity", "weapon.rate"),
    number(1, 9),
    max_size=2,
)

JUNK = (
    *(None, True, -1, 0, 1.5, 2**31, 2**64, 10**400, math.nan, math.inf, -math.inf, 1j, "", "1", "nonsense", b"bytes"),
    *([], [[]], {}, {"a": 1}, {1}, (1, 2), (1, 2, 3, 4), (0, 0, 0), (1, math.nan, 1), ("a", "b", "c"), (None, 1, 2)),
    *([(1, 0, 1), (1, 0)], [(1, 0, 1)] * 13, [True, False], ["a", "b"], [1j, 2, 3], ..., len, Guard, slice(1, "a")),
    *(np.zeros(3, kind) for kind in ("f2", "?", "c16", "U2", "O", "M8[s]", "V3")),
    *(np.zeros(shape) for shape in ((), (0, 3), (2, 3), (1, 1, 3))),
    *(Late("gone"), Late("stranger"), Late("group", ([],)), Late("group", ([1, 1, 2],))),
)
JUNK_PATHS = None, 3, "", "\x00", b"", "/"  # Any other string is a good name for a file, in the wrong folder.
