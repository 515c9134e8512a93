import json
import socket
from pathlib import Path

import pytest

import navai
from navai.cli import main
from navai.sweeps import Sweep, sweep
from tests.workers import troubles
from tests.workers.conftest import RANGE, hamlet, saved
from tests.workers.test_sweeps import GRID, swept

distributed = pytest.importorskip("distributed")


@pytest.mark.slow
def test_a_cluster_gives_the_same_results_with_no_files_and_a_killed_worker(watched, tmp_path, monkeypatch, capsys):
    """It is one test, since a cluster takes seconds to start."""
    scenario, options = troubles.with_saboteur(watched, tmp_path), {"seeds": 2, "seconds": 1.5}
    expected = swept(watched, **options)[0].rows
    with (
        distributed.LocalCluster(
            n_workers=1,
            threads_per_worker=2,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            worker_dashboard_address="127.0.0.1:0",
            local_directory=tmp_path / "dask",
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        monkeypatch.chdir(tmp_path)
        address, executor = cluster.scheduler_address, client.get_executor()

        there = navai.bake(hamlet(), cell_size=0.4, executor=executor, mode="tiled")
        here = navai.bake(hamlet(), cell_size=0.4, mode="tiled")
        assert saved(there, Path("there.nav")) == saved(here, Path("here.nav"))
        Path("a.obj").write_text("v 0 0 0\nv 0 0 30\nv 30 0 0\nf 1 2 3")
        with distributed.get_task_stream(client) as stream:
            assert main(["bake", "a.obj", "--scheduler", address, "--json"]) == 0
        assert json.loads(capsys.readouterr().out)["area"] == navai.bake("a.obj").area
        assert len(stream.data) > 1

        watched.save("post.toml")
        line = f"sweep post.toml --vary {RANGE}=3,12 --seeds 2 --seconds 1.5 --picture-size 100 --scheduler {address}"
        assert main(line.split()) == 0
        assert Sweep.load("post-sweep").rows == expected

        (tmp_path / "one.fuse").touch()
        results = sweep(
            scenario, GRID, **options, executor=executor, progress=lambda *_: watched.level.unlink(missing_ok=True)
        )
        assert not (tmp_path / "one.fuse").exists()
        assert results.rows == expected
        with pytest.raises(navai.ArgumentError, match="get_executor"):
            sweep(scenario, executor=client)


@pytest.mark.slow
def test_a_scheduler_that_is_not_there_is_one_clear_error(watched, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    watched.save("post.toml")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # It is ours, and does not listen.
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert main(["sweep", "post.toml", "--scheduler", address]) == 1
    (message,) = capsys.readouterr().err.splitlines()
    assert message.startswith(f"navai: error: cannot reach a Dask scheduler at {address}")
    assert not Path("post-sweep").exists()
    assert main(["sweep", "post.toml", "--scheduler", "127.0.0.1:port"]) == 2
