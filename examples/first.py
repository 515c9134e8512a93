import navai
from navai.behaviours import Zombie

mesh = navai.bake("examples/levels/courtyard.glb", agent_radius=0.4)
print(mesh.find_path((-21, 0, 0), (21, 3, 0)))  # From the hall to the balcony.

world = navai.World(mesh, seed=7)
player = world.spawn((21, 3, 0), team="player")
horde = world.spawn_many(mesh.random_points(200, reachable_from=player.position), Zombie())
while player.alive:
    world.step(1 / 60)
print(f"Caught after {world.time:.1f} s, with {(horde.distance_to(player) < 5).sum()} zombies within 5 m")
