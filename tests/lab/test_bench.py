from contextlib import nullcontext

import pytest

from buckler.lab.bench import open_bench
from buckler.lab.sweep import Lab, Sweep

STUDY = ["sweep", "party-3", "vs", "ogre", "--vary", "second=goblin,troll,3 ogre", "-n", 200, "--json"]


def test_a_dask_cluster_and_any_number_of_threads_agree(cli):
    distributed = pytest.importorskip("distributed")
    here = cli(*STUDY, "--threads", 1)[:2]
    assert here[0] == 0 and cli(*STUDY, "--threads", 3)[:2] == here
    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster:
        assert cli(*STUDY, "--scheduler", cluster.scheduler_address)[:2] == here
        assert cluster.scheduler.n_tasks >= 12


def test_ctrl_c_stops_a_long_job_and_leaves_the_bench_usable():
    def interrupt(done):
        raise KeyboardInterrupt

    with open_bench(2, progress=lambda label, total: nullcontext(interrupt)) as bench:
        lab = Lab(bench)
        with pytest.raises(KeyboardInterrupt):
            lab.sweep(Sweep(["party-5"], ["4 troll"], fights=10**9))  # hours of work, were it not stopped
        assert lab.sweep(Sweep(["party-5"], ["goblin"], fights=10), label="").rows[0].figures["win"] == 1


def test_a_malformed_scheduler_address_is_explained(cli):
    pytest.importorskip("distributed")
    code, _, err = cli(*STUDY, "--scheduler", "nonsense://")
    assert code == 2 and "dask scheduler" in err
