"""What every agent promises, and the simple ones' rules."""

import pickle
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

from bot.agents import AGENT_NAMES, create_agent
from bot.board import Board
from bot.errors import IllegalError, MalformedError, ResourceError, UnsupportedError
from bot.limits import Limit
from tests.agents.positions import game_boards, quiet_boards

QUICK = ["random", "easy", "minimax:depth=2", "alphabeta:depth=3,eval=cells", "mcts:playouts=50"]
SLOW = ["perfect", "minimax:depth=40", "alphabeta:depth=40", "alphabeta:time=3600000", "mcts"]


def self_play(agent, size=(7, 6), limit=None):
    board, moves = Board((), *size), []
    while not board.is_over:
        moves.append(agent.choose(board, limit, moves).column)
        board = board.play(moves[-1])
    return moves


@pytest.mark.parametrize("size", [(7, 6), (4, 4), (9, 7)])
@pytest.mark.parametrize("name", AGENT_NAMES)
def test_every_agent_plays_a_legal_game(name, size):
    assert len(self_play(create_agent(name), size, Limit(nodes=2000))) >= 7


@pytest.mark.parametrize("spec", QUICK)
def test_a_seed_fixes_the_games_and_other_seeds_vary_them(spec):
    def games(agent):
        return tuple(tuple(self_play(agent)) for _ in range(3))

    assert games(create_agent(spec, 5)) == games(create_agent(spec, 5))
    assert len({games(create_agent(spec, seed)) for seed in range(4)}) > 1


def test_a_seed_in_the_spec_wins():
    assert self_play(create_agent("random:seed=0", 9)) == self_play(create_agent("random", 0))


@pytest.mark.parametrize("seconds", [-1, 0, 0.02])
@pytest.mark.parametrize("spec", SLOW)
def test_the_clock_ends_a_search_that_would_not_end(spec, seconds):
    board = Board([4, 4], 9, 7)
    assert create_agent(spec).choose(board, Limit(seconds)).column in board.legal_moves


@pytest.mark.parametrize("spec", ["alphabeta:time=3600000", "mcts:time=3600000"])
def test_an_agent_that_plays_by_time_keeps_to_the_soft_limit(spec):
    assert create_agent(spec).choose(Board(), Limit(3600, None, 0)).nodes < 100


@pytest.mark.parametrize("spec", ["alphabeta:time=10", "mcts:time=10"])
def test_its_own_time_ends_a_search(spec):
    assert create_agent(spec).choose(Board((), 9, 7)).seconds >= 0.009


@pytest.mark.parametrize("spec", [*QUICK[1:], "perfect"])
def test_wins_are_taken_and_threats_blocked(spec):
    agent = create_agent(spec, 1)
    assert agent.choose(Board.from_string("121212"), Limit(nodes=500)).column == 0
    assert agent.choose(Board.from_string("12121"), Limit(nodes=500)).column == 0


@pytest.mark.parametrize("name", AGENT_NAMES)
def test_a_finished_game_is_refused(name):
    with pytest.raises(IllegalError, match="over"):
        create_agent(name).choose(Board.from_string("1212121"))


def test_random_is_uniform_over_open_columns():
    agent, board = create_agent("random", 1), Board([3] * 6)
    counts = Counter(agent.choose(board).column for _ in range(1200))
    assert sorted(counts) == [0, 1, 2, 4, 5, 6]
    assert min(counts.values()) > 150


def test_easy_blocks_either_of_two_threats_and_otherwise_plays_anywhere():
    agent = create_agent("easy", 1)
    assert {agent.choose(Board.from_string("22334")).column for _ in range(40)} == {0, 4}
    assert len({agent.choose(Board()).column for _ in range(100)}) == 7


