"""Tiny runs of the tuners that need no PyTorch."""

from bot.tuning import evaluation, steal
from bot.tuning.fallback import Terms, fit_weights
from engine_ext.estimate import threat_weights
from engine_ext.fallback.grid import Grid
from engine_ext.fallback.linear import Linear
from engine_ext.fallback.linear_weights import WEIGHTS
from tests.engine_ext.fallback.positions import positions


def test_the_fit_sees_the_terms_that_the_search_weighs():
    terms, evaluation = Terms(9, 7), Linear(Grid(9, 7))
    weights = [weight for row in WEIGHTS for weight in row]
    for board in positions((9, 7), 35, 5):
        weighed = sum(term * weight for term, weight in zip(terms.of(board), weights, strict=True))
        assert weighed == evaluation.worth(board.mover, board.occupied)
    assert [len(row) for row in fit_weights(3)] == [len(row) for row in WEIGHTS]


def test_the_threat_tuner_moves_the_weights_and_prints_a_module(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["evaluation", "--steps", "20"])
    evaluation.main()
    module = {}
    exec(capsys.readouterr().out, module)
    assert module["WEIGHTS"].keys() == threat_weights.WEIGHTS.keys()
    assert module["WEIGHTS"] != threat_weights.WEIGHTS


def test_first_discs_are_measured_the_same_way_each_time(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["steal", "--games", "4", "--nodes", "100"])
    steal.main()
    module = {}
    exec(capsys.readouterr().out, module)
    percents = module["FIRST_DISC_PERCENT"][9, 7]
    assert len(percents) == 9 and percents == percents[::-1] and len(set(percents)) > 1
    assert percents[2] == steal.first_players_percent(2, games=4, nodes=100)
