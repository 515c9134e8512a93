"""See the medic up the street, and past the warden. Needs `pip install "navai[panda3d]"`.

WASD runs, the mouse aims and fires, G throws a grenade, C crouches, F5 saves, F9 loads and Escape quits.
"""

from typing import Any

import numpy as np
from direct.gui.OnscreenText import OnscreenText
from direct.showbase.ShowBase import ShowBase
from panda3d.core import AmbientLight, DirectionalLight, LineSegs, NodePath, Plane, Point3, load_prc_file_data
from panda3d_figure import CLIPS, box, figure

import navai
from navai.behaviours import Shooter
from navai.integrations.panda3d import Adapter, read_level

RIFLE = navai.WeaponSettings(hitscan=True, rate=6, spread=2, range=30)
PISTOL = navai.WeaponSettings(hitscan=True, rate=1.5, spread=4, range=14)
GRENADE = navai.WeaponSettings(gravity=9.8, fuse=1.5, blast_radius=5, projectile_speed=16, range=22)
COATS = {"player": (0.0, 0.2, 1.0), "medics": (0.95, 0.95, 0.85), "raiders": (0.8, 0.2, 0.12)}
AMBUSHES, YARD, EXIT = (4, 26), 44, 76  # Metres up the street, which runs along Panda3D's +Y and navai's -Z.
HOUSES = [(-9, 20), (9, 27), (-9, 42), (9, 49)]
CRATES = [(-3, 8), (4, 11), (0, 18), (-2, 27), (7, 35), (1, 37), (-8, 32), (-1, 47), (-7, 61), (7, 64)]


class Medic(navai.AgentBehaviour):
    senses = False
    bandaged_at = navai.Timer()

    def update(self, agents: navai.Agents, dt: float) -> None:
        player = agents.world.agent("Player")
        agents.follow(player, distance=(2, 4))
        armed = agents[agents.enemy.exists]
        armed.fire_at(armed.enemy, PISTOL, damage=8)
        ready = agents[self.bandaged_at.is_up(agents) & (agents.distance_to(player) < 5)]
        if len(ready) and 0 < player.health < 70:
            player.health += 30
            ready.emit("throw", duration=0.5)
            self.bandaged_at.start(ready, 5)


class Warden(navai.AgentBehaviour):
    """At half health it shields itself until its guards are down. Then it is quicker, and sets the ground alight."""

    senses = False
    lit_at = navai.Timer()
    fighting, shielded, raging = navai.State(initial=True), navai.State(), navai.State()

    def on_damage(self, agents: navai.Agents, amounts: Any, sources: navai.Agents) -> Any:
        to_half = np.maximum(agents.health - self.settings.agent.health / 2, 0)
        return np.where(agents.state == self.raging, amounts, np.minimum(amounts, to_half))

    @fighting.during
    @raging.during
    def sweep(self, agents: navai.Agents, dt: float) -> None:
        agents.engage(agents.enemy, navai.MeleeSettings(reach=1.6, wind_up=0.9, cooldown=1, arc=160), damage=25)

    @fighting.to(shielded)
    def half_dead(self, agents: navai.Agents) -> Any:
        return agents.health <= self.settings.agent.health / 2

    @shielded.on_enter
    def call_for_help(self, agents: navai.Agents) -> None:
        agents.cancel_strike()
        agents.stop()
        agents.emit("roar", duration=2)
        agents.world.explode(agents.position[0], radius=6, damage=5, source=agents[0], push=9, friendly_fire=False)
        agents.world.blackboard["squads_due"] += 1

    @shielded.to(raging)
    def alone(self, agents: navai.Agents) -> Any:
        return (agents.time_in_state > 2) & (len(squad_of(agents.world)) + agents.world.blackboard["squads_due"] == 0)

    @raging.on_enter
    def rage(self, agents: navai.Agents) -> None:
        agents.max_speed = 3.6
        agents.emit("roar", duration=1)

    @raging.during
    def light_fires(self, agents: navai.Agents, dt: float) -> None:
        for warden in agents[self.lit_at.is_up(agents) & agents.enemy.exists]:
            ground = navai.Volume.cylinder(warden.enemy.position, radius=2, height=2)
            agents.world.add_hazard(ground, seconds=6, damage=8, name="fire")
            warden.emit("throw", duration=0.5)
            self.lit_at.start(warden, 4)


def squad_of(world: navai.World) -> navai.Agents:
    return world.agents[world.agents.has_behaviour(Shooter) & world.agents.alive]


