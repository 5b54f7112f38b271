"""The reference files of positions as typed."""

import pytest

from bot import Board
from bot.tools.notation import read_position
from bot.tools.records import load_record, read_games
from tests.reference import DATA

FOLDER = DATA / "as-typed"
pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="../shared/data is not there")

POSITIONS = {
    "32461175": ["csv-score", "grid-xo", "grid-number", "kaggle-board", "uci"],
    "121541": ["solver-columns"],
    "435526": ["url", "bracket-list", "letters", "fence"],
    "443553": ["zero-based"],
}


@pytest.mark.parametrize(("moves", "name"), [(m, n) for m in POSITIONS for n in POSITIONS[m]])
def test_a_position(moves, name):
    path, zero_based = FOLDER / f"{name}.txt", name == "zero-based"
    board = Board.from_string(moves)
    assert read_position(path.read_text(), zero_based=zero_based).board == board
    assert load_record(str(path), zero_based=zero_based).board == board


def test_numbered_lines_are_refused():
    with pytest.raises(ValueError, match="line 1: .* line number"):
        list(read_games(str(FOLDER / "numbered-line.txt")))


@pytest.mark.parametrize(
    ("name", "moves", "winner", "remark"),
    [
        ("kaggle-steps.json", "5454545", 1, None),
        ("game-arena.json", "5454545", 1, None),
        ("codingame-stdin.txt", "545463", None, None),
        ("viewer-forfeit.json", "444444", 2, 'the referee said "Column is full. (last try)"'),
        ("riddles-timeout.json", "42656", 1, "the bot ran out of time"),
    ],
)
def test_a_game(name, moves, winner, remark):
    record = load_record(str(FOLDER / name))
    assert record.moves == [int(digit) - 1 for digit in moves]
    assert (record.winner, record.remark, record.problem) == (winner, remark, None)
