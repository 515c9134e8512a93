import pickle
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pytest

import navai
from navai.scenario import Stage
from tests import scenes
from tests.workers.conftest import HAMLET_OPTIONS, hamlet, saved

COURTYARD = Path(__file__).parents[2] / "examples/levels/courtyard.glb"


class Post(ThreadPoolExecutor):
    """Sends each job through pickle, and notes its size."""

    def __init__(self):
        super().__init__(1)
        self.sizes, self.futures = [], []

    def submit(self, work, job):
        self.sizes.append(len(content := pickle.dumps(job)))
        self.futures.append(super().submit(work, pickle.loads(content)))
        return self.futures[-1]


@pytest.mark.slow
def test_processes_bake_the_same_file_to_the_bit(tmp_path):
    level, calls = hamlet(), []
    here = navai.bake(level, **HAMLET_OPTIONS)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        there = navai.bake(level, **HAMLET_OPTIONS, executor=pool, progress=lambda *counts: calls.append(counts))
    assert saved(there, tmp_path / "there.nav") == saved(here, tmp_path / "here.nav")
    assert there.nearest((5016, 20, -2970)).distance > 3  # Inside the barn, whose walls that tile's worker never saw.
    assert (len(there.doors), {"mud", "water"} <= set(there.polygons().areas)) == (1, True)
    assert calls == sorted(calls)
    assert calls[0][0] < calls[-1][0] == calls[-1][1] > 100


@pytest.mark.slow
@pytest.mark.parametrize("name", ["nav_test.obj", "dungeon.obj"])
def test_real_levels_bake_the_same_in_parts(corpus, tmp_path, name):
    level = navai.load_level(next(corpus.rglob(name)))
    with Post() as post:
        there = navai.bake(level, cell_size=0.2, executor=post)
    assert saved(there, tmp_path / "there.nav") == saved(navai.bake(level, cell_size=0.2), tmp_path / "here.nav")


def test_a_worker_is_sent_only_its_own_geometry():
    tiles = [scenes.floor(x, z, x + 0.5, z + 0.5) for x in np.arange(0, 32, 0.5) for z in np.arange(0, 32, 0.5)]
    level = scenes.level(np.concatenate(tiles))
    with Post() as post:
        mesh = navai.bake(level, cell_size=0.4, tile_size=6.4, executor=post)
    assert mesh.area == pytest.approx(31 * 31, rel=0.05)
    assert max(post.sizes) < (level.vertices.nbytes + level.triangles.nbytes) / 8


def test_ctrl_c_cancels_what_has_not_begun_and_leaves_the_executor_usable():
    def interrupt(done, total):
        raise KeyboardInterrupt

    gate = threading.Event()
    with Post() as post:
        ThreadPoolExecutor.submit(post, gate.wait, 30)
        with pytest.raises(KeyboardInterrupt):
            navai.bake(hamlet(), **HAMLET_OPTIONS, executor=post, progress=interrupt)
        gate.set()
        assert len(post.futures) > 10
        assert all(future.cancelled() for future in post.futures)
        assert navai.bake(scenes.level(scenes.floor(0, 0, 4, 4)), executor=post).area > 8


def test_an_executor_that_cannot_be_used_is_refused_in_words():
    level, closed = scenes.level(scenes.floor(0, 0, 4, 4)), ThreadPoolExecutor(1)
    closed.shutdown()
    with pytest.raises(navai.ArgumentError, match=r"executor must be a concurrent\.futures\.Executor, not int"):
        navai.bake(level, executor=4)
    with pytest.raises(navai.WorkerError, match="after shutdown"):
        navai.bake(level, executor=closed)


def test_a_navmesh_remembers_its_links_and_seeds_so_that_a_rebake_is_the_same(tmp_path):
    level = scenes.level(scenes.floor(0, 0, 8, 8, 1.5), scenes.floor(8, 0, 16, 8), scenes.floor(30, 0, 38, 8))
    first = saved(navai.bake(level, max_drop=2, max_jump=1, reachable_from=(4, 1.5, 4)), tmp_path / "first.nav")
    mesh = navai.NavMesh.load(tmp_path / "first.nav")
    assert (mesh.settings.max_drop, mesh.settings.max_jump, mesh.settings.reachable_from) == (2, 1, ((4, 1.5, 4),))
    again = navai.bake(mesh.level, **dict(Stage(navai.World(mesh)).bake_options))
    assert again.links
    assert saved(again, tmp_path / "again.nav") == first


def test_a_pickled_navmesh_keeps_its_edits_and_looks_and_then_goes_its_own_way():
    mesh = navai.bake(COURTYARD, cell_size=0.2)
    bare = mesh.area
    mesh.add_box_obstacle((0, 1, 10), (2, 2, 2))
    mesh.door("Store door").is_open = True
    copy = pickle.loads(pickle.dumps(mesh))
    assert (copy.area, copy.door("Store door").is_open) == (mesh.area, True)
    next(each for each in copy.obstacles if not each.baked).remove()
    assert copy.area == bare > mesh.area
    assert any(each.material.colour_texture for each in copy.level.appearance().primitives)


def test_a_pickled_level_is_still_read_only():
    level = hamlet()
    assert not level.spawn_points
    copy = pickle.loads(pickle.dumps(level))
    assert not any(array.flags.writeable for array in (copy.vertices, copy.triangles, copy.nodes[0].matrix))
    assert copy.raycast((5016, 30, -2970), (0, -1, 0)).node == "Barn"
