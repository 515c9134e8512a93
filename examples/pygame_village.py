"""A day in a village, with a thief among the villagers. Needs `pygame-ce`.

WASD walks, a click tells the watch of a place, Tab hurries the day, F5 saves, F9 loads and Escape quits.
"""

from typing import Any

import numpy as np
import pygame

import navai
from navai.tree import do, sequence, task, wait, wait_until

MAP = """
TTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTT
T..HHH..HHH..HHH.......######..T
T..HHH..HHH..HHH..T....#____#..T
T...h....h....h........#__c_#..T
T..1:::::::::::::::::2.#l___#..T
T...:....:....:......:.##D###..T
TT..:..::::::::::::..::::::....T
T...:..:::OO:::::::..:.........T
T...::::::ww::::s:::::..T.f,f,fT
T...:..::::::::::::..:....,,,,,T
T.T.:..::::::::@:::..:....f,f,fT
T...:....:......:....:....,,,,,T
T..4:::::::::::::::::3....f,f,fT
T.....b.b......t.t.t.t....T....T
T....HHHHH....HHHHHHHHH......e.T
TTTTTTTTTTTTTTTTTTTTTTTTTTTTTTTT
""".strip().splitlines()
TILE, PIXELS, HOUR = 1.5, 20, 10  # Metres in a tile, pixels in a metre, and seconds in an hour.
NAMES = ["Ann", "Bede", "Cora", "Dunstan", "Edith", "Finn", "Gwen", "Hob", "Isolde"]
DAY = {0: "home", 6: "well", 8: "field", 12: "bakery", 15: "field", 17: "tavern", 22: "home"}
GROUND = {":": "#b39b6d", ",": "#7a5c36", "_": "#8a7458"}
UNDER = dict.fromkeys("1234w@sOD", ":") | dict.fromkeys("cl", "_") | {"f": ","}


def tiles(symbols: str) -> Any:
    found = [(x, y) for symbol in symbols for y, row in enumerate(MAP) for x, each in enumerate(row) if each == symbol]
    return np.array([((x + 0.5) * TILE, 0, (y + 0.5) * TILE) for x, y in found])


def hour(world: navai.World) -> float:
    return (6 + world.time / HOUR) % 24


def report(world: navai.World, line: str) -> None:
    world.blackboard["story"].append(f"{int(hour(world)):02}:{int(hour(world) % 1 * 60):02}  {line}")


class Villager(navai.AgentBehaviour):
    errand = navai.object_column(str)  # The station that it is bound for.
    news = navai.object_column(list)
    suspect = navai.agent_column()

    def update(self, agents: navai.Agents, dt: float) -> None:
        world = agents.world
        due, thief = DAY[max(start for start in DAY if start <= hour(world))], world.agent("Stranger")
        for agent in agents:
            errand = "ledger" if "store" in agent.keys and due == "field" else due
            if errand != agent.errand:
                agent.errand = errand
                agent.use(errand)
            elif agent.task_done:
                agent.wander(4, pause=(1, 3))
            if thief.loot and not agent.suspect and agent.can_see(thief):
                agent.suspect = thief
                agent.news.append("the stranger has robbed the store")
                report(world, f"{agent.name} sees the stranger with the gold")
            if agent.suspect and not world.blackboard["caught"] and world.random.random() < dt:
                self.gossip(agent)

    def gossip(self, teller: navai.Agent) -> None:
        for other in teller.neighbours(3).agents:
            if other.team in ("town", "watch") and not other.suspect and teller.has_line_of_sight(other):
                other.suspect, other.news = teller.suspect, teller.news
                other.notice(teller.suspect, reason=f"told by {teller.name}")
                teller.emit("talk", duration=1.5)
                report(teller.world, f"{teller.name} tells {other.name} that {teller.news[-1]}")
                return


class Thief(navai.AgentBehaviour):
    senses = False
    loot = navai.column("int32")

    def shadow_the_reeve(self, agents: navai.Agents) -> Any:
        agents.follow(reeve := agents.world.agent("Reeve"))
        return agents.can_touch(reeve, 0.6)

    def lift_the_key(self, agents: navai.Agents) -> None:
        agents.keys, agents.world.agent("Reeve").keys = {"store"}, set()
        agents.stop()
        agents.emit("pick pocket", duration=1)
        report(agents.world, "The stranger lifts the reeve's key")

    def take_the_gold(self, agents: navai.Agents) -> None:
        agents.loot, agents.world.blackboard["gold"] = agents.world.blackboard["gold"], 0

    def bury_it(self, agents: navai.Agents) -> None:
        agents.loot = 0

    tree = sequence(
        task(lambda self, agents: agents.use("well")),
        wait_until(lambda self, agents: hour(agents.world) > 7.5),
        wait_until(shadow_the_reeve),
        do(lift_the_key),
        wait(1),
        task(lambda self, agents: agents.use("chest")),
        do(take_the_gold),
        task(lambda self, agents: agents.move_to(tiles("e")[0])),
        do(bury_it),
        task(lambda self, agents: agents.use("tavern")),
        task(lambda self, agents: agents.wander(5)),
    )


