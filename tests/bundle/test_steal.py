"""The steal table, and the CodinGame file's use of it."""

import subprocess
import sys

import pytest

from bot.agents import steal_table
from bot.agents.steal import first_move, should_steal
from bot.agents.steal_table import FIRST_DISC_PERCENT
from bot.arena.dialects import DIALECTS
from bot.arena.rules import STEAL, Position
from bot.board import Board
from bot.bundle import TARGETS
from bot.tuning.steal import table_module


def test_our_first_disc_is_the_best_that_is_not_worth_stealing():
    percents = FIRST_DISC_PERCENT[9, 7]
    kept = [column for column in range(9) if not should_steal(Board([column], 9, 7))]
    assert first_move(9, 7) in kept
    assert percents[first_move(9, 7)] == max(percents[column] for column in kept) <= 50
    assert 4 not in kept


def test_other_boards_and_later_positions_have_no_advice():
    assert first_move(7, 6) is None
    assert not should_steal(Board([3]))
    assert not should_steal(Board([4, 4], 9, 7))


def test_the_table_is_made_the_same_way_each_time():
    text = table_module(games=2, nodes=300)
    assert text == table_module(games=2, nodes=300)
    made = {}
    exec(text, made)
    percents = made["FIRST_DISC_PERCENT"][9, 7]
    assert len(percents) == 9
    assert percents == percents[::-1]
    assert made["__doc__"].splitlines()[0] == steal_table.__doc__.splitlines()[0]


@pytest.fixture(scope="module")
def reply_to(tmp_path_factory):
    path = tmp_path_factory.mktemp("codingame") / "main.py"
    path.write_bytes(TARGETS["codingame"].build())

    def reply(*actions):
        position = Position(9, 7, actions)
        request = DIALECTS["codingame"].request(position, 1000, False, len(actions) == 1)
        lines = [f"{position.seat} {1 - position.seat}", *request, ""]
        command = [sys.executable, "-I", "-S", path]
        done = subprocess.run(command, input="\n".join(lines), capture_output=True, text=True)
        assert len(done.stderr.splitlines()) == 1, done.stderr
        return done.stdout.strip()

    return reply


def test_the_single_file_follows_the_table(reply_to):
    assert reply_to() == str(first_move(9, 7))
    assert reply_to(4) == "STEAL"
    assert reply_to(first_move(9, 7)).isdecimal()


def test_the_single_file_knows_its_colour_after_a_steal(reply_to):
    # Each side has three in a column, and the one that was robbed has column 8 and the move.
    assert reply_to(0, STEAL, 8, 0, 8, 0, 8, 4) == "8"
