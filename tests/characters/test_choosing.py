"""Which clips a character plays, how fast, and what is refused."""

import numpy as np
import pytest

import navai
from navai.inspector.render import Action, Animator, Character
from tests.characters.puppet import HEIGHT, RUN_STRIDE, WALK_STRIDE, add_tracks, puppet
from tests.level.gltf_builder import one_floor


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (
            "Rig|Jump_Idle Rig|WalkBackwards Rig|Walk Rig|Idle_Loop Rig|RunLeft Rig|Jog Rig|Fall Rig|Die Rig|Punch",
            "Rig|Idle_Loop Rig|Walk Rig|Jog Rig|Punch Rig|Die",
        ),
        ("DEATH_POSE DEATH_02 RUN_ATTACK RUN IDLE_TO_WALK STAND", "STAND - RUN RUN_ATTACK DEATH_02"),
        ("sneak_idle sneak_walk", "sneak_idle sneak_walk - - -"),
        ("soldier_grunt trunk_diet", "- - - - -"),
        ("Take001", "- Take001 - - -"),
        ("Idle", "Idle - - - -"),
    ],
)
def test_clips_are_chosen_by_the_words_in_their_names(tmp_path, names, expected):
    gltf = puppet(clips=())
    for name in names.split():
        add_tracks(gltf, name, 1, {(0, "translation"): np.zeros((2, 3))})
    clips = Character(gltf.write(tmp_path / "a.glb")).clips
    assert " ".join(clips[role] or "-" for role in ("idle", "walk", "run", "attack", "death")) == expected


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("kaykit_rogue.glb", "Idle Walking_A Running_A 1H_Melee_Attack_Chop Death_A"),
        ("kenney_soldier/character-soldier.glb", "idle walk sprint attack-melee-right die"),
    ],
)
def test_the_clips_of_other_peoples_characters(corpus, file, expected):
    assert list(Character(corpus / "gltf/characters" / file).clips.values()) == expected.split()


def test_a_clip_can_be_named_or_refused(make):
    clips = make({"clips": {"attack": "Run", "death": None}}).clips
    assert clips == {"idle": "Idle", "walk": "Walk", "run": "Run", "attack": "Run", "death": None}


def metres_a_cycle(character, speed, height):
    animator = Animator(character)
    animator.update([0], speed, 0.01, height=height)
    return speed * 0.01 / animator.stride[0]


@pytest.mark.parametrize("shape", [{}, {"turn": 180}, {"travels": True}], ids=str)
@pytest.mark.parametrize("height", [0.5, 2.0])
def test_feet_grip_the_ground_at_any_size(make, shape, height):
    character = make(**shape)
    for speed, stride in [(0.4, WALK_STRIDE), (0.8, WALK_STRIDE), (2, RUN_STRIDE), (4, RUN_STRIDE)]:
        assert metres_a_cycle(character, speed * height, height) == pytest.approx(stride / HEIGHT * height, rel=0.02)


def test_idling_attacks_and_deaths_take_as_long_as_their_clips(make):
    animator = Animator(make())
    animator.update([0, 1, 2], 0, 0, attacked=[0, 1, 0])
    action, phase = animator.update([0, 1, 2], 0, 0.6, attacked=[0, 1, 0], fallen=[0, 0, 1])
    assert action.tolist() == [Action.IDLE, Action.ATTACK, Action.FALL]
    assert phase == pytest.approx([0.6 / 2, 0.6 / 0.8, 0.6 / 1.5])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (
            {"clips": {"attack": "Atack"}},
            r"'Atack', which is no clip of puppet.glb; the likeliest of its 5 are \['Attack'",
        ),
        ({"clips": {"dance": "Run"}}, "clips must map some of idle, walk"),
        ({"clips": ["Run"]}, "clips must map"),
        ({"forward": (0, 1, 0)}, "forward must be a level direction"),
        ({"tint": 2}, "tint must be .* at most 1"),
    ],
)
def test_bad_options_are_refused(make, options, words):
    with pytest.raises(navai.ArgumentError, match=words):
        make(options)


@pytest.mark.slow
def test_bad_files_are_refused(tmp_path):
    path = tmp_path / "hero.glb"
    with pytest.raises(navai.LevelError, match=r"cannot read .*hero\.glb"):
        Character(path)
    path.write_bytes(puppet().glb()[:-99])
    with pytest.raises(navai.LevelError, match=r"hero\.glb: it was cut short"):
        Character(path)
    gltf = one_floor()
    gltf.document["nodes"][0]["scale"] = [0, 0, 0]
    with pytest.raises(navai.LevelError, match=r"hero\.glb has no size"):
        Character(gltf.write(path))
    gltf.document["nodes"][0] = {"mesh": 0, "extensions": gltf.instancing(TRANSLATION=np.arange(4200).reshape(-1, 3))}
    with pytest.raises(navai.LevelError, match=r"hero\.glb has too many joints"):
        Character(gltf.write(path))
