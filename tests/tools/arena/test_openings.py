"""Level openings, the gate, and whole games for bots that cannot see an opening."""

import json
import random
from functools import partial
from itertools import islice
from pathlib import Path

import pytest

from bot import Board, Engine, Limit
from bot.agents import create_agent
from bot.rules import Rules
from bot.tools.arena import level
from bot.tools.arena.gamefile import read_arena
from bot.tools.arena.gate import passes_gate
from bot.tools.arena.grid_check import POSITIONS
from bot.tools.arena.level import level_openings
from bot.tools.arena.rating import Sprt
from bot.tools.positions import quiet_moves
from tests.tools.arena.helpers import arena, looking_command, write

pytestmark = pytest.mark.usefixtures("here")
FOLLOWER = f"follower=codingame:{looking_command('last-action')}"
READER = f"reader=codingame:{looking_command('grid')}"
SLOW = ("--clock", "100/100", "-o", "f")


def first(count, *arguments):
    return list(islice(level_openings(*arguments), count))


@pytest.mark.parametrize("rules", [Rules(7, 6), Rules(5, 4)])
def test_where_the_solver_reaches_level_openings_are_drawn(rules):
    openings = first(20, rules, 1)
    assert openings[:5] == first(5, rules, 1) != first(5, rules, 2)
    boards, engine = [Board(opening, *rules) for opening in openings], Engine(4)
    assert len({frozenset((board, board.mirror())) for board in boards}) == 20
    assert {engine.solve(board).score for board in boards} == {0}


def test_on_9x7_a_deeper_search_finds_them_nearer_even_than_random_ones():
    engine, rules, chance = Engine(32), Rules(9, 7), random.Random(0)
    if not engine.is_compiled(Board((), *rules)):
        pytest.skip("needs the network")

    def off_even(openings):
        results = (engine.choose(Board(each, *rules), Limit(nodes=400_000)) for each in openings)
        return sum(abs(result.chance - 0.5) for result in results)

    dealt = [quiet_moves(chance, level.USUAL_PLIES, 9, 7) for _ in range(6)]
    assert off_even(first(6, rules, 0)) < 0.8 * off_even(dealt)


@pytest.mark.parametrize("rules", [Rules(8, 7), Rules(13, 11)])
def test_every_board_gets_quiet_openings(rules):
    boards = [Board(opening, *rules) for opening in first(2, rules, 0)]
    assert len(set(boards)) == 2 and all(board.discs >= 8 for board in boards)
    assert not any(board.winning_moves for board in boards)


def test_known_openings_are_not_sought_again(monkeypatch):
    openings = first(6, Rules(), 0)
    assert first(6, Rules(), 0, {1: openings[1], 3: openings[3]}) == openings
    monkeypatch.setattr(level, "Engine", None)
    assert first(6, Rules(), 0, dict(enumerate(openings))) == openings


def test_they_are_the_default_and_an_extended_event_goes_on_with_them():
    for games in (2, 6):
        arena("easy", "random", "--games", games, "--seed", 3, *SLOW)
    assert [game.opening for game in read_arena("f").games[::2]] == first(3, Rules(), 3)


@pytest.mark.parametrize(
    ("players", "games", "status"),
    [(["easy", "random"], 200, 0), (["random", "easy"], 200, 3), (["easy", "random"], 2, 3)],
)
def test_the_gate_opens_only_for_a_proven_gain(players, games, status):
    assert arena(*players, "--gate", "--games", games, *SLOW) == status
    assert arena("--report", "f", "--gate") == status and arena("--report", "f") == 0


def choosing(spec):
    agent = create_agent(spec, 1)
    return lambda board: agent.choose(board).column


def test_a_trainers_gate():
    good, bad = partial(choosing, "easy"), partial(choosing, "random")
    forward, backward = Sprt(0, 100), Sprt(0, 100)
    assert passes_gate(good, bad, Rules(), forward)
    assert not passes_gate(bad, good, Rules(), backward) and backward.accepted == 0
    assert backward.scores == [1 - score for score in forward.scores[: backward.pairs]]
    same = Sprt(0, 100)
    assert not passes_gate(good, good, Rules(), same, most_pairs=3) and same.scores == [0.5] * 3


def test_the_grid_check_leaves_one_move_that_does_not_lose_at_once():
    boards = [Board.from_string(text, 9, 7) for text in POSITIONS]
    for board in boards:
        (win,) = board.winning_moves
        assert all(board.play(other).winning_moves for other in board.legal_moves if other != win)
    assert len({board.winning_moves for board in boards}) == len(boards)
    assert {board.turn for board in boards} == {1, 2}


@pytest.mark.parametrize("options", [[], ["--random-openings"]])
def test_a_bot_that_follows_only_the_last_action_sees_whole_games(capsys, options):
    assert arena(FOLLOWER, "easy", "random", "--games", 2, *options, *SLOW) == 0
    games = read_arena("f").games
    for game in games[:4]:
        assert "follower" in game.players and game.set_discs == ((), ()) and not game.forfeit
    assert bool(games[-1].opening) == (not options)
    assert "follower did not show that it can play from set discs, so" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("set_up", "whole_games", "forfeits"),
    [("obs.step < 2", True, 0), ("True", False, 0), ("False", False, 2)],
)
def test_a_bot_that_needs_its_first_move_sees_whole_games(set_up, whole_games, forfeits):
    lines = ["def agent(obs):", "global find", f"if {set_up}: find = list.index"]
    write("a.py", "\n ".join([*lines, "return find(obs.board, 0)"]))
    assert arena("a.py", "random", "--games", 2, *SLOW) == 0
    games = read_arena("f").games
    assert [not game.opening for game in games] == [whole_games] * 2
    assert sum(game.forfeit is not None for game in games) == forfeits


def test_a_bot_that_reads_the_grid_gets_level_openings(capsys):
    assert arena(READER, "random", "--games", 2, *SLOW) == 0
    assert all(len(game.opening) >= 8 and not game.forfeit for game in read_arena("f").games)
    assert "did not show" not in capsys.readouterr().out


def test_chosen_openings_are_obeyed_and_an_old_event_from_set_discs_is_not_extended(capsys):
    assert arena(FOLLOWER, "random", "--games", 2, "--opening-plies", 4, *SLOW) == 0
    output = capsys.readouterr()
    assert "it will miss the openings" in output.err and "its results are wrong" in output.out
    header, games = Path("f").read_text().split("\n", 1)
    Path("f").write_text(json.dumps(json.loads(header) | {"openings": "random:4+"}) + "\n" + games)
    assert arena(FOLLOWER, "random", "--games", 4, *SLOW) == 1
    assert "its games from them may be wrong" in capsys.readouterr().err
