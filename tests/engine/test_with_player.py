"""The engine on 9x7, where a network makes the guesses."""

import random

import pytest

from bot import Board, BookError, Engine, Limit
from bot.result import best_of
from bot.tools.positions import quiet_moves

pytestmark = pytest.mark.usefixtures("nothing_proven")

OPENING = Board([4, 4, 3, 5], 9, 7)
FEW = Limit(nodes=3000)


def sign(score):
    return (score > 0) - (score < 0)


def test_estimates_come_with_a_chance_on_9x7_only():
    engine = Engine(2)
    columns = engine.score_columns(OPENING, Limit(nodes=20_000)).values()
    for result in (engine.choose(OPENING, FEW), engine.solve(OPENING, FEW), best_of(columns)):
        assert result.kind == "estimate" and 0 < result.chance < 1
        assert sign(result.chance - 0.5) == sign(result.score)
    assert engine.choose(Board((0, 0, 7, 7), 8, 7), FEW).chance is None


def test_whatever_the_node_limit_bounds_are_true_and_a_proven_result_is_kept():
    chance, judge, engine, kinds = random.Random(1), Engine(8), Engine(2), set()
    for _ in range(12):
        board = Board(quiet_moves(chance, 36, 9, 7), 9, 7)
        truth = {column: result.score for column, result in judge.score_columns(board).items()}
        for nodes in (0, 300, 10_000, 300_000):
            for weak in (True, False):
                engine.clear()
                choice = engine.choose(board, Limit(nodes=nodes), weak)
                kinds.add(choice.kind)
                assert choice.column in board.safe_moves
                assert choice.lower <= truth[choice.column] <= max(truth.values()) <= choice.upper
                again = engine.choose(board, Limit(nodes=0))
                assert choice.outcome in (None, again.outcome)
    assert kinds == {"estimate", "bound", "exact"}


def test_a_node_limited_choice_repeats_after_clearing():
    engine = Engine(2)
    first = engine.choose(OPENING, FEW)
    engine.clear()
    assert engine.choose(OPENING, FEW)[:7] == first[:7]


@pytest.mark.parametrize(("bounds", "kept"), [((0, 0), True), ((1, 20), False)])
def test_what_the_table_holds_overrules_the_player(bounds, kept):
    engine = Engine(2)
    favourite = engine.choose(OPENING, FEW).column
    column = (favourite + 1) % 9 if kept else favourite
    engine.clear()
    engine.seed(OPENING.play(column), *bounds)
    assert (engine.choose(OPENING, FEW).column == column) == kept


def test_a_damaged_network_is_named_and_can_be_done_without(tmp_path, monkeypatch):
    damaged = tmp_path / "9x7.network"
    damaged.write_bytes(b"not a network")
    monkeypatch.setattr("engine_ext.networks.network_path", lambda *_: str(damaged))
    with pytest.raises(BookError, match="9x7.network"):
        Engine(2).choose(OPENING, FEW)
    choice = Engine(2, book=False).choose(OPENING, FEW)
    assert choice.column in OPENING.legal_moves and choice.chance is None
