"""A match that is short of memory, or whose log nobody reads."""

import os
import re
import resource
import sys
from functools import partial

import pytest

from bot import Board
from bot.match.backlog import Backlog
from tests.match.support import ask, run_bot, settings, start_bot, turn

SMALL = Board([0, 1, 0, 1, 0, 1], 4, 4)


def run_in_64_mb(*arguments, stdin):
    if sys.platform != "linux" or "LD_PRELOAD" in os.environ:
        pytest.skip("only Linux enforces the limit, and a sanitiser reserves terabytes")
    limit = partial(resource.setrlimit, resource.RLIMIT_AS, (64 << 20, 64 << 20))
    return run_bot("--verbose", *arguments, stdin=stdin, preexec_fn=limit)


@pytest.mark.parametrize("threads", ["1", "2"])
def test_in_a_small_address_space_it_takes_a_smaller_table_and_plays_on(threads):
    boards = [Board(), Board.from_string("44444365666653"), Board.from_string("444443656666532")]
    ran = run_in_64_mb(
        *("--threads", threads, "--agent", "perfect:trap_nodes=20000"),
        stdin=settings(bank=600_000) + "".join(turn(board, 600_000) for board in boards),
    )
    warning, *moves = ran.stderr.splitlines()
    assert warning == "fourcast: no room for a table of 64 MB; playing on with less"
    assert re.findall(r"; (\w+); score", "".join(moves)) == ["book", "proof", "proof"]
    assert ran.stdout.splitlines()[:2] == ["place_disc 3", "place_disc 4"]


def test_mcts_takes_a_smaller_tree():
    ran = run_in_64_mb("--agent", "mcts:playouts=50", stdin=settings() + turn(Board()) * 2)
    warning, *moves = ran.stderr.splitlines()
    assert warning == "fourcast: no room for a tree of 64 MB; playing on with less"
    assert ["; estimate; " in move for move in moves] == [True, True]


def test_replies_go_on_when_nobody_reads_stderr():
    with start_bot("--verbose", "--agent", "easy") as process:
        replies = [ask(process, settings(4, 4) + turn(SMALL)) for _ in range(1500)]
        assert replies == ["place_disc 0\n"] * 1500
        # Over 100 KB, which no pipe held. A reader who turns up late still gets it all.
        assert process.communicate(timeout=60)[1].count("fourcast: move 7") == 1500


def test_a_backlog_is_bounded_and_keeps_whole_lines_in_order():
    reading, writing = os.pipe()
    os.set_blocking(reading, False)
    backlog, received = Backlog(writing), b""
    for number in range(20_000):
        backlog.write(f"{number:099}\n")
    with open(reading, "rb") as source, open(writing, "wb"):
        while piece := source.read():
            received += piece
            backlog.drain(0)
    numbers = list(map(int, received.splitlines()))
    assert numbers == list(range(len(numbers))) and 10_000 < len(numbers) < 20_000
