"""A horde walks through a stack of crates. Needs `pip install "navai[rapier]"`."""

import numpy as np

import navai
from navai.integrations.rapier import Physics

corners = [(-20, 0, -20), (-20, 0, 20), (20, 0, 20), (20, 0, -20)]
mesh = navai.bake(navai.Level(corners, [(0, 1, 2), (0, 2, 3)]))
world = navai.World(mesh, seed=7)
horde = world.spawn_many(mesh.random_points(30, seed=1, centre=(-9, 0, 0), radius=3))
horde.move_to((12, 0, 0))

physics = Physics(world)
places = [(0, 0.3 + 0.6 * row, 0.65 * (column + row / 2) - 1) for row in range(4) for column in range(4 - row)]
crates = [physics.add_box(place, (0.6, 0.6, 0.6), mass=25) for place in places]

busiest = 0
for _ in range(8 * 60):
    world.step(1 / 60)
    physics.step(1 / 60)
    busiest = max(busiest, len(physics.embodied))

moved = np.linalg.norm([crate.position - place for crate, place in zip(crates, places, strict=True)], axis=1)
print(f"{(moved > 0.5).sum()} of {len(crates)} crates were knocked aside; at most {busiest} agents needed bodies")