@pytest.mark.parametrize("evaluation", ["threats", "cells"])
@pytest.mark.parametrize("seed", [None, 3])
@pytest.mark.parametrize("size, depth", [((7, 6), 4), ((7, 6), 5), ((9, 7), 3), ((5, 4), 8)])
def test_alphabeta_makes_the_choice_of_minimax(size, depth, seed, evaluation):
    options = f"depth={depth},eval={evaluation}"
    plain, pruned = (create_agent(f"{name}:{options}", seed) for name in ("minimax", "alphabeta"))
    for board in [*game_boards(2, depth, *size), *quiet_boards(10, 14, depth, *size)]:
        assert pruned.choose(board)[:2] == plain.choose(board)[:2]


def test_alphabeta_needs_far_fewer_nodes():
    plain, pruned = create_agent("minimax:depth=6"), create_agent("alphabeta:depth=6")
    for board in map(Board.from_string, ["", "4453", "4444331"]):
        assert 15 * pruned.choose(board).nodes < plain.choose(board).nodes


def test_minimax_prunes_nothing():
    assert create_agent("minimax:depth=3").choose(Board()).nodes == 7 + (7 + 49) + (7 + 49 + 343)


@pytest.mark.parametrize(
    "spec, error, message",
    [
        ("", UnsupportedError, "unknown agent ''"),
        ("alpha", UnsupportedError, "the agents are perfect, random"),
        ("random:depth=3", UnsupportedError, "no option 'depth'; it takes seed"),
        ("minimax:time=5", UnsupportedError, "no option 'time'"),
        ("minimax:depth", MalformedError, "key=value"),
        ("minimax:depth=2,", MalformedError, "key=value"),
        ("minimax:depth=two", MalformedError, "depth must be a whole number"),
        ("minimax:depth=0", UnsupportedError, "depth must be from 1"),
        ("minimax:depth=2,depth=3", MalformedError, "twice"),
        ("alphabeta:eval=lines", UnsupportedError, "threats or cells"),
        ("mcts:c=nan", UnsupportedError, "c must be from 0"),
        ("mcts:c=big", MalformedError, "c must be a number"),
        ("perfect:traps=maybe", UnsupportedError, "on or off"),
        ("easy:seed=-1", UnsupportedError, "seed must be from 0"),
    ],
)
def test_a_bad_spec_names_its_fault(spec, error, message):
    with pytest.raises(error, match=message):
        create_agent(spec)


def test_case_and_spaces_do_not_matter():
    loose, exact = create_agent(" Minimax: Depth = 2, EVAL=Cells"), create_agent(QUICK[2])
    assert loose.choose(Board()).nodes == exact.choose(Board()).nodes


@pytest.mark.parametrize("name", ["minimax", "alphabeta", "mcts"])
def test_native_agents_say_why_they_cannot_play(name, monkeypatch):
    with pytest.raises(UnsupportedError, match="cannot play on 20x20"):
        create_agent(name).choose(Board((), 20, 20))
    monkeypatch.setenv("FOURCAST_KERNEL", "python")
    with pytest.raises(ResourceError, match="needs the compiled kernel"):
        create_agent(name)


@pytest.mark.parametrize("spec", ["easy", "mcts:playouts=50", "perfect:from=30,depth=2"])
def test_an_agent_pickles_as_its_spec_and_seed(spec):
    agent = create_agent(spec, np.int64(7))
    first = [agent.choose(Board([column])).column for column in range(7)]
    copy = pickle.loads(pickle.dumps(agent))
    assert [copy.choose(Board([column])).column for column in range(7)] == first


@pytest.mark.parametrize(
    "call",
    [
        lambda: create_agent(None),
        lambda: create_agent("easy", seed="7"),
        lambda: create_agent("easy").choose("4453"),
        lambda: create_agent("easy").choose(Board(), 0.5),
    ],
)
def test_an_argument_of_the_wrong_kind_is_refused(call):
    with pytest.raises(UnsupportedError):
        call()


def test_only_the_agent_named_is_imported():
    code = "import sys, bot.agents as a; a.create_agent('perfect'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "bot.agents.perfect" in loaded
    assert not {f"bot.agents.{name}" for name in AGENT_NAMES[1:]} & set(loaded)
