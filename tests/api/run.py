"""One world under test, and the promises that must hold after every call on it."""

import inspect
import pickle
import tempfile
import warnings
from contextlib import suppress
from functools import cache
from itertools import cycle, islice
from pathlib import Path

import numpy as np

import navai
from tests.api.values import BEHAVIOURS, Late, tally
from tests.scenes import box, floor, level
from tests.world.busy import courts


@cache
def _courts():
    mesh = courts(sizes={"large": {"agent_radius": 0.8, "agent_height": 2.5}})
    mesh.add_area("mud", navai.Volume.box((18, 0, 3), (4, 2, 4)), cost=3)
    mesh.add_box_obstacle((7, 1, 4), (1, 2, 2))
    mesh.add_geometry(level(Step=box((0, 0, 0), (1, 0.2, 1))), at=(22, 0, 1))
    return pickle.dumps(mesh)


def _host_sight(starts, ends, scenery):
    return (starts[:, 0] < 20) == (ends[:, 0] < 20)


def public_attributes(kind):
    return [name for name in dir(kind) if not name.startswith("_") and inspect.isdatadescriptor(getattr(kind, name))]


class Run:
    """A world that is recorded, and a twin on a navmesh of its own, which follows it by way of snapshot files."""

    def __init__(self, seed, keyframe_every):
        self._folder = tempfile.TemporaryDirectory()
        self.world = navai.World(pickle.loads(_courts()), seed=seed, threads=1)
        self._twin = navai.World(pickle.loads(_courts()), threads=2)
        self._behaviours, self._handles, self._subject, self._observer = {}, {}, None, navai.Observer()
        self._populate()
        self.subject(navai.World, 0)  # It takes handles, which outlast what they stand for.
        self._snapshots = [self.world.snapshot()]
        self._recorders = [(self.file(".first"), self.world.record(self.file(".first"), keyframe_every=keyframe_every))]
        self._hashes = [self.world.state_hash()]  # After each recorded step.

    def _populate(self):
        world = self.world
        self._gone = world.spawn((2, 0, 2))
        self._gone.despawn()
        world.spawn((18, 0, 6), team="player", external=True)
        climber = world.spawn((4, 0, 10.8))
        climber.move_to((4, 3, 17))
        world.spawn((14, 0, 6), self.behaviour("Guard", 0), team="law", facing=(1, 0, 0))
        world.spawn((16, 0, 9), self.behaviour("Fickle", 0))
        world.add_clue((15, 0, 6), noticed_by="law")
        world.add_occluder(navai.Volume.box((20, 1, 9), (1, 2, 1)))
        world.add_hazard(navai.Volume.box((8, 0, 9), (2, 2, 2)), damage=5)
        world.add_station("gate", (9, 0, 2), duration=0.3)

    # What a `Late` can stand for.

    def resolve(self, value):
        if isinstance(value, Late):
            return getattr(self, value.method)(*self.resolve(value.arguments))
        if isinstance(value, dict):
            return {key: self.resolve(item) for key, item in value.items()}
        return type(value)(map(self.resolve, value)) if isinstance(value, list | tuple) else value

    def make(self, kind, arguments, options):
        return kind(*arguments, **options)

    def behaviour(self, name, number):
        return self._behaviours.setdefault((name, number), BEHAVIOURS[name]())

    def agent(self, number):
        everyone = self.world.agents
        return everyone[number % len(everyone)] if len(everyone) else self._gone

    def group(self, numbers):
        everyone = self.world.agents
        return everyone[np.array(numbers, int) % len(everyone)] if len(everyone) else everyone

    def everyone(self):
        return self.world.agents

    def partners(self, first):
        return self.group(range(first, first + self._count()))

    def for_each(self, values):
        return list(islice(cycle(values), self._count()))

    def _count(self):
        return len(self._subject) if isinstance(self._subject, navai.Agents) else 1

    def gone(self):
        return self._gone

    def stranger(self):
        return navai.World(self._twin.mesh).spawn((0, 0, 0), external=True)

    def route(self):
        return (*self.world.patrols, [(2, 0, 2), (20, 0, 2)])[0]

    def level(self):
        return self.world.mesh.level

    def piece(self, number):
        shed = {"Shed": box((0, 0, 0), (2, 2, 2)), "Hatch [door]": box((2, 0, 0), (3, 2, 0.2))}
        return level(**shed) if number else level(Deck=floor(-3, -3, 3, 3))

    def file(self, suffix):
        return Path(self._folder.name, "file" + suffix)

    def observer(self):
        return self._observer

    def host_sight(self):
        return _host_sight

    def snapshot(self, number, from_file):
        snapshot = self._snapshots[number % len(self._snapshots)]
        return self._through_a_file(snapshot) if from_file else snapshot

    def subject(self, kind, choice):
        """Something of a kind. A handle may be to a thing that has since been removed, or restored away."""
        world, mesh = self.world, self.world.mesh
        if kind in (navai.Agent, navai.Agents):
            return self.resolve(choice)
        placed = *mesh.obstacles, *mesh.area_volumes, *mesh.doors, *mesh.links, *mesh.geometry
        for handle in (*placed, *world.clues, *world.occluders, *world.hazards, *world.stations):
            self._handles.setdefault(type(handle), {})[handle] = None
        if kind is navai.GeometryChange:
            return mesh.prepare_geometry(add=[(self.piece(choice % 2), (choice % 20, 0, 3))], remove=mesh.geometry[:1])
        choices = {navai.World: [world], navai.NavMesh: [mesh], navai.tactics: [kind]} | self._handles
        return list(choices[kind])[-1 - choice % len(choices[kind])]

    # The promises.

    def call(self, kind, choice, name, arguments, *, changes):
        """Only a `NavaiError` escapes, and a question or a refused call changes nothing. Returns any refusal."""
        world, self._subject = self.world, self.subject(kind, choice)
        stepping, refusal, failure = name == "step", None, None
        if stepping:
            self._bring_the_twin_level()
        before, ids = world.state_hash(), set(world.agents.id.tolist())
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", navai.NavaiWarning)
                result = self._apply(name, self.resolve(arguments))
        except navai.BehaviourError as error:
            failure = error
            assert not name.startswith("spawn") or ids >= set(world.agents.id.tolist())
        except navai.NavaiError as error:
            changes, stepping, refusal = False, False, error
        else:
            self._keep(result)
        assert changes or world.state_hash() == before
        if stepping:
            self._step_the_twin(self.resolve(arguments), failure)
        return refusal

    def _step_the_twin(self, arguments, failure):
        try:
            self._twin.step(**arguments)
            alike = not failure  # An error from before the snapshot makes the world alone hold its events back.
        except navai.BehaviourError:
            alike = True
        assert self._twin.state_hash() == self.world.state_hash() or not alike
        if self._recorders[-1][1].steps == len(self._hashes):
            self._hashes.append(self._twin.state_hash())

    def _apply(self, name, arguments):
        if name.endswith("="):
            return setattr(self._subject, name[:-1], arguments["value"])
        if name == "__getitem__":
            return self._subject[arguments["index"]]
        return getattr(self._subject, name)(**arguments)

    def _keep(self, result):
        assert str(result)
        if isinstance(result, navai.Events | navai.Hits):
            assert len([repr(each) for each in result]) == len(result)
        if isinstance(result, navai.Events):
            assert [event.agent.id for event in result] == result.agents.id.tolist()
        if isinstance(result, navai.Snapshot):
            self._snapshots.append(result)
        if isinstance(result, navai.Recorder):
            self._recorders.append((self.file(".recording"), result))
            self._hashes = [self.world.state_hash()]

    def read_everything(self, kind, choice):
        before, subject = self.world.state_hash(), self.subject(kind, choice)
        for name in public_attributes(kind):
            with suppress(navai.StaleHandleError):
                assert repr(getattr(subject, name))
        assert self.world.state_hash() == before

    def _through_a_file(self, snapshot):
        snapshot.save(self.file(".snapshot"))
        return navai.Snapshot.load(self.file(".snapshot"))

    def _bring_the_twin_level(self):
        self._twin.restore(self._through_a_file(self.world.snapshot()))
        self._twin.line_of_sight = self.world.line_of_sight
        self._twin.remove_system(tally)
        for system in self.world.systems:
            self._twin.add_system(system)
        assert self._twin.state_hash() == self.world.state_hash()

    def check_the_mesh(self):
        """It saves, loads, and answers as it did."""
        mesh = self.world.mesh
        mesh.save(self.file(".saved"))
        loaded = navai.NavMesh.load(self.file(".saved"))
        assert np.array_equal(loaded.vertices[loaded.triangles], mesh.vertices[mesh.triangles])
        for name in ("area_costs", "obstacles", "area_volumes", "doors", "links", "geometry"):
            assert repr(getattr(loaded, name)) == repr(getattr(mesh, name))
        goals = [(x, y, z) for x in (2, 9, 14, 22) for y, z in ((0, 2), (0, 10), (3, 16))]
        assert loaded.distances((4, 0, 6), goals).tolist() == mesh.distances((4, 0, 6), goals).tolist()

    def check_the_recording(self):
        """It ends here. It replays with no divergence, and seeks both ways to the hashes that the world had."""
        path, recorder = self._recorders[-1]
        recorder.close()
        replay = navai.Replay(path, threads=1)
        assert replay.first_divergence() is None
        assert replay.steps == len(self._hashes) - 1
        for step in (replay.steps // 2, replay.steps, 0, replay.steps * 2 // 3):
            replay.seek(step)
            assert replay.world.state_hash() == self._hashes[step]

    def finish(self):
        for dt in (1 / 60, 0.5):
            self.call(navai.World, 0, "step", {"dt": dt}, changes=True)
        self._bring_the_twin_level()
        self.check_the_mesh()
        self.check_the_recording()

    def close(self):
        self._recorders[-1][1].close()
        self._folder.cleanup()
