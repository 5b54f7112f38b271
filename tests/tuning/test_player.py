"""Self-play for the native player."""

import shutil

import numpy as np
import pytest

from bot.board import Board
from bot.engine import Engine
from bot.tuning.player.games import Job, match_points, self_play
from bot.tuning.player.history import read_history
from engine_ext import new_kernel
from engine_ext.networks import read_network

torch = pytest.importorskip("torch", reason="needs the [train] extra")

from bot.tuning.player import model  # noqa: E402
from bot.tuning.player.__main__ import main  # noqa: E402


def teach(folder, generations, *more, games=40):
    options = f"--size 6x5 --games {games} --nodes 30 --generations {generations}".split()
    main([str(folder / "work"), "--output", str(folder), *options, *map(str, more)])
    return read_history(folder / "6x5.csv"), read_network(6, 5, str(folder / "6x5.network"))


@pytest.fixture(scope="module")
def examples():
    return self_play(Job((9, 7), read_network(9, 7), 100, 10, "test"))


def test_pytorch_and_the_native_integers_agree(examples):
    player, positions = new_kernel((9, 7, 4)), model.positions_of(examples)
    weights = torch.tensor(model.from_bytes(read_network(9, 7)))
    for position, log_odds, ratings in zip(
        positions, *model.predict(weights, (9, 7), positions), strict=True
    ):
        value, native = player.judge(*position)
        assert value == pytest.approx(100 * float(log_odds), abs=15)  # units are rounded
        gaps = [rating - float(ratings[column]) for column, rating in native.items()]
        assert max(gaps) - min(gaps) < 0.25


def test_labels_marked_exact_are_the_solvers(examples):
    exact, engine = examples[examples["exact"]], Engine(4, book=False)
    assert 10 < len(exact) < len(examples)
    for position, points in zip(model.positions_of(exact), exact["points"], strict=True):
        outcome = engine.solve(Board.from_bitboards(*position, 9, 7), weak=True).outcome
        assert points == (outcome + 1) / 2


def test_it_learns_a_small_board(tmp_path):
    history, learned = teach(tmp_path, 2, "--plot", tmp_path / "plot.png", games=500)
    start = model.to_bytes(model.random_weights((6, 5), np.random.default_rng([1, 1])))
    assert match_points(Job((6, 5), learned, 30, 400, "test", start)) > 230
    assert all((each.against_best > 0.5) == (each.against_threats is not None) for each in history)
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_a_resumed_run_ends_like_an_unbroken_one(tmp_path):
    teach(tmp_path / "broken", 1)
    assert teach(tmp_path / "broken", 1) == teach(tmp_path / "whole", 2)


def test_the_network_and_the_record_are_enough_to_go_on(tmp_path):
    before, _ = teach(tmp_path, 1)
    shutil.rmtree(tmp_path / "work")
    after, _ = teach(tmp_path, 1)
    assert after[:1] == before and after[1].number == 2


def test_a_network_that_does_not_win_is_dropped(tmp_path, monkeypatch):
    _, best = teach(tmp_path, 1)
    monkeypatch.setattr("bot.tuning.player.generations.match_points", lambda job: job.games / 2)
    history, kept = teach(tmp_path, 1)
    assert history[-1].against_best == 0.5 and kept == best
    monkeypatch.setattr("bot.tuning.player.generations.match_points", lambda job: job.games)
    assert teach(tmp_path, 1)[1] != best


def test_refusals_name_their_cause(tmp_path):
    with pytest.raises(SystemExit, match="at most 64 cells"):
        teach(tmp_path, 1, "--size", "10x10")
    (tmp_path / "6x5.csv").write_text("number\nseven\n")
    with pytest.raises(SystemExit, match="not a record of generations"):
        teach(tmp_path, 1)
