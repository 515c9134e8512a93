"""The adapter's `on_spawn`, `on_despawn` and `animate`, with real actors."""

import runpy
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

import navai

pytest.importorskip("panda3d")

from panda3d.core import NodePath

from navai.integrations.panda3d import Adapter

figure = runpy.run_path(str(Path(__file__).parents[2] / "examples/panda3d_figure.py"))["figure"]
CLIPS = {name: name for name in ("idle", "walk", "throw", "dead")}


class Stage:
    def __init__(self):
        self.world = navai.World(navai.bake(navai.Level.from_tiles(["." * 8] * 8)))
        self.root, self.actors, self.calls = NodePath("root"), {}, []
        self.adapter = Adapter(self.world, NodePath("overlays"))
        self.adapter.on_spawn, self.adapter.on_despawn = self.dress, self.undress

    def dress(self, agent):
        self.calls.append(f"+{agent.name}")
        actor = self.actors[agent.name] = figure((1, 1, 1))
        actor.reparent_to(self.root)
        self.adapter.animate(agent, actor, CLIPS)
        return actor

    def undress(self, agent, actor):
        assert not agent.exists
        self.calls += [f"-{name}" for name, each in self.actors.items() if each is actor]
        actor.delete()

    def spawn(self, name, x=3, **options):
        agent = self.world.spawn((x, 0, 4), name=name, **options)
        self.adapter.step(0.1)
        return agent

    def clip_after(self, seconds, name="Ann"):
        self.adapter.step(seconds)
        return self.actors[name].get_current_anim()


@pytest.fixture
def stage():
    return Stage()


@pytest.mark.parametrize("external", [False, True])
def test_an_agent_gets_one_node_where_it_stands_and_loses_it_when_it_goes(stage, external):
    ann = stage.spawn("Ann", external=external)
    stage.adapter.step(0.1)
    assert_allclose([stage.actors["Ann"].get_pos(), ann.position], [(3, -4, 0), (3, 0, 4)], atol=0.05)
    ann.despawn()
    stage.adapter.step(0.1)
    stage.adapter.step(0.1)
    assert (stage.calls, stage.root.get_num_children()) == (["+Ann", "-Ann"], 0)


def test_an_agent_that_has_a_node_or_was_refused_one_is_not_asked_about_again(stage):
    stage.adapter.on_spawn = lambda agent: stage.calls.append(agent.name)
    stage.adapter.spawn(stage.root.attach_new_node("own"), name="Own")
    stage.spawn("Ann")
    stage.spawn("Bob", 6)
    assert stage.calls == ["Ann", "Bob"]


@pytest.mark.parametrize("through_bytes", [False, True])
def test_a_restore_dresses_those_who_return_and_undresses_those_who_have_not_come(stage, through_bytes):
    ann, _ = stage.spawn("Ann"), stage.spawn("Bob", 6)
    saved = stage.world.snapshot()
    ann.despawn()
    cora = stage.spawn("Cora", 9)
    number = cora.id
    stage.calls.clear()
    stage.world.restore(navai.Snapshot.from_bytes(saved.to_bytes()) if through_bytes else saved)
    assert stage.calls == ["-Cora", "+Ann"]
    assert stage.spawn("Dan", 12).id == number
    assert sorted(node.get_x() for node in stage.root.children) == pytest.approx([3, 6, 12], abs=0.05)
    stage.world.agent("Ann").move_to((3, 0, 12))
    assert stage.clip_after(0.5) == "walk"


def test_a_restore_to_another_future_tells_apart_two_agents_of_one_id(stage):
    start = stage.world.snapshot()
    stage.spawn("Ann")
    with_ann = stage.world.snapshot()
    stage.world.restore(start)
    stage.spawn("Bob", 6)
    stage.world.restore(with_ann)
    assert stage.calls == ["+Ann", "-Ann", "+Bob", "-Bob", "+Ann"]


def test_with_no_on_despawn_a_node_is_left_and_serves_its_agent_again(stage):
    stage.adapter.on_despawn = None
    ann, saved = stage.spawn("Ann"), stage.world.snapshot()
    ann.despawn()
    stage.adapter.step(0.1)
    stage.world.restore(saved)
    ann.move_to((3, 0, 12))
    assert (stage.clip_after(0.5), stage.calls) == ("walk", ["+Ann"])


def test_clips_follow_the_activity_and_one_with_no_clip_has_a_stand_in(stage):
    ann = stage.spawn("Ann")
    assert stage.clip_after(0.1) == "idle"
    ann.emit("throw", duration=0.3)
    assert [stage.clip_after(0.1), stage.clip_after(0.5)] == ["throw", "idle"]
    ann.emit("whistle", duration=5)
    assert stage.clip_after(0.1) == "idle"
    ann.move_to((3, 0, 12))
    assert stage.clip_after(0.5) == "walk"


def test_death_plays_once_and_a_restore_undoes_it(stage):
    ann, saved = stage.spawn("Ann"), stage.world.snapshot()
    ann.take_damage(1000)
    assert stage.clip_after(0.1) == "dead"
    stage.actors["Ann"].stop()
    assert stage.clip_after(0.1) is None
    stage.world.restore(saved)
    assert stage.actors["Ann"].get_current_anim() == "idle"


def test_one_that_a_restore_brings_back_dead_does_not_fall_again(stage):
    ann = stage.spawn("Ann")
    ann.take_damage(1000)
    saved = stage.world.snapshot()
    ann.despawn()
    stage.adapter.step(0.1)
    stage.world.restore(saved)
    assert stage.clip_after(0.1) is None
    control = stage.actors["Ann"].get_anim_control("dead")
    assert control.get_frame() == control.get_num_frames() - 1


def test_an_agent_that_is_unbound_starts_no_more_clips(stage):
    ann = stage.spawn("Ann")
    stage.adapter.unbind(ann)
    ann.take_damage(1000)
    assert (stage.clip_after(0.1), stage.calls) == ("idle", ["+Ann"])


@pytest.mark.parametrize("hook", ["on_spawn", "on_despawn"])
def test_a_hook_that_is_no_function_is_refused_as_it_is_set(stage, hook):
    with pytest.raises(navai.ArgumentError, match=f"{hook} must be a function or None, not 'dress'"):
        setattr(stage.adapter, hook, "dress")


def test_a_hook_that_fails_for_one_agent_still_serves_the_others(stage):
    stage.adapter.on_spawn = lambda agent: "actor.egg" if agent.name == "Ann" else stage.dress(agent)
    stage.world.spawn((3, 0, 4), name="Ann")
    with pytest.raises(navai.ArgumentError, match=r"what on_spawn returns must be .*'actor\.egg'"):
        stage.spawn("Bob", 6)
    assert stage.clip_after(0.1, "Bob") == "idle"


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"clips": {"walk": "wlak"}}, "no clip 'wlak'; did you mean 'walk'"),
        ({"clips": ["walk"]}, "clips must be a dictionary"),
        ({"clips": {"walk": 3}}, "a clip must be a name"),
        ({"actor": NodePath("model")}, "actor must be a direct.actor"),
        ({"agent": 1}, "agent must be"),
        ({"once": [None]}, "each of once must be a name"),
    ],
)
def test_animate_says_what_is_wrong(stage, wrong, message):
    arguments = {"agent": stage.spawn("Ann"), "actor": stage.actors["Ann"], "clips": CLIPS}
    with pytest.raises(navai.ArgumentError, match=message):
        stage.adapter.animate(**arguments | wrong)
    assert stage.clip_after(0.1) == "idle"
