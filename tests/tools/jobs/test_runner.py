import itertools
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from bot.errors import MalformedError, ResourceError, UnsupportedError
from bot.tools.jobs import cluster, progress, run_jobs
from tests.tools.jobs.sample_jobs import die, linger, square

ROOT = Path(__file__).parents[3]
POOLS = [(1, False), (2, False), (2, True)]
PARENT = """
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job ignores it
from bot.tools.jobs import run_jobs
from tests.tools.jobs import sample_jobs
try:
    list(run_jobs(getattr(sample_jobs, sys.argv[1]), sys.argv[2:], 2))
except KeyboardInterrupt:
    sys.exit(130)
"""


def wait_for(*paths):
    deadline = time.monotonic() + 60
    while not all(path.exists() for path in paths):
        assert time.monotonic() < deadline
        time.sleep(0.02)


def start_parent(job, markers):
    """Its stderr reaches its end only when every worker, which shares it, has gone."""
    command = [sys.executable, "-c", PARENT, job, *map(str, markers)]
    parent = subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, start_new_session=True)
    wait_for(*markers)
    return parent


@pytest.mark.parametrize(("workers", "threads"), POOLS)
def test_every_item_comes_back_once_with_its_result(workers, threads):
    items = [*range(20), 3]
    results = run_jobs(square, items, workers, threads=threads)
    assert sorted(results) == sorted((item, item * item) for item in items)


@pytest.mark.parametrize(("workers", "threads"), POOLS)
def test_a_jobs_exception_reaches_the_caller(workers, threads):
    with pytest.raises(ValueError, match="negative: -1"):
        list(run_jobs(square, [1, -1, 2], workers, threads=threads))


def test_items_are_read_only_as_workers_come_free():
    endless = itertools.count()
    with closing(run_jobs(square, endless, 2, threads=True)) as results:
        next(results)
    assert next(endless) == 4


def test_a_dead_worker_is_a_clear_error():
    with pytest.raises(ResourceError, match="worker process died"):
        list(run_jobs(die, [1], 2))


def test_closing_unwinds_running_jobs(tmp_path):
    marker = tmp_path / "job"
    with closing(run_jobs(linger, [None, marker], 2)) as results:
        assert next(results) == (None, None)
        wait_for(marker)
    assert (tmp_path / "job.unwound").exists()
    with pytest.raises(ProcessLookupError):
        os.kill(int(marker.read_text()), 0)


@pytest.mark.parametrize(("job", "unwinds"), [("linger", True), ("linger_deaf", False)])
def test_workers_die_with_a_killed_parent(tmp_path, job, unwinds):
    parent = start_parent(job, [tmp_path / "a", tmp_path / "b"])
    parent.kill()
    parent.communicate(timeout=60)
    assert len(list(tmp_path.glob("*.unwound"))) == (2 if unwinds else 0)


def test_ctrl_c_ends_parent_and_workers_quietly(tmp_path):
    parent = start_parent("linger", [tmp_path / "a", tmp_path / "b"])
    os.killpg(parent.pid, signal.SIGINT)
    assert parent.communicate(timeout=60)[1] == b""
    assert parent.returncode == 130


@pytest.mark.parametrize("workers", [0, 100_000])
def test_an_absurd_number_of_workers_is_refused(workers):
    with pytest.raises(UnsupportedError, match="workers must be"):
        list(run_jobs(square, [1], workers))


def test_missing_dask_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ResourceError, match=r"\[dask\]"):
        list(run_jobs(square, [1], 1, "unused"))


def test_an_empty_address_is_refused(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(MalformedError, match="address is empty"):
        list(run_jobs(square, [1], 1, " "))


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    pytest.importorskip("distributed", reason="the [dask] extra is not installed")
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(ResourceError, match=f"cannot reach a Dask scheduler at '{address}'"):
            list(run_jobs(square, [1], 1, address))


def test_the_bar_counts_from_work_already_done(capsys):
    with progress(10, "solving", "positions", done=4) as bar:
        bar.update(6)
    shown = capsys.readouterr()
    assert shown.out == ""
    assert "4/10" in shown.err
    assert "10/10" in shown.err
