"""Several sizes of agent in one scenario."""

import pytest

import navai
from navai.scenario import load_scenario
from tests import scenes

DEN = """navai_scenario = 1
level = "den.nav"

[bake.sizes.ogre]
agent_radius = 1.1
agent_height = 3.2

[[agents]]
count = 8
size_name = "ogre"
"""


@pytest.fixture
def den(tmp_path):
    navai.bake(scenes.level(scenes.floor(0, 0, 30, 20), scenes.floor(30, 9, 90, 10.8))).save(tmp_path / "den.nav")
    (tmp_path / "den.toml").write_text(DEN)
    return tmp_path / "den.toml"


def test_a_group_starts_on_the_ground_of_its_size_and_a_capture_keeps_it(den):
    stage = load_scenario(den).build()
    assert stage.world.agents.radius == pytest.approx([1.1] * 8)
    assert stage.world.agents.position[:, 0].max() < 30
    stage.capture().save(den)
    assert den.read_text() == DEN
    stage.world.spawn((5, 0, 5), size="ogre")
    stage.world.spawn((60, 0, 10))
    stage.capture().save(den)
    assert "values" not in den.read_text()
    assert load_scenario(den).build().world.agents.size_name.tolist() == ["ogre"] * 9 + ["default"]


def test_a_misspelt_size_gets_a_suggestion(den):
    den.write_text(DEN.replace('"ogre"', '"orge"'))
    with pytest.raises(navai.NavaiError, match="did you mean 'ogre'"):
        load_scenario(den).build()


def test_added_geometry_is_never_left_out_of_a_capture(den):
    stage = load_scenario(den).build()
    stage.world.mesh.add_geometry(scenes.level(scenes.floor(0, 0, 10, 10)), at=(-10, 0, 0))
    stage.world.spawn((-8, 0, 5))
    with pytest.raises(navai.ArgumentError, match=r"save the navmesh as a new \.nav"):
        stage.capture()
    stage.world.mesh.save(den.with_name("wider.nav"))
    stage.scenario.level, stage.scenario.bake = den.with_name("wider.nav"), None
    stage.capture().save(den)
    assert load_scenario(den).build().world.agents[-1].position == pytest.approx([-8, 0, 5], abs=0.01)
