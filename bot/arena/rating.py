"""Elo, intervals and the sequential test, all from pairs of games.

A pair's score is the mean of its two games: 0, 1/4, 1/2, 3/4 or 1. The two share an opening, so
they are not independent, but pairs are.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from bot.errors import UnsupportedError

Z_95 = 1.959964
ELO_PER_LOGIT = 400 / math.log(10)
MAX_SPRT_ELO = 1000
_TRACE = 1e-6  # of a pair at each extreme, so that a result not yet seen stays possible


def elo_of(score: float) -> float:
    if not 0 < score < 1:
        return math.inf if score > 0 else -math.inf
    return ELO_PER_LOGIT * math.log(score / (1 - score))


def score_of(elo: float) -> float:
    return 1 / (1 + math.exp(-elo / ELO_PER_LOGIT))


@dataclass(frozen=True)
class Estimate:
    """A mean score and its 95% interval."""

    score: float
    low: float
    high: float


def pair_estimate(scores: Sequence[float]) -> Estimate:
    """Owen's empirical-likelihood interval, which keeps a width when every pair ends alike."""
    counts = Counter(scores)
    mean = sum(scores) / len(scores)

    def is_plausible(score: float) -> bool:
        return 2 * _misfit(counts, score) < Z_95**2

    return Estimate(mean, _bisect(is_plausible, mean, 0.0), _bisect(is_plausible, mean, 1.0))


class Sprt:
    """Van den Bergh's generalised SPRT of "the lead is elo1" against "the lead is elo0"."""

    def __init__(self, elo0: float, elo1: float, error: float = 0.05) -> None:
        if not -MAX_SPRT_ELO <= elo0 < elo1 <= MAX_SPRT_ELO:
            raise UnsupportedError(
                f"the SPRT needs ELO0 below ELO1, both within {MAX_SPRT_ELO} of 0"
            )
        if not 0 < error < 0.5:
            raise UnsupportedError("the SPRT's error rate must be above 0 and below 0.5")
        self.elo0, self.elo1, self.error = elo0, elo1, error
        self.bound = math.log((1 - error) / error)
        self.llr = 0.0
        self.pairs = 0
        self._counts: Counter[float] = Counter()

    @property
    def accepted(self) -> int | None:
        """1 or 0 once that hypothesis is accepted."""
        return int(self.llr > 0) if abs(self.llr) >= self.bound else None

    def add(self, score: float) -> None:
        self.pairs += 1
        self._counts[score] += 1
        null, other = (_misfit(self._counts, score_of(elo)) for elo in (self.elo0, self.elo1))
        self.llr = null - other


def fit_ratings(
    players: int, results: Mapping[tuple[int, int], Sequence[float]]
) -> list[tuple[float, float]]:
    """Each player's Bradley-Terry Elo, with mean 0, and the half-width of its 95% interval.

    `results` holds the pair scores of each pairing, and the pairings must connect everyone. Each
    player also gets about one imagined pair, half won and half lost, to keep ratings finite.
    """
    prior = players / (2 * len(results))
    tallies = {
        pairing: [*Counter(scores).items(), (0.0, prior / 2), (1.0, prior / 2)]
        for pairing, scores in results.items()
    }
    elos = [0.0] * players
    for _ in range(200):
        gradient = [0.0] * players
        # The likelihood is flat along "add a constant to everyone"; the ones pin the mean at 0.
        curvature = [[1.0] * players for _ in range(players)]
        scatter = {}
        for (one, other), tally in tallies.items():
            expected = score_of(elos[one] - elos[other])
            surprise = sum(count * (score - expected) for score, count in tally)
            gradient[one] += surprise
            gradient[other] -= surprise
            bend = sum(count for _, count in tally) * expected * (1 - expected)
            for row, column in ((one, other), (other, one)):
                curvature[row][row] += bend
                curvature[row][column] -= bend
            scatter[one, other] = sum(count * (score - expected) ** 2 for score, count in tally)
        inverse = _invert(curvature)
        steps = [sum(a * b for a, b in zip(row, gradient, strict=True)) for row in inverse]
        largest = max(map(abs, steps))
        if largest < 1e-9:
            break
        scale = ELO_PER_LOGIT / max(largest, 1.0)  # a full Newton step can overshoot
        elos = [elo + scale * step for elo, step in zip(elos, steps, strict=True)]
    # The sandwich estimate: the spread that the pairs really had, not the one the model expects.
    variances = [
        sum((row[one] - row[other]) ** 2 * spread for (one, other), spread in scatter.items())
        for row in inverse
    ]
    return [
        (elo, Z_95 * ELO_PER_LOGIT * math.sqrt(variance))
        for elo, variance in zip(elos, variances, strict=True)
    ]


def _misfit(counts: Mapping[float, int], mean: float) -> float:
    """The log-likelihood lost by the best distribution of pair scores that has this mean."""
    if not 0 < mean < 1:
        return math.inf
    tally = [(score - mean, count) for score, count in (*counts.items(), (0, _TRACE), (1, _TRACE))]

    def is_rising(tilt: float) -> bool:
        return sum(count * gap / (1 + tilt * gap) for gap, count in tally) > 0

    inside = 1 - 1e-12  # at either end a probability would be infinite
    best = _bisect(is_rising, -inside / (1 - mean), inside / mean)
    return sum(count * math.log1p(best * gap) for gap, count in tally)


def _bisect(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    """The last point on the way from `inside` to `outside` at which the test holds."""
    for _ in range(40):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return inside


def _invert(matrix: list[list[float]]) -> list[list[float]]:
    """Gauss-Jordan on a positive-definite matrix, which needs no pivoting."""
    size = len(matrix)
    rows = [row + [float(i == j) for j in range(size)] for i, row in enumerate(matrix)]
    for i in range(size):
        pivot = [value / rows[i][i] for value in rows[i]]
        rows = [[a - row[i] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[i] = pivot
    return [row[size:] for row in rows]
