import random

import pytest

from bot import Board
from openings import default_estimates
from tests.match.support import codingame_turn, play, random_game

EMPTY = Board((), 9, 7)


@pytest.fixture(autouse=True)
def first_discs(monkeypatch):
    monkeypatch.setattr(default_estimates(9, 7), "first_discs", {1: -20, 2: 8, 4: 60})


def test_the_opening_comes_from_the_book():
    assert play("0 1\n" + codingame_turn(EMPTY, 0, 0, -1))[:2] == (["2"], [])


@pytest.mark.parametrize(("column", "reply"), [(4, "STEAL"), (1, "0")])
def test_the_first_disc_is_stolen_only_if_that_pays(column, reply):
    assert play("1 0\n" + codingame_turn(EMPTY.play(column), 1, 1, column)).replies == [reply]


def test_a_stolen_disc_cannot_be_stolen_back():
    played = play(
        "0 1\n" + codingame_turn(EMPTY, 0, 0, -1) + codingame_turn(EMPTY.play(4), 0, 2, -2)
    )
    assert played.replies == ["2", "0"]
    assert played.agent.calls[0].history == (4,)


@pytest.mark.parametrize("stolen", [False, True])
@pytest.mark.parametrize("my_id", [0, 1])
@pytest.mark.parametrize("greeted", [False, True])
def test_a_whole_game_is_followed_from_either_seat(my_id, stolen, greeted):
    moves = random_game(random.Random(my_id), 9, 7)
    counts = [n for n in range(2, len(moves)) if (n + stolen) % 2 == my_id]
    boards = [Board(moves[:n], 9, 7) for n in counts]
    text = f"{my_id} {1 - my_id}\n" if greeted else ""
    for board in boards:
        text += codingame_turn(board, my_id, board.discs + stolen, moves[board.discs - 1])
    played = play(text, protocol=None if greeted else "codingame")
    assert played.boards == boards
    assert played.replies == [str(board.legal_moves[0]) for board in boards]
    assert played.messages == []
    first, *later = (call.limit.seconds for call in played.agent.calls)
    assert 0.1 < first < 0.9
    assert max(later) < 0.085


def test_the_protocol_option_overrides_the_first_line():
    assert play("0 1\naction move 100\n", protocol="riddles").replies == ["place_disc 0"]


@pytest.mark.parametrize("damage", ["?", "0.1x.....", "0.1"])
@pytest.mark.parametrize("line", range(19))
def test_a_damaged_line_costs_no_reply_and_does_not_spoil_the_next_turn(line, damage):
    before, after = Board([4, 4], 9, 7), Board([4, 4, 3, 5], 9, 7)
    lines = codingame_turn(before, 0, 2, 4).splitlines()
    lines[line] = damage
    played = play("0 1\n" + "\n".join(lines) + "\n" + codingame_turn(after, 0, 4, 5))
    assert len(played.replies) == 2
    assert played.boards[-1] == after
    assert played.messages


def test_a_turn_that_breaks_off_does_not_spoil_the_next():
    board = Board([4, 4], 9, 7)
    whole = codingame_turn(board, 0, 2, 4)
    played = play("0 1\n" + "\n".join(whole.splitlines()[:12]) + "\n" + whole)
    assert played.boards == [board]
    assert played.messages == ["fourcast: line 15: the turn before this row is incomplete"]