def build_street() -> NodePath:
    street = NodePath("street")
    parts = [box((0, 37, -0.5), (26, 90, 1), (0.36, 0.36, 0.34)), box((0, EXIT + 2, 0), (8, 4, 0.06), (0.2, 0.7, 0.3))]
    parts += [box((x, 37, 1.5), (1, 90, 3), (0.5, 0.45, 0.4)) for x in (-13.5, 13.5)]
    parts += [box((0, y, 0), (0.25, 2, 0.02), (0.8, 0.78, 0.6)) for y in range(-6, EXIT, 5)]
    parts += [box((x, y, 0.65), (2.6, 1.1, 1.3), (0.62, 0.45, 0.22)) for x, y in CRATES]
    for x, y in HOUSES:
        parts += [
            box((x, y, 1.75), (8, 5, 3.5), (0.75, 0.66, 0.52)),
            box((x, y, 3.6), (8.4, 5.4, 0.3), (0.4, 0.25, 0.2)),
        ]
        parts += [box((x + side, y, 2), (1, 5.1, 1.1), (0.15, 0.2, 0.25)) for side in (-2.5, 0, 2.5)]
    for part in parts:
        part.reparent_to(street)
    return street


class Game:
    """All but the window. Whatever changes is in the world, so a snapshot is a whole saved game."""

    def __init__(self, root: NodePath, seed: int = 1) -> None:
        self.root, self.world = root, navai.World(navai.bake(read_level(build_street().copy_to(root))), seed=seed)
        self.raider = Shooter(suppress=True, grenade_after=3, grenade_damage=40, agent={"damage": 4})
        self.warden = Warden(agent={"health": 600, "speed": 2.4})
        self.adapter = Adapter(self.world, root, longest_step=0.1)
        self.adapter.on_spawn, self.adapter.on_despawn = self.dress, lambda agent, actor: actor.delete()
        self.world.blackboard.update(ambushes=0, squads_due=0, grenades=4, kills=0, bodies=[], outcome="")
        self.world.set_relation("player", "medics", "friendly")
        self.player = self.world.spawn((0, 0, 0), team="player", name="Player", facing=(0, 0, -1))
        self.medic = self.world.spawn((-2, 0, 2), Medic(agent={"speed": 5, "health": 200}), team="medics")
        self.player.max_speed, self.medic.leaves_hazards = 4.5, True
        self.world.add_system(self.direct)
        self.world.add_system(self.keep_score)
        self.save()

    def dress(self, agent: navai.Agent) -> NodePath:
        actor = figure((0.35, 0.15, 0.45) if agent.name == "Warden" else COATS[agent.team])
        actor.reparent_to(self.root)
        actor.set_scale(1.7 if agent.name == "Warden" else 1)
        self.adapter.animate(agent, actor, {name: name for name in CLIPS})
        return actor

    def direct(self, world: navai.World, dt: float) -> None:
        """Send a squad at each stage of the street, from ground that the player has no line to."""
        board, progress = world.blackboard, -self.player.position[2]
        if board["ambushes"] < len(AMBUSHES) and progress > AMBUSHES[board["ambushes"]]:
            board["ambushes"] += 1
            board["squads_due"] += 1
        if progress > YARD and "Warden" not in world:
            warden = world.spawn((0, 0, -EXIT), self.warden, team="raiders", name="Warden")
            warden.radius, warden.height = 0.7, 3
        if board["squads_due"]:
            here, seed = self.player.position, int(world.random.integers(1 << 30))
            points = world.mesh.random_points(60, seed=seed, centre=here, radius=28, reachable_from=here)
            points = points[~self.player.has_line_of_sight(points) & (np.linalg.norm(points - here, axis=1) > 14)]
            if len(points) >= 4:
                world.spawn_many(points[np.argsort(points[:, 2])[:4]], self.raider, team="raiders")
                board["squads_due"] -= 1

    def keep_score(self, world: navai.World, dt: float) -> None:
        board = world.blackboard
        for fallen in world.events.of(navai.EventKind.DIED).agents:
            if fallen.team != "raiders":
                board["outcome"] = board["outcome"] or "Lost. F9 loads"
                continue
            board["kills"] += 1
            if fallen.name != "Warden":
                board["bodies"].append(fallen.id)
        if len(board["bodies"]) > 6:
            world.agent(board["bodies"].pop(0)).despawn()
        if -self.medic.position[2] > EXIT - 3 and "Warden" in world and not world.agent("Warden").alive:
            board["outcome"] = board["outcome"] or "The medic is through"

    def throw(self, point: Any) -> None:
        if self.player.alive and self.world.blackboard["grenades"]:
            self.world.blackboard["grenades"] -= 1
            self.player.shoot(point, GRENADE, damage=90)
            self.player.emit("throw", duration=0.5)

    def save(self) -> None:
        self.saved = self.world.snapshot()

    def load(self) -> None:
        self.world.restore(self.saved, behaviours=[self.raider, self.warden])  # A new world has not met these yet.


