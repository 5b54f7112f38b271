"""The network of engine_ext/core/guess/network.pxd in PyTorch, and its training.

The weights are one matrix with the rows of a network file, in which 1.0 stands for the byte 64.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bot.tuning.descent import descend, rounded, torch
from bot.tuning.player.games import Examples
from engine_ext.networks import count_weights
from engine_ext.training.terms import group_terms, list_terms

Weights = NDArray[np.float32]

_UNITS, _HIDDEN = 96, 48
_STEP = 2  # in 128ths. Rounding to twice this undoes most of what a learner still gains.
_ONE = 128 // _STEP
_HEAD_ROWS = (48, 1, 1, 2, 50, 50)  # as network.pxd lists them; then the terms
_BATCH = 1024
_WEIGHT_DECAY = 0.05
_RATING_SHARE = 0.15  # of the loss, against 1 for the value
_F = torch.nn.functional


def random_weights(size: tuple[int, int], rng: np.random.Generator) -> Weights:
    rows = count_weights(size[1]) // _UNITS
    weights = rng.normal(0, 0.05, (rows, _UNITS))
    weights[: sum(_HEAD_ROWS[:4])] *= 2
    return weights.astype(np.float32)


def to_bytes(weights: Weights) -> bytes:
    return np.round(weights * _ONE).clip(-127, 127).astype(np.int8).tobytes() + bytes([_STEP])


def from_bytes(data: bytes) -> Weights:
    return (np.frombuffer(data[:-1], np.int8).reshape(-1, _UNITS) * (data[-1] / 128)).astype(
        np.float32
    )


def _sum_rows(matrix: torch.Tensor, groups: tuple[bytearray, ...], count: int) -> torch.Tensor:
    """For each of the first `count` groups, the sum of its members' rows."""
    members, starts = (torch.frombuffer(numbers, dtype=torch.int32) for numbers in groups)
    return _F.embedding_bag(members, matrix, starts[:count], mode="sum")


class _AddTerms(torch.autograd.Function):
    """An embedding bag whose gradient is one too, which is several times as fast as PyTorch's."""

    @staticmethod
    def forward(context: Any, matrix: torch.Tensor, group: Any, columns: int) -> torch.Tensor:
        context.transposed = group(by_row=True), len(matrix)
        return _sum_rows(matrix.detach(), group(by_row=False), columns)

    @staticmethod
    def backward(context: Any, *slopes: torch.Tensor) -> tuple[torch.Tensor, None, None]:
        return _sum_rows(slopes[0].contiguous(), *context.transposed), None, None


_add_terms: Callable[..., torch.Tensor] = _AddTerms.apply


def _matrix(rows: torch.Tensor) -> torch.Tensor:
    """Inputs by sums, from rows that hold two inputs each."""
    return rows.reshape(-1, _HIDDEN, 2).transpose(1, 2).reshape(-1, _HIDDEN) / 2


def _spread(rows: torch.Tensor, hidden: torch.Tensor, turns: torch.Tensor) -> torch.Tensor:
    """What the hidden units have to say to every column."""
    matrix = torch.hstack([_matrix(half) for half in rows[:_HIDDEN].chunk(2)])
    return (hidden @ matrix + turns @ rows[_HIDDEN:])[:, None]


def predict(
    weights: torch.Tensor, size: tuple[int, int], positions: list[tuple[int, int]]
) -> tuple[torch.Tensor, torch.Tensor]:
    """The log odds of the side to move, and the rating of each column."""
    rows = torch.split(weights, [*_HEAD_ROWS, len(weights) - sum(_HEAD_ROWS)])
    to_hidden, biases, hidden_value, pool_value, sought, context, terms = rows
    sides = torch.from_numpy(np.array([discs.bit_count() & 1 for _, discs in positions])[:, None])
    turns = torch.hstack([1 - sides, sides]).float()
    group = partial(group_terms, list_terms(*size, positions))
    columns = _add_terms(terms, group, len(positions) * size[0]).relu_().view(-1, size[0], _UNITS)
    hidden = (columns.sum(1) @ _matrix(to_hidden) + 4 * turns @ biases.view(2, -1)).relu_()
    pool = (columns + _spread(context, hidden, turns)).relu_().sum(1)
    by_side = hidden @ hidden_value.view(2, -1).T + pool @ pool_value.T / 4
    log_odds = (by_side * turns).sum(1) * (1 - 2 * sides[:, 0])
    return log_odds, (columns * _spread(sought, hidden, turns)).sum(2)


def positions_of(examples: Examples) -> list[tuple[int, int]]:
    return [
        (int.from_bytes(mover, "little"), int.from_bytes(occupied, "little"))
        for mover, occupied in examples[["mover", "occupied"]].tolist()
    ]


def losses(
    weights: torch.Tensor, size: tuple[int, int], batch: Examples
) -> tuple[torch.Tensor, torch.Tensor]:
    """The cross-entropies of the value and of the ratings."""
    log_odds, ratings = predict(rounded(weights, _ONE), size, positions_of(batch))
    points = torch.from_numpy(batch["points"].astype(np.float32))
    unsafe = torch.from_numpy(batch["safe"][:, None] >> np.arange(size[0]) & 1 == 0)
    shares = torch.from_numpy(batch["shares"][:, : size[0]] / np.float32(255))
    return (
        _F.binary_cross_entropy_with_logits(log_odds, points),
        _F.cross_entropy(ratings.masked_fill(unsafe, -100), shares),
    )


def train(
    start: Weights,
    size: tuple[int, int],
    examples: Examples,
    draws: int,
    rate: float,
    rng: np.random.Generator,
) -> Weights:
    """The weights after learning from `draws` of the examples."""
    weights = torch.tensor(start, requires_grad=True)

    def loss() -> torch.Tensor:
        weights.data.clamp_(-127 / _ONE, 127 / _ONE)
        batch = examples[rng.integers(len(examples), size=_BATCH)]
        of_value, of_ratings = losses(weights, size, batch)
        return of_value + _RATING_SHARE * of_ratings

    descend([weights], loss, draws // _BATCH + 1, rate, _WEIGHT_DECAY)
    return weights.detach().numpy()
