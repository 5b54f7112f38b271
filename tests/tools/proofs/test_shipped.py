"""The proofs that ship, and what the engine and the book take from them."""

from pathlib import Path

import pytest

import openings
from bot import Board, Engine, Limit
from bot.agents import create_agent
from bot.protocols.messages import STEAL
from bot.rules import Rules
from bot.tools.books.estimate_build import verify_estimates
from bot.tools.proofs.bounds import write_bounds
from bot.tools.proofs.file import Question
from bot.tools.proofs.session import load
from bot.tools.proofs.solver import Solver

PATH = Path(openings.__file__).with_name("9x7.proof.gz")
EMPTY = Board((), 9, 7)


@pytest.fixture(scope="module")
def outcomes():
    """Of each first disc, for its owner."""
    proof = load(PATH)
    assert proof.question == Question(Rules(9, 7), (), True) and not proof.is_checkpoint
    return {column: -proof.bounds((column,))[0] for column in range(9)}


def test_the_first_player_wins_as_steininger_found(outcomes):
    assert max(outcomes.values()) == Engine(1).solve(EMPTY, Limit(nodes=0), weak=True).outcome == 1


def test_a_sample_of_its_leaves_holds():
    proof = load(PATH)
    solver, leaves = Solver(Rules(9, 7), 16), proof.facts.leaves()
    deepest = sorted(leaves, key=lambda leaf: -len(leaf.moves))[:10]
    assert all(map(solver.confirms, deepest))


@pytest.mark.parametrize("width", [8, 9])
def test_the_bounds_are_those_of_the_proof(width, tmp_path):
    written = write_bounds(PATH.with_name(f"{width}x7.proof.gz"), tmp_path / "bounds")
    assert written.data == openings.default_bounds(width, 7).data


def test_the_engine_knows_the_first_discs_without_a_search(outcomes):
    results = Engine(1).score_columns(EMPTY, Limit(nodes=0), weak=True)
    assert {c: each.outcome for c, each in results.items()} == outcomes


def test_the_book_never_contradicts_the_proof():
    assert verify_estimates(openings.default_estimates(9, 7)).faults == []


def test_the_first_move_and_the_steal_follow_from_the_proof(outcomes):
    agent = create_agent("perfect:table_mb=1")
    assert outcomes[agent.choose(EMPTY, Limit(nodes=0)).column] == 1
    assert outcomes[agent.opening_action(EMPTY, True)] == 0
    for column, outcome in outcomes.items():
        assert (agent.opening_action(EMPTY.play(column), True) == STEAL) == (outcome > 0)
