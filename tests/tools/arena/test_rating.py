import math
import random

import pytest

from bot.tools.arena.rating import Sprt, elo_of, fit_ratings, pair_estimate, score_of


def pairs(generator, elo, count):
    chance = score_of(elo)
    return [sum(generator.random() < chance for _ in range(2)) / 2 for _ in range(count)]


def test_elo():
    assert elo_of(10 / 11) == pytest.approx(400)
    assert (elo_of(0), elo_of(0.5), elo_of(1)) == (-math.inf, 0, math.inf)


def test_a_large_sample_gives_the_normal_interval():
    estimate = pair_estimate([0.25, 0.75] * 200)
    half = 1.96 * 0.25 / 20
    assert (estimate.low, estimate.high) == pytest.approx((0.5 - half, 0.5 + half), abs=2e-4)


def test_unanimous_pairs_still_leave_doubt():
    sweep = pair_estimate([1.0] * 10)
    assert (sweep.low, sweep.high) == pytest.approx((math.exp(-1.92 / 10), 1), abs=1e-3)
    level = pair_estimate([0.5] * 10)
    assert level.low < 0.45 and level.high > 0.55


def test_the_interval_holds_the_truth_95_times_in_100():
    generator = random.Random(1)
    estimates = [pair_estimate(pairs(generator, 80, 40)) for _ in range(200)]
    assert 182 <= sum(each.low <= score_of(80) <= each.high for each in estimates) <= 197


def test_ratings_and_their_intervals_recover_the_truth():
    generator, truth, covered = random.Random(2), [250, 0, -50, -200], 0
    for _ in range(100):
        results = {
            (a, b): pairs(generator, truth[a] - truth[b], 50) for a in range(4) for b in range(a)
        }
        fitted = fit_ratings(4, results)
        covered += sum(
            abs(elo - true) <= half for (elo, half), true in zip(fitted, truth, strict=True)
        )
    assert 368 <= covered <= 392


def test_ratings_stay_finite_after_a_clean_sweep():
    elos = [elo for elo, _ in fit_ratings(3, {(0, 1): [1.0] * 500, (0, 2): [0.0] * 500})]
    assert elos[2] > elos[0] > elos[1] > -2000
    assert sum(elos) == pytest.approx(0, abs=1e-6)


def test_the_llr_of_decisive_pairs_is_walds():
    sprt = Sprt(0, 50)
    for score in [1.0] * 12 + [0.0] * 8:
        sprt.add(score)
    chance = score_of(50)
    assert sprt.llr == pytest.approx(12 * math.log(2 * chance) + 8 * math.log(2 - 2 * chance), 1e-4)


@pytest.mark.parametrize(("elo", "hypothesis"), [(0, 0), (100, 1)])
def test_the_sprt_keeps_its_error_rate(elo, hypothesis):
    generator, errors = random.Random(3), 0
    for _ in range(100):
        sprt = Sprt(0, 100)
        while sprt.accepted is None:
            sprt.add(*pairs(generator, elo, 1))
        errors += sprt.accepted != hypothesis
    assert errors <= 10
