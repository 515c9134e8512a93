"""The examples in the pages on combat and tactics."""

import re
from pathlib import Path

import pytest

import navai
from tests.scenes import box
from tests.world.stage import add_player, bake, run


@pytest.mark.parametrize(("page", "behaviour"), [("combat", "Soldier"), ("tactics", "Hunter")])
def test_the_examples_run(page, behaviour):
    world = navai.World(bake(box((-2, 0, 0), (2, 3, 0.5))))
    player, squad = add_player(world, (0, 0, -10)), world.spawn_many([(3, 0, 3), (4, 0, 3)])
    names = {"navai": navai, "world": world, "player": player, "squad": squad, "snipers": squad}
    names["view_direction"] = (0, 0, 1)
    text = (Path(__file__).parents[2] / "docs" / f"{page}.md").read_text(encoding="utf-8")
    for example in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(example, names)
    agent = world.spawn((0, 0, -15), names[behaviour]())
    run(world, 1)
    player.position = (0, 0, 15)
    run(world, 2)
    assert player.health < 100 if page == "combat" else navai.tactics.is_searching(agent)
