"""However a run ends, the same command goes on from its last finished job."""

import gzip
import os
import signal
import subprocess
import sys
import time
from contextlib import closing

import pytest

from bot.tools.proofs.checkpoint import Checkpoint
from bot.tools.proofs.costs import FIRST_SCALE
from bot.tools.proofs.search import Crew, Search
from bot.tools.proofs.session import load, prove
from bot.tools.proofs.verify import check_leaves
from tests.match.support import ROOT
from tests.tools.jobs.cluster import local_cluster
from tests.tools.proofs.support import ALONE, WON, WON_ARGUMENTS, fourcast, stop_after


def test_no_finished_job_is_done_again_after_a_move_to_another_folder(tmp_path, monkeypatch):
    jobs, take = [], Search.take

    def note(search, job, report):
        jobs.append((job.moves, job.target))
        take(search, job, report)

    monkeypatch.setattr(Search, "take", note)
    stop_after(25, WON, tmp_path / "p")
    saved = stop_after(25, WON, tmp_path / "p")
    (tmp_path / "there").mkdir()
    saved.rename(tmp_path / "there" / saved.name)
    assert prove(WON, tmp_path / "there" / "p", ALONE, 4000).outcomes() == (1, 1)
    assert len(set(jobs)) == len(jobs) > 50
    assert os.listdir(tmp_path / "there") == ["p"]


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_run_that_is_ended_resumes(tmp_path, capsys, ending):
    arguments = ["", "--table-mb", "16", "--leaf-nodes", "100000", "-o", tmp_path / "p"]
    saved = tmp_path / "p.checkpoint"
    command = [sys.executable, "-m", "bot", "prove", *arguments]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True) as run:
        while not (saved.exists() and saved.stat().st_size > 5000):
            assert run.poll() is None
            time.sleep(0.005)
        run.send_signal(ending)
        assert "Traceback" not in run.communicate()[1]
    assert run.returncode == (130 if ending == signal.SIGINT else -ending)
    before = load(saved)
    assert before.facts.counts()[1] > 0
    if ending == signal.SIGKILL:
        status, out, err = fourcast(capsys, *arguments)
        assert (status, out) == (0, " 1\n")
        assert " open " in err.splitlines()[1]  # it starts by showing the work that was saved


def test_an_append_that_was_cut_short_costs_one_job(tmp_path):
    saved = stop_after(40, WON, tmp_path / "p")
    data, nodes = saved.read_bytes(), load(saved).work[WON.moves, 1].nodes
    saved.write_bytes(data[:-30])
    assert nodes - 5000 < load(saved).work[WON.moves, 1].nodes < nodes
    assert prove(WON, tmp_path / "p", ALONE, 4000).outcomes() == (1, 1)


def test_a_damaged_checkpoint_is_kept_unless_forced(tmp_path, capsys):
    saved = stop_after(40, WON, tmp_path / "p")
    saved.write_bytes(damaged := saved.read_bytes() + gzip.compress(b"44444222 >=1 9\n"))
    status, _, err = fourcast(capsys, *WON_ARGUMENTS, "-o", tmp_path / "p")
    assert (status, saved.read_bytes()) == (1, damaged)
    assert "position 44444222" in err
    assert "--force" in err
    assert fourcast(capsys, *WON_ARGUMENTS, "-o", tmp_path / "p", "--force")[0] == 0


def test_two_runs_do_not_share_a_checkpoint(tmp_path, capsys):
    with closing(Checkpoint(stop_after(5, WON, tmp_path / "p"))):
        status, _, err = fourcast(capsys, *WON_ARGUMENTS, "-o", tmp_path / "p")
    assert status == 1
    assert "another run" in err


def test_the_status_of_a_checkpoint(tmp_path, capsys):
    status, out, _ = fourcast(capsys, "--status", stop_after(40, WON, tmp_path / "p"))
    assert status == 0
    assert out.splitlines()[1].split()[:2] == ["44444222", "open"]
    assert "of core time" in out


def test_a_cluster_that_loses_a_worker(tmp_path):
    with local_cluster(2) as cluster:
        victims = [None] * 10 + [cluster.workers[0].pid]

        def watch(_):
            if victims and (pid := victims.pop(0)):
                os.kill(pid, signal.SIGKILL)

        crew = Crew(1, cluster.scheduler_address, 4)
        prove(WON, tmp_path / "p", crew, 4000, watch)
        proof = load(tmp_path / "p")
        assert (victims, proof.outcomes()) == ([], (1, 1))
        assert check_leaves(proof, crew, samples=5) == 5


def test_the_status_of_a_finished_proof_is_its_result(tmp_path, capsys):
    proven = fourcast(capsys, "44444222", "-o", tmp_path / "p")
    assert fourcast(capsys, "--status", tmp_path / "p")[:2] == proven[:2]


def test_the_estimate_of_a_checkpoint_rests_on_what_its_run_learnt_of_the_costs(tmp_path):
    saved = stop_after(60, WON, tmp_path / "p")
    learnt, forgetful = load(saved), load(saved)
    (work,) = (each for each in learnt.work.values() if each.nodes)
    forgetful.add(work._replace(scale=FIRST_SCALE))
    left = [Search(proof, 4000).standings()[0].nodes_left for proof in (learnt, forgetful)]
    assert work.scale > FIRST_SCALE and left[0] > left[1]
