"""The version 2 files in `tests/data`: how they were made, and what is compared.

`python -m tests.recording.kept_2` wrote them. Once version 2 is released they must never be written again, and `Pedlar`
must keep its columns.
"""

import json

import navai
from tests.recording.kept import DATA, given, plain
from tests.scenes import box, floor, level

_OF_A_GAME = ("name", "size_name", "apparent_team", "hover_height", "holds_position", "overrides")


class Pedlar(navai.AgentBehaviour):
    partner, bag = navai.agent_column(), navai.object_column(list)


def of_the_mesh(mesh):
    doors = [[each.name, each.key, sorted(each.opens_for), each.opening_time] for each in mesh.doors]
    ways = [mesh.is_reachable((2, 0, 2), (14, 0, 3), size=size) for size in mesh.sizes]
    return plain({"sizes": list(mesh.sizes), "areas": mesh.area_costs, "door rules": doors, "ways": ways})


def of_the_game(world):
    """What only calls change."""
    agents = [[*(getattr(each, name) for name in _OF_A_GAME), sorted(each.keys)] for each in world.agents]
    pedlar = world.agent("Ann")
    return (
        given(world)
        | of_the_mesh(world.mesh)
        | plain(
            {
                "agents": agents,
                "columns": [pedlar.partner.id, pedlar.bag],
                "stimuli": [each.reason for each in pedlar.stimuli if each.kind == "told"],
                "blackboard": world.blackboard,
                "relations": [[*pair, relation] for pair, relation in world.relations.items()],
                "stations": [[each.name, each.places, each.duration] for each in world.stations],
                "hazards": [[each.name, each.damage] for each in world.hazards],
            }
        )
    )


def _write():
    ground = level(floor(0, 0, 10, 8), box((6, 1.3, 5), (10, 2, 8)))
    mesh = navai.bake(ground, crouch_height=1.1, sizes={"ogre": {"agent_radius": 1, "agent_height": 3}})
    mesh.add_geometry(level(floor(0, 0, 6, 1.5)), at=(10, 0, 2))
    door = mesh.add_door(navai.Volume.box((3, 1, 7), (0.2, 2, 2)), name="Store")
    door.opens_for, door.key, door.opening_time = {"town"}, "brass", 0.7
    mesh.save(DATA / "market-version-2.nav")
    reports = {"mesh": of_the_mesh(mesh), "steps": []}

    world = navai.World(mesh, seed=2, threads=1)
    ann = world.spawn((2, 0, 2), Pedlar(), team="town", name="Ann")
    ogre, bat = world.spawn((5, 0, 2), team="hill", size="ogre"), world.spawn((8, 0, 1), team="hill")
    ann.partner, ann.bag, ann.keys = ogre, ["apple", {"coins": 3}], {"brass"}
    ogre.apparent_team, ogre.holds_position, bat.hover_height = "town", True, 2
    ann.override({"vision.walk.range": 6})
    ann.notice(bat, reason="gossip")
    world.set_relation("town", "hill", "neutral", mutual=False)
    world.add_station("stall", (1, 0, 5), (2, 3))
    world.add_hazard(navai.Volume.cylinder((8, 0, 3), 0.5, 2), 9, damage=4, name="fire")
    world.add_system(lambda world, dt: world.blackboard.update(steps=world.blackboard.get("steps", 0) + 1))
    with world.record(DATA / "market-version-2.recording", keyframe_every=3):
        ann.use("stall")
        for step in range(4):
            ann.bag.append(step)
            world.step(1 / 30)
            reports["steps"].append(of_the_game(world))
    world.snapshot().save(DATA / "market-version-2.snapshot")
    (DATA / "market-version-2.json").write_text(json.dumps(reports) + "\n")


if __name__ == "__main__":
    from tests.recording.kept_2 import _write as write  # So that `Pedlar` is saved under this module's name.

    write()