class Window(ShowBase):  # type: ignore[misc]
    def __init__(self) -> None:
        load_prc_file_data(
            "", "win-size 960 540\nwindow-title Escort\nbackground-color 0.1 0.13 0.12\naudio-library-name null"
        )
        super().__init__()
        sun, sky = (
            self.render.attach_new_node(DirectionalLight("sun")),
            self.render.attach_new_node(AmbientLight("sky")),
        )
        sun.set_hpr(-35, -55, 0)
        for light, colour in ((sun, (0.75, 0.7, 0.6, 1)), (sky, (0.4, 0.42, 0.5, 1))):
            light.node().set_color(colour)
            self.render.set_light(light)
        self.game, self.aim, self.effects = Game(self.render), np.array((0.0, 0, -10)), NodePath("effects")
        self.ball, self.blasts = self.loader.load_model("misc/sphere"), list[tuple[float, navai.Event]]()
        self.hud = OnscreenText(
            parent=self.a2dTopLeft, pos=(0.05, -0.09), align=0, fg=(1, 1, 1, 1), shadow=(0, 0, 0, 1)
        )
        self.camLens.set_fov(66)
        self.cam.set_pos_hpr((0, -15, 17), (0, -42, 0))
        for key, deed in {"escape": self.userExit, "f5": self.game.save, "f9": self.game.load}.items():
            self.accept(key, deed)
        self.accept("g", lambda: self.game.throw(self.aim))
        self.task_mgr.add(self.frame)

    def frame(self, task: Any) -> Any:
        player, adapter, mouse = self.game.player, self.game.adapter, self.mouseWatcherNode
        held, near, far, ground = mouse.is_button_down, Point3(), Point3(), Point3()
        if mouse.has_mouse() and self.camLens.extrude(mouse.get_mouse(), near, far):
            ends = [self.render.get_relative_point(self.cam, end) for end in (near, far)]
            if Plane((0, 0, 1), (0, 0, 1.2)).intersects_line(ground, *ends):  # At chest height.
                self.aim = adapter.to_navai(ground)
        if player.alive:
            player.stance = navai.Stance.CROUCH if held("c") else navai.Stance.WALK
            player.steer(
                (2 if held("c") else 4.5) * adapter.to_navai((held("d") - held("a"), held("w") - held("s"), 0))
            )
            player.look_at(self.aim)
            if held("mouse1"):
                player.fire_at(self.aim, RIFLE, damage=14)
        now, events = self.game.world.time, adapter.step(self.clock.dt)
        self.blasts = [(time, blast) for time, blast in self.blasts if 0 <= now - time < 0.3]
        self.blasts += [(now, blast) for blast in events.of(navai.EventKind.EXPLODED)]
        behind = adapter.to_host(player.position)[1] - 15 - self.cam.get_y()
        self.cam.set_y(self.cam.get_y() + behind * min(2 * self.clock.dt, 1))
        self.draw(self.game.world, adapter)
        return task.cont

    def glow(self, point: Any, size: Any, colour: tuple[float, float, float, float]) -> None:
        ball = self.ball.copy_to(self.effects)
        ball.set_pos_hpr_scale(tuple(self.game.adapter.to_host(point)), 0, size)
        ball.set_color(colour)

    def draw(self, world: navai.World, adapter: Adapter) -> None:
        self.effects.remove_node()
        self.effects = self.render.attach_new_node("effects")
        self.effects.set_light_off()
        self.effects.set_transparency(True)
        shots, tracers = world.recent_shots, LineSegs()
        tracers.set_color(1, 0.9, 0.5)
        for start, end in zip(shots.starts[shots.ages < 0.08], shots.ends[shots.ages < 0.08], strict=True):
            tracers.move_to(*adapter.to_host(start))
            tracers.draw_to(*adapter.to_host(end))
        self.effects.attach_new_node(tracers.create())
        for point in world.projectiles:
            self.glow(point, 0.18, (0.7, 1, 0.2, 1))
        for time, blast in self.blasts:
            self.glow(blast.point, blast.value * (0.3 + 2 * (world.time - time)), (1, 0.7, 0.2, 0.4))
        for hazard in world.hazards:
            self.glow(hazard.volume.centre, (2, 2, 0.4 + 0.1 * np.sin(12 * world.time)), (1, 0.35, 0.05, 0.6))
        board, line = world.blackboard, f"You {self.game.player.health:.0f}    Medic {self.game.medic.health:.0f}"
        if "Warden" in world and (warden := world.agent("Warden")).alive:
            line += f"    Warden {warden.health:.0f}"
            if warden.state == "shielded":
                self.glow(warden.position + np.array((0, 1.5, 0)), 2.2, (0.4, 0.9, 1, 0.3))
        self.hud.text = f"{line}\nGrenades {board['grenades']}    Kills {board['kills']}\n{board['outcome']}"


if __name__ == "__main__":
    Window().run()