class Constable(navai.AgentBehaviour):
    news, suspect = navai.object_column(list), navai.agent_column()
    marching, checking, chasing = navai.State(initial=True), navai.State(), navai.State()

    @(marching | checking).to(chasing)
    def told_of_a_thief(self, agents: navai.Agents) -> Any:
        return agents.has_target & (agents.awareness > 0.5)

    @marching.to(checking)
    def told_of_a_place(self, agents: navai.Agents) -> Any:
        return agents.just_sensed

    @checking.on_enter
    def go_and_look(self, agents: navai.Agents) -> None:
        agents.investigate(seconds=2)

    @chasing.on_enter
    def raise_the_cry(self, agents: navai.Agents) -> None:
        agents.override({"agent.speed": 3.5})
        agents.follow(agents.target)
        agents.alert_allies(20)

    @chasing.during
    def arrest(self, agents: navai.Agents, dt: float) -> None:
        world, thief = agents.world, agents.world.agent("Stranger")
        if not world.blackboard["caught"] and agents.can_touch(thief, 0.6).any():
            world.blackboard.update(caught=True, gold=100)
            world.set_relation("watch", "thieves", "neutral")
            world.agent("Reeve").keys, thief.keys = thief.keys, set()
            thief.behaviour, thief.apparent_team = Prisoner(), None
            report(world, "The watch takes the stranger to the stocks")

    @chasing.to(marching)
    def caught(self, agents: navai.Agents) -> Any:
        return agents.world.blackboard["caught"]

    @checking.to(marching)
    def found_nothing(self, agents: navai.Agents) -> Any:
        return agents.task_done

    @marching.on_enter
    def fall_in(self, agents: navai.Agents) -> None:
        agents.override(None)
        agents.forget()


class Prisoner(navai.AgentBehaviour):
    senses = False
    tree = task(lambda self, agents: agents.use("stocks"))


def watch_of(world: navai.World) -> navai.Agents:
    return world.agents[world.agents.has_behaviour(Constable)]


def march(world: navai.World, dt: float) -> None:
    """A system, since a formation is given to its whole group, and a hook has only a share of that."""
    watch = watch_of(world)
    watch = watch[watch.state == "marching"]
    if len(watch) and watch.task_done.all():
        world.blackboard["corner"] = (world.blackboard["corner"] + 1) % 4
    watch.move_in_formation(tiles("1234")[world.blackboard["corner"]], "wedge", spacing=1.2)


def make_village(seed: int = 1) -> navai.World:
    mesh = navai.bake(navai.Level.from_tiles(MAP, solid="TH#O", tile_size=TILE))
    door = mesh.add_door(navai.Volume.box(tiles("D")[0] + (0, 1.5, 0), (TILE, 3, 0.4)), name="Store")
    door.key, door.opening_time = "store", 1.0
    world = navai.World(mesh, seed=seed)
    world.blackboard.update(gold=100, caught=False, corner=0, story=[])
    for one, other in (("town", "watch"), ("town", "player"), ("watch", "player")):
        world.set_relation(one, other, "neutral")
    world.add_station("well", tiles("w"), (2, 3), facing=(0, 0, -1), activity="draw water")
    world.add_station("bakery", tiles("b"), (2, 3), facing=(0, 0, 1), activity="buy bread")
    world.add_station("field", tiles("f"), (15, 25), facing=(0, 0, -1), activity="hoe")
    world.add_station("tavern", tiles("t"), (6, 10), facing=(0, 0, 1), activity="drink")
    world.add_station("ledger", tiles("l"), 10, activity="count")
    world.add_station("chest", tiles("c"), 3, activity="rummage")
    world.add_station("stocks", tiles("s"), 24 * HOUR, facing=(0, 0, 1), activity="repent")
    for home in tiles("h"):
        world.add_station("home", home + np.outer((-2.2, -0.75, 0.75, 2.2), (1, 0, 0)), 8 * HOUR, activity="nap")

    villager = Villager(agent={"speed": 2.2}, vision={"walk": {"horizontal_angle": 100, "range": 7}})
    watchman = Constable(agent={"speed": 1.8})
    homes = mesh.random_points(len(NAMES) + 1, seed=seed, centre=tiles("h")[1], radius=7)
    for name, point in zip(["Reeve", *NAMES], homes, strict=True):
        world.spawn(point, villager, team="town", name=name)
    world.agent("Reeve").keys = {"store"}
    for row, name in enumerate(("Sergeant Odo", "Constable Piers", "Constable Ralf")):
        world.spawn(tiles("4")[0] + (row, 0, 0), watchman, team="watch", name=name)
    world.spawn(tiles("3")[0], Thief(agent={"speed": 2.4}), team="thieves", name="Stranger").apparent_team = "town"
    world.spawn(tiles("@")[0], team="player", name="You").max_speed = 4
    world.add_system(march)
    return world


