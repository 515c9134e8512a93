import numpy as np
import pytest

import navai
from navai.inspector.render import Action, Animator, Batch, Camera, Gesture, Look, Particles, Prop, transforms
from tests import scenes
from tests.render.studio import DARK, SIDE, at

RED = (1, 0, 0)
YARD = scenes.level(scenes.floor(-6, -6, 6, 6), crate=scenes.box((1, 0, -1), (3, 2, 1)))
# 3 m tall, from the side; the bottom row of the picture is y = -0.5.
ELEVATION = Camera((0, 1, 10), extent=3)


def outline(studio, **options):
    """The height and the length of a character that faces right, and its picture."""
    studio.reset().add_characters((0, 0, 0), (1, 0, 0), **options)
    picture = studio.shoot(ELEVATION)
    rows, columns = np.nonzero(picture.max(axis=2) > 12)
    return 2.5 - rows.min() / 32, np.ptp(columns) / 32, picture


@pytest.mark.parametrize("look", Look)
def test_characters_stand_crouch_stride_strike_and_fall(studio, look):
    def pose(**options):
        return outline(studio, look=look, **options)

    def stride(picture):
        return np.ptp(np.nonzero(picture[56:].max(axis=2) > 12)[1])

    assert pose(height=2.2)[0] == pytest.approx(2.2, abs=0.12)
    assert pose(crouch=1)[0] == pytest.approx(1.15, abs=0.15)
    assert pose(action=Action.FALL, phase=1)[:2] == pytest.approx((0.4, 1.85), abs=0.2)
    idle, walk, run = (pose(action=action, phase=0.25)[2] for action in (Action.IDLE, Action.WALK, Action.RUN))
    assert stride(idle) + 8 < stride(walk) < stride(run)
    assert (abs(pose(action=Action.ATTACK, phase=0.5)[2] - pose(phase=0.5)[2]).max(axis=2) > 30).sum() > 40


def test_a_character_sits_kneels_and_raises_its_hands(studio):
    tops = {gesture: outline(studio, gesture=gesture)[0] for gesture in Gesture}
    assert tops[Gesture.COWER] < tops[Gesture.BOUND] < tops[Gesture.SIT] < 1.55 < tops[Gesture.PHONE]
    assert tops[Gesture.SIT] < outline(studio, gesture=Gesture.SIT, gesturing=0.5)[0] < tops[Gesture.NONE]
    assert len({outline(studio, gesture=gesture)[2].tobytes() for gesture in Gesture}) == len(Gesture)
    assert outline(studio, gesture=Gesture.HANDS_UP, action=Action.FALL, phase=1)[0] < 0.6
    with pytest.raises(navai.ArgumentError, match=r"gesture must be one of Gesture\.NONE"):
        outline(studio, gesture=9)


def test_a_character_wears_its_colour_and_keeps_it_when_hit(studio):
    chest = outline(studio, colour=(0, 1, 0))[2][36:46, 46:50].mean(axis=(0, 1))
    assert chest[1] > 1.5 * max(chest[0], chest[2])
    calm, hit = (outline(studio, colour=(0, 1, 0), flash=flash)[2] for flash in (0, 1))
    assert hit[36:46, 44:52, 1].max() > calm[36:46, 44:52, 1].max()
    assert hit[36:46, 46:50, 0].mean() < 1.2 * chest[0] + 10
    assert (hit[60:] == calm[60:]).all(), "its legs are as they were"


def test_thousands_of_characters_take_a_few_calls(studio):
    renderer, random = studio.reset(), np.random.default_rng(1)
    renderer.add_characters(random.uniform(-20, 20, (3000, 3)) * (1, 0, 1), look=np.arange(3000) % 3)
    studio.shoot(Camera.looking_at((0, 40, 60), (0, 0, 0)))
    assert renderer.stats.draw_calls <= 8
    assert 3000 * 20 < renderer.stats.triangles < 3000 * 100


def test_a_speck_keeps_its_colour_and_place_with_few_triangles(studio):
    renderer, costs = studio.reset(), []
    for extent in (12, 24):  # So that it is 14 pixels tall, and then 7.
        renderer.add_characters([(0, 0, 0)], colour=(1, 0, 0))
        picture = studio.shoot(Camera((0, 1, 20), extent=extent))
        rows, columns = np.nonzero(picture[..., 0] > 2 * picture[..., 1] + 60)
        assert (rows.mean(), columns.mean()) == pytest.approx((47.5, 47.5), abs=1.5)
        costs.append(renderer.stats.triangles)
    assert costs[1] < costs[0] / 2


