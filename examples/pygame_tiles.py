"""Sneak across a tile map in pygame. WASD walks, a click makes a noise, and Escape quits. Needs `pygame-ce`."""

from typing import Any

import numpy as np
import pygame

import navai
from navai.behaviours import Guard

MAP = """
########################
#......#..........#....#
#......#..##......#..$.#
#..##.....##..G...#....#
#..##..#..........##.###
#......####.####.......#
####.###.......#...##..#
#......#..G....#...##..#
#......#...........G...#
#.@.......###..#.......#
#......#.......#..#....#
########################
""".strip().splitlines()
TILE, PIXELS = 2, 20  # Metres in a tile, and pixels in a metre.


def tiles(symbol: str) -> list[tuple[float, float, float]]:
    found = [(x, y) for y, row in enumerate(MAP) for x, each in enumerate(row) if each == symbol]
    return [((x + 0.5) * TILE, 0, (y + 0.5) * TILE) for x, y in found]


def on_screen(points: np.typing.ArrayLike) -> Any:
    return (np.asarray(points)[..., ::2] * PIXELS).tolist()  # The screen's x and y are navai's x and z.


world = navai.World(navai.bake(navai.Level.from_tiles(MAP, tile_size=TILE)))
player, (gold,) = world.spawn(tiles("@")[0], team="player"), tiles("$")
guards = world.spawn_many(tiles("G"), Guard(), facing=(1, 0, 0))
for guard in guards:
    guard.patrol(world.mesh.random_points(3, seed=guard.id, centre=guard.position, radius=9), stops=[0], pause=2)
player.max_speed = 4
beginning = world.snapshot()

pygame.display.init()
screen = pygame.display.set_mode((len(MAP[0]) * TILE * PIXELS, len(MAP) * TILE * PIXELS))
pygame.display.set_caption("Reach the gold")
clock = pygame.time.Clock()
while not pygame.event.peek(pygame.QUIT) and not (keys := pygame.key.get_pressed())[pygame.K_ESCAPE]:
    for event in pygame.event.get(exclude=pygame.QUIT):
        if event.type == pygame.MOUSEBUTTONDOWN:
            world.make_noise((event.pos[0] / PIXELS, 0, event.pos[1] / PIXELS), radius=12)
    player.steer((4 * (keys[pygame.K_d] - keys[pygame.K_a]), 0, 4 * (keys[pygame.K_s] - keys[pygame.K_w])))
    world.step(min(clock.tick(60) / 1000, 0.1))
    if not player.alive or player.distance_to(gold) < 1:
        pygame.display.set_caption("You got it! Once more?" if player.alive else "Caught. Try again")
        world.restore(beginning)

    screen.fill("#20252e")
    seen = guards.visible_ground()
    for triangle, alarm in zip(on_screen(seen.triangles), guards.awareness[seen.owners], strict=True):
        pygame.draw.polygon(screen, pygame.Color("#46503f").lerp("#93383a", alarm), triangle)
    for x, y in on_screen(tiles("#")):
        pygame.draw.rect(screen, "#8d8678", (x - 19, y - 19, 38, 38), border_radius=4)
    pygame.draw.circle(screen, "gold", on_screen(gold), 10)
    for agent in world.agents:
        pygame.draw.circle(screen, "#0050ff" if agent == player else "#e5484d", on_screen(agent.position), 9)
        pygame.draw.circle(screen, "white", on_screen(agent.position + 0.3 * agent.facing), 3)
    pygame.display.flip()