def on_screen(point: Any) -> pygame.Vector2:
    return pygame.Vector2(point[0], point[2]) * PIXELS  # The screen's x and y are navai's x and z.


def paint_scenery(font: pygame.Font) -> pygame.Surface:
    side = TILE * PIXELS
    picture = pygame.Surface((len(MAP[0]) * side, len(MAP) * side))
    for y, row in enumerate(MAP):
        for x, symbol in enumerate(row):
            tile = pygame.Rect(x * side, y * side, side, side)
            grass = "#6b9450" if (x + y) % 2 else "#68904d"
            picture.fill(GROUND.get(UNDER.get(symbol, symbol), grass), tile)
            if symbol == "H":
                for top in range(0, 30, 6):
                    picture.fill("#a5503a" if top % 12 else "#8f4230", (tile.x, tile.y + top, side, 6))
            elif symbol in "#cs":
                colour, inset = {"#": ("#77736c", -1), "c": ("#d9a826", -12), "s": ("#5b3d22", -6)}[symbol]
                pygame.draw.rect(picture, colour, tile.inflate(inset, inset), border_radius=3)
            elif symbol in "TO":
                outer, inner = ("#2c5530", "#3c6e3b") if symbol == "T" else ("#77736c", "#5a9fb5")
                pygame.draw.aacircle(picture, outer, tile.center, 15)
                pygame.draw.aacircle(picture, inner, tile.center, 10)
    for sign, symbol in {"BAKERY": "b", "TAVERN": "t"}.items():
        label = font.render(sign, True, "#f4e6c4")
        picture.blit(label, label.get_rect(center=on_screen(tiles(symbol).mean(axis=0)) + pygame.Vector2(0, side)))
    return picture


def draw(screen: pygame.Surface, scenery: pygame.Surface, font: pygame.Font, world: navai.World) -> None:
    screen.fill("#20252e")
    screen.blit(scenery)
    if not world.mesh.door("Store").is_open:
        screen.fill("#4a2d14", (on_screen(tiles("D")[0]) - (15, 4), (30, 8)))
    light = int(np.clip(255 - 45 * (abs(hour(world) - 13) - 6), 120, 255))
    screen.fill((light, light, min(light + 40, 255)), scenery.get_rect(), pygame.BLEND_MULT)
    coats = {"town": "#ecd9b0", "watch": "#c23b3b", "thieves": "#30263c", "player": "#0050ff"}
    for agent in world.agents:
        place = on_screen(agent.position)
        pygame.draw.aacircle(screen, "#ffb000" if agent.suspect else "#222222", place, 10)
        pygame.draw.aacircle(screen, coats[agent.apparent_team], place, 8)
        pygame.draw.aacircle(screen, "#222222", place + 0.25 * on_screen(agent.facing), 2)
        if agent.loot:
            pygame.draw.aacircle(screen, "gold", place - 0.5 * on_screen(agent.facing), 5)
    for agent in world.agents:
        if (busy := agent.activity not in ("idle", "walk", "run")) or agent.name in ("Reeve", "Stranger"):
            label = font.render(agent.activity if busy else str(agent.name), True, "white", "#20252e")
            screen.blit(label, label.get_rect(midbottom=on_screen(agent.position) - (0, 11)))
    heading = f"{int(hour(world)):02}:00  The store holds {world.blackboard['gold']} gold. A ring marks those who know."
    for row, line in enumerate([heading, *world.blackboard["story"][-5:]]):
        screen.blit(font.render(line, True, "#d8dee9" if row else "#ffb000"), (12, scenery.height + 8 + 18 * row))


def main() -> None:
    world = make_village()
    player, saved = world.agent("You"), world.snapshot()
    pygame.display.init()
    pygame.font.init()
    font, clock = pygame.Font(size=20), pygame.time.Clock()
    scenery = paint_scenery(font)
    screen = pygame.display.set_mode((scenery.width, scenery.height + 120))
    pygame.display.set_caption("The village")
    while not pygame.event.peek(pygame.QUIT) and not (keys := pygame.key.get_pressed())[pygame.K_ESCAPE]:
        for event in pygame.event.get(exclude=pygame.QUIT):
            if event.type == pygame.MOUSEBUTTONDOWN:
                watch_of(world).notice(at=(event.pos[0] / PIXELS, 0, event.pos[1] / PIXELS), reason="told by you")
            elif event.type == pygame.KEYDOWN and event.key == pygame.K_F5:
                saved = world.snapshot()
            elif event.type == pygame.KEYDOWN and event.key == pygame.K_F9:
                world.restore(saved)
        player.steer((4 * (keys[pygame.K_d] - keys[pygame.K_a]), 0, 4 * (keys[pygame.K_s] - keys[pygame.K_w])))
        world.step(min(clock.tick(60) / 1000, 0.1) * (5 if keys[pygame.K_TAB] else 1))
        draw(screen, scenery, font, world)
        pygame.display.flip()


if __name__ == "__main__":
    main()
