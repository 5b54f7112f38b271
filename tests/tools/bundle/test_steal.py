"""The steal in the CodinGame file."""

import subprocess
import sys

import pytest

from bot.agents import create_agent
from bot.board import Board
from bot.tools.arena.dialects import DIALECTS
from bot.tools.arena.rules import STEAL, Position
from tests.tools.bundle.uploads import upload


@pytest.fixture(scope="module")
def reply_to(tmp_path_factory):
    path = tmp_path_factory.mktemp("codingame") / "main.py"
    path.write_bytes(upload("bot.py").data)

    def reply(*actions):
        position = Position(9, 7, actions)
        request = DIALECTS["codingame"].request(position, 1000, False, len(actions) == 1)
        lines = [f"{position.seat} {1 - position.seat}", *request, ""]
        command = [sys.executable, "-I", "-S", path]
        done = subprocess.run(command, input="\n".join(lines), capture_output=True, text=True)
        assert len(done.stderr.splitlines()) == 1, done.stderr
        return done.stdout.strip()

    return reply


def test_the_single_file_opens_and_steals_as_the_book_says(reply_to):
    agent, empty = create_agent("easy"), Board((), 9, 7)
    assert reply_to() == str(agent.opening_action(empty, False))
    steals = {agent.opening_action(empty.play(c), True) == STEAL: c for c in range(9)}
    assert reply_to(steals[True]) == "STEAL"
    assert reply_to(steals[False]).isdecimal()


def test_the_single_file_knows_its_colour_after_a_steal(reply_to):
    # Each side has three in a column, and the one that was robbed has column 8 and the move.
    assert reply_to(0, STEAL, 8, 0, 8, 0, 8, 4) == "8"