def test_the_animator_keeps_phases_when_its_ids_change_places():
    animator = Animator()
    _, first = animator.update(np.array([4, 9]), [1, 3], 0.3)
    animator.update(np.array([2]), 1, 0.3)
    assert animator.update(np.array([9, 2, 4]), 1, 0)[1][[2, 0]].tolist() == first.tolist()


def test_the_animator_chooses_from_speed_and_events():
    animator, ids = Animator(), [7, 2, 90]
    assert animator.update(ids, [0, 1.4, 5], 0.1)[0].tolist() == [Action.IDLE, Action.WALK, Action.RUN]
    animator.update(ids, 0, 0.1, attacked=[True, False, False])
    actions, phases = animator.update(ids[::-1], 0, 0.3, fallen=[True, False, False])
    assert actions.tolist() == [Action.FALL, Action.IDLE, Action.ATTACK]
    assert phases[2] == pytest.approx(0.5)
    actions, phases = animator.update(ids, 0, 5, fallen=[False, False, True])
    assert (actions.tolist(), phases[2]) == ([Action.IDLE, Action.IDLE, Action.FALL], 1)


def test_a_line_has_its_width_and_colour_even_when_it_passes_behind_the_camera(studio):
    renderer = studio.reset(sky=DARK)
    renderer.add_lines([(0, -1, 50), (0, -1, -50)], np.uint8([255, 128, 0]), width=6)
    picture = studio.shoot(Camera((0, 0, 0)))
    assert picture[80, 48] == pytest.approx((255, 128, 0), abs=2)
    assert picture[80, :, 0].sum() / 255 == pytest.approx(6, abs=0.3)
    assert picture[:40].max() <= 1


def test_shapes_blend_on_the_floor_and_show_through_walls_only_when_asked(studio):
    renderer = studio.reset(YARD, DARK)
    corners = [(-6, 0, -6), (-6, 0, 6), (12, 0, 0)]
    for xray in (0, 0.5):
        renderer.add_batch(Batch.triangles(corners, (1, 0, 0, 0.5), xray=xray))
        renderer.add_points((-4, 0, 0), (0, 1, 0), size=8)
        picture = studio.shoot()
        assert [at(picture, x, 0)[0] for x in (-1, 2)] == pytest.approx([128, 128 * xray], abs=2)
        assert (picture[..., 1] / 255).sum() == pytest.approx(np.pi * 16, rel=0.15)


def test_nodes_hide_move_and_glow_with_their_children_and_picking_follows(studio):
    nodes = [navai.Node("floor"), navai.Node("cart"), navai.Node("crate", parent=1)]
    level = navai.Level(YARD.vertices, YARD.triangles, nodes=nodes, triangle_nodes=[0] * 2 + [2] * 12)
    renderer = studio.reset(level, DARK)
    renderer.set_node("cart", transform=transforms(yaw=90), highlight=RED)
    picture = studio.shoot()
    assert at(picture, 2, 0)[0] < 5 < 100 < at(picture, 0, -2)[0]
    assert (renderer.pick((48, 32)).node, renderer.pick((64, 48)).node) == ("crate", "floor")
    assert renderer.pick((48, 32)).point == pytest.approx((0, 2, -2), abs=1e-3)
    renderer.set_node("cart", visible=False, highlight=RED)
    assert studio.shoot().max() < 5
    assert renderer.pick((64, 48)).node == "floor"


def test_picking_takes_the_nearest_of_level_characters_and_props(studio):
    renderer = studio.reset(YARD)
    renderer.add_characters([(-3, 0, 0), (2, -3, 0)], ids=[11, 12])
    renderer.add_props(Prop.box(), transforms((0, 1, 4), yaw=90, scale=(1, 1, 6)), ids=[40])
    studio.shoot()
    assert [renderer.pick(pixel).id for pixel in ((24, 48), (64, 48), (68, 80), (48, 68))] == [11, -1, 40, -1]
    assert renderer.pick((68, 80)).point == pytest.approx((2.5, 1.5, 4))
    renderer.cut_height = 1
    studio.shoot()
    assert renderer.pick((64, 48)).point[1] < 0.01


def test_a_prop_in_view_is_not_hidden_by_a_wall_in_front_of_it(studio):
    renderer, camera = studio.reset(YARD, DARK), Camera((0.8, 1, 0), yaw=-90)
    renderer.add_props(Prop.box(), transforms((0, 0, -0.8), scale=0.2), colour=RED, emission=1, in_view=True)
    renderer.add_props(Prop.box(), transforms((1.6, 1, 0), scale=0.4), colour=(0, 1, 0), emission=1)
    picture = studio.shoot(camera)
    assert picture[48, 48, 0] > 200
    assert picture[..., 1].max() < 60


