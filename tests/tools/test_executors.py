import asyncio
import os
import signal
import socket

import pytest
from distributed import LocalCluster

import alphasieve
from alphasieve.tools import executors
from tests.studies import reverting, stored, substance


async def test_two_workers_give_the_local_experiments_though_one_is_killed(tmp_path, monkeypatch):
    options = {"brief": "mean reversion", "data": reverting(), "cycles": 13}
    local = await alphasieve.run_campaign(**options)
    monkeypatch.setenv("ALPHASIEVE_HOME", str(tmp_path / "remote"))
    async with LocalCluster(
        n_workers=2, threads_per_worker=1, processes=True, host="127.0.0.1",
        dashboard_address="127.0.0.1:0", asynchronous=True, local_directory=str(tmp_path),
    ) as workers:  # fmt: skip
        running = asyncio.create_task(
            alphasieve.run_campaign(**options, scheduler=workers.scheduler_address)
        )
        busy = []
        while not running.done() and not (busy and len(stored("experiments")) >= 4):
            await asyncio.sleep(0.002)
            busy = [worker for worker in workers.scheduler.workers.values() if worker.processing]
        os.kill(workers.workers[busy[0].name].pid, signal.SIGKILL)
        remote = await running
        assert not workers.scheduler.extensions["publish"].datasets
    assert remote.error is None
    assert list(map(substance, remote.experiments)) == list(map(substance, local.experiments))
    assert (remote.verdict, remote.holdout.metrics) == (local.verdict, local.holdout.metrics)


@pytest.mark.filterwarnings("ignore")
def test_a_scheduler_that_is_not_there_is_named(cli, monkeypatch):
    monkeypatch.setattr(executors, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        outcome = cli("campaign", "--scheduler", f"tcp://127.0.0.1:{closed.getsockname()[1]}")
    assert outcome.code == 1
    assert "No Dask scheduler answers at tcp://127.0.0.1" in outcome.err
