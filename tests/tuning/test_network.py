"""The trainer of the pure-Python network."""

import pytest

from engine_ext.fallback.grid import Grid
from engine_ext.fallback.network import Network
from engine_ext.fallback.network_weights import COLUMN_UNITS, NETWORK_WEIGHTS
from tests.engine_ext.fallback.positions import positions

pytest.importorskip("torch", reason="needs the [train] extra")

from bot.tuning import network  # noqa: E402


def test_the_network_in_one_integer_computes_what_was_trained():
    evaluation = Network(Grid(9, 7))
    boards = [board for empty in (60, 45, 36, 25, 12) for board in positions((9, 7), empty, 6)]
    counts = network.count_terms([(board.mover, board.occupied) for board in boards])
    for board, terms in zip(boards, counts, strict=True):
        inputs = terms @ NETWORK_WEIGHTS
        units = [*inputs[:, :COLUMN_UNITS].flat, *inputs[:, COLUMN_UNITS:].sum(axis=0)]
        for_first = sum(max(unit, 0) * (-1) ** index for index, unit in enumerate(units))
        for same in (board, board.mirror()):
            worth = evaluation.worth(same.mover, same.occupied)
            assert worth == (for_first if board.turn == 1 else -for_first)


def test_training_learns_who_is_winning_and_prints_a_module():
    counts, runs = network.examples(20)
    module = {}
    exec(network.source(network.fit_network(counts, runs, epochs=200)), module)
    evaluation = Network(Grid(9, 7), module["NETWORK_WEIGHTS"])
    verdicts = []
    for steps in network.self_play_games(20):
        last, points, _ = steps[-1]
        for board, _, at_random in reversed(steps):
            if at_random or points == 0.5:
                break
            wins = (points > 0.5) == (board.turn == last.turn)
            worth = evaluation.worth(board.mover, board.occupied)
            verdicts.append((worth if wins else -worth) > 50)
    assert len(verdicts) > 200 and sum(verdicts) > 0.8 * len(verdicts)
