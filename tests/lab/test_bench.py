import subprocess
import sys
from contextlib import nullcontext
from dataclasses import replace

import pytest

from buckler.errors import BucklerError
from buckler.lab.bench import open_bench
from buckler.lab.jobs import Bout
from buckler.lab.sweep import Lab, Sweep

STUDY = ["sweep", "party-3", "vs", "ogre", "--vary", "second=goblin,troll,3 ogre", "-n", 200, "--json"]
ATTACKS = Sweep(["all"], ["fighter-3"], rules=["percentile+escalation"], measure="attack")


@pytest.fixture(scope="module")
def on_one_thread():
    with open_bench(1) as bench:
        return Lab(bench).sweep(ATTACKS).as_json()["rows"]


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


def test_other_processes_solve_what_was_begun_to_the_same_figures(on_one_thread, monkeypatch):
    monkeypatch.setattr(Bout, "_attack", None)  # so that none can be solved here
    with open_bench(3) as bench:
        (lab := Lab(bench)).begin(ATTACKS)
        assert lab.sweep(ATTACKS).as_json()["rows"] == on_one_thread
        children = [each._child for each in bench._processes]
    assert len(children) == 2 and all(each.poll() is not None for each in children)


def test_the_work_of_a_process_that_dies_is_done_here(on_one_thread):
    with open_bench(2) as bench:
        (lab := Lab(bench)).begin(ATTACKS)
        bench._processes[0]._child.kill()
        assert lab.sweep(ATTACKS).as_json()["rows"] == on_one_thread


def test_an_error_in_another_process_is_explained():
    sweep = replace(ATTACKS, first=["ogre"], vary=["first.percentile.parry=shield"])
    with open_bench(2) as bench, pytest.raises(BucklerError, match="needs a shield"):
        (lab := Lab(bench)).begin(sweep)
        lab.sweep(sweep)


def test_ctrl_c_ends_the_other_processes_and_leaves_the_bench_usable(on_one_thread):
    def interrupt(done):
        raise KeyboardInterrupt

    with open_bench(2, progress=lambda label, total: nullcontext(interrupt)) as bench:
        (lab := Lab(bench)).begin(ATTACKS)
        child = bench._processes[0]._child
        with pytest.raises(KeyboardInterrupt):
            lab.sweep(ATTACKS)
        assert child.poll() is not None
        assert lab.sweep(ATTACKS, label="").as_json()["rows"] == on_one_thread


def test_an_app_does_not_start_itself_again(on_one_thread, monkeypatch):
    monkeypatch.setattr(sys, "executable", "Buckler.exe")
    monkeypatch.setattr(subprocess, "Popen", None)
    with open_bench(2) as bench:
        (lab := Lab(bench)).begin(ATTACKS)
        assert lab.sweep(ATTACKS).as_json()["rows"] == on_one_thread


def test_a_script_with_no_main_guard_runs_once(tmp_path):
    (script := tmp_path / "study.py").write_text(
        "import buckler\n"
        "print('started')\n"
        "vary = ['first.damage=1..20', 'second.hp=1..10']\n"
        "print(len(buckler.sweep('orc', 'ogre', rules='percentile', vary=vary, show='hit', threads=2).rows))\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert (done.stdout.split(), done.stderr) == (["started", "400"], "")


def test_the_chance_to_hit_alone_is_that_of_the_whole_attack(on_one_thread):
    with open_bench(1) as bench:
        rows = Lab(bench).sweep(replace(ATTACKS, only_hit=True)).rows
    assert [row.figures for row in rows] == [{"hit": row["hit"]} for row in on_one_thread]