def test_a_translucent_prop_shows_what_is_behind_it(studio):
    renderer = studio.reset(sky=DARK)
    renderer.add_props(
        Prop.sphere(), transforms([(0, 3, 0), (0, 0, 0)], scale=2), colour=[(0, 1, 0, 0.5), (1, 0, 0, 1)], emission=0.5
    )
    assert at(studio.shoot(), 0, 0) == pytest.approx((93, 93, 0), abs=4)


def test_sparks_fly_add_up_and_die(studio):
    renderer, particles = studio.reset(sky=DARK), Particles()
    particles.emit((0, 0, 0), [(3, 0, 0), (-3, 0, 0), (-3, 0, 0)], life=2, size=1, colour=RED, glow=0.3)
    particles.update(1)
    particles.submit(renderer)
    picture = studio.shoot()
    assert at(picture, 0, 0)[0] < 3 < at(picture, 3, 0)[0] == pytest.approx(at(picture, -3, 0)[0] / 2, rel=0.15)
    particles.update(1.1)
    assert len(particles) == 0


def test_a_label_stands_above_its_point_and_not_behind_the_camera(studio):
    studio.reset(sky=DARK).add_labels([(0, 0, 2), (0, 30, -4)], ["MM", "hidden"], RED)
    rows, columns = np.nonzero(studio.shoot()[..., 0] > 100)
    assert columns.mean() == pytest.approx(48, abs=2)
    assert 44 < rows.min() < rows.max() < 64


@pytest.mark.parametrize("resolution", [1, 0.5])
def test_a_viewport_confines_the_picture_and_projection_agrees_with_it(studio, resolution):
    renderer, point = studio.reset(sky=DARK), (5001, 0.5, 4999.5)
    renderer.resolution = resolution
    renderer.add_props(Prop.sphere(), transforms(point, scale=0.8), colour=RED, emission=1)
    picture = studio.shoot(Camera((5000, 1, 5005), yaw=5, pitch=-3, roll=20), viewport=(30, 10, 60, 40))
    rows, columns = np.nonzero(picture[..., 0] > 128)
    (pixel,), (in_front,) = renderer.project(point)
    assert in_front
    assert pixel == pytest.approx((columns.mean() + 0.5, rows.mean() + 0.5), abs=1)
    origin, direction = renderer.ray(pixel)
    assert np.cross(direction, point - origin) == pytest.approx(np.zeros(3), abs=0.01)
    assert (picture.max(axis=2) > 10)[:10].all()
    assert picture[[10, 49], 30:90].max() <= 1
    assert renderer.pick((SIDE - 1, SIDE - 1)) is None


def test_nothing_at_all_can_be_added(studio):
    renderer, none = studio.reset(navai.Level(np.zeros((0, 3)), []), DARK), np.zeros((0, 3))
    renderer.add_characters(none, none, action=[], colour=none, ids=[])
    renderer.add_props(Prop.box(), transforms(none))
    renderer.add_lights(none)
    renderer.add_lines([], RED)
    renderer.add_labels([], [])
    renderer.add_particles(none, 1, RED)
    assert studio.shoot().max() <= 1
    assert renderer.pick((5, 5)) is None


@pytest.mark.parametrize(
    ("misuse", "words"),
    [
        (lambda r: r.add_characters([(0, np.nan, 0)]), "positions must be finite"),
        (lambda r: r.add_characters(np.zeros((4, 3)), height=[1, 2]), "height must be one value or one for each of 4"),
        (lambda r: r.add_characters((0, 0, 0), action=9), "action must be one of Action.IDLE"),
        (lambda r: r.add_characters((0, 0, 0), ids=[-1]), "ids must be"),
        (lambda r: r.add_lines(np.zeros((4, 3)), RED), r"segments must have shape \(n, 2, 3\)"),
        (lambda r: r.add_points((0, 0, 0), (255, 0, 0)), "colour must run from 0 to 1"),
        (lambda r: r.add_lights((0, 0, 0), shadows=True), "give a direction"),
        (lambda r: r.add_props("box", np.eye(4)), "prop must be a Prop"),
        (lambda r: r.set_node("crat"), "such as 'crate'"),
        (lambda r: setattr(r, "quality", "ultra"), "'low', 'medium', 'high'"),
        (lambda r: Camera((0, 0, 0), fov=0), "fov must be .* at least 1 and at most 179"),
    ],
)
def test_misuse_is_explained(studio, misuse, words):
    with pytest.raises(navai.ArgumentError, match=words):
        misuse(studio.reset(YARD))
