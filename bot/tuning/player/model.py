"""The network of engine_ext/player/network.pxd in PyTorch, and its training.

The weights are one matrix with the rows of a network file, in which 1.0 stands for the byte 128.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from bot.tuning.descent import descend, rounded, torch
from bot.tuning.player.games import Examples, native_player

if TYPE_CHECKING:
    from engine_ext.player.player import Player

Weights = NDArray[np.float32]

_UNITS, _HIDDEN, _ONE = 64, 32, 128
_HEAD_ROWS = (32, 1, 1, 32, 2)  # hidden, its biases, value, sought, its biases; then the terms
_BATCH = 1024
_WEIGHT_DECAY = 0.05
_RATING_SHARE = 0.15  # of the loss, against 1 for the value
_F = torch.nn.functional


def random_weights(size: tuple[int, int], rng: np.random.Generator) -> Weights:
    rows: int = native_player(*size).count_weights(*size) // _UNITS
    weights = rng.normal(0, 0.05, (rows, _UNITS))
    weights[: sum(_HEAD_ROWS[:3])] *= 2
    return weights.astype(np.float32)


def to_bytes(weights: Weights) -> bytes:
    return np.round(weights * _ONE).clip(-127, 127).astype(np.int8).tobytes()


def from_bytes(data: bytes) -> Weights:
    return (np.frombuffer(data, np.int8).reshape(-1, _UNITS) / _ONE).astype(np.float32)


def _sum_rows(
    matrix: torch.Tensor, rows: NDArray[np.uint16], bags: NDArray[np.uint16], count: int
) -> torch.Tensor:
    """For each of `count` bags, the sum of the rows that go into it."""
    order = np.argsort(bags, kind="stable")
    starts = np.searchsorted(bags[order], np.arange(count, dtype=np.uint16))
    picked = torch.from_numpy(rows[order].astype(np.int64))
    return _F.embedding_bag(picked, matrix, torch.from_numpy(starts), mode="sum")


class _AddTerms(torch.autograd.Function):
    """An embedding bag whose gradient is one too, which is several times as fast as PyTorch's."""

    @staticmethod
    def forward(context: Any, matrix: torch.Tensor, terms: bytes, columns: int) -> torch.Tensor:
        rows, bags = np.frombuffer(terms, np.uint16).reshape(-1, 2).T.copy()
        context.transposed = bags, rows, len(matrix)
        return _sum_rows(matrix.detach(), rows, bags, columns)

    @staticmethod
    def backward(context: Any, *slopes: torch.Tensor) -> tuple[torch.Tensor, None, None]:
        return _sum_rows(slopes[0].contiguous(), *context.transposed), None, None


_add_terms: Callable[..., torch.Tensor] = _AddTerms.apply


def _matrix(rows: torch.Tensor) -> torch.Tensor:
    """Inputs by sums, from rows that hold two inputs each."""
    return rows.reshape(-1, _HIDDEN, 2).transpose(1, 2).reshape(-1, _HIDDEN) / 2


def predict(
    weights: torch.Tensor, player: Player, width: int, positions: list[tuple[int, int]]
) -> tuple[torch.Tensor, torch.Tensor]:
    """The log odds of the side to move, and the rating of each column."""
    sizes = [*_HEAD_ROWS, len(weights) - sum(_HEAD_ROWS)]
    hidden, hidden_biases, value, sought, sought_biases, terms = torch.split(weights, sizes)
    sides = torch.from_numpy(np.array([discs.bit_count() & 1 for _, discs in positions])[:, None])
    turns = torch.hstack([1 - sides, sides]).float()
    sums = _add_terms(terms, player.terms(positions), len(positions) * width)
    columns = sums.relu().reshape(-1, width, _UNITS)
    units = (columns.sum(1) @ _matrix(hidden) + 4 * turns @ hidden_biases.reshape(2, -1)).relu()
    looked_for = units @ torch.hstack([_matrix(half) for half in sought.chunk(2)])
    ratings = (columns * (looked_for + turns @ sought_biases)[:, None]).sum(2)
    return 2 * units @ value[0, :_HIDDEN] * (1 - 2 * sides[:, 0]), ratings


def positions_of(examples: Examples) -> list[tuple[int, int]]:
    return [
        (int.from_bytes(mover, "little"), int.from_bytes(occupied, "little"))
        for mover, occupied in examples[["mover", "occupied"]].tolist()
    ]


def losses(
    weights: torch.Tensor, player: Player, width: int, batch: Examples
) -> tuple[torch.Tensor, torch.Tensor]:
    """The cross-entropies of the value and of the ratings."""
    log_odds, ratings = predict(rounded(weights, _ONE), player, width, positions_of(batch))
    points = torch.from_numpy(batch["points"].astype(np.float32))
    unsafe = torch.from_numpy(batch["safe"][:, None] >> np.arange(width) & 1 == 0)
    chosen = torch.from_numpy(batch["column"].astype(np.int64))
    return (
        _F.binary_cross_entropy_with_logits(log_odds, points),
        _F.cross_entropy(ratings.masked_fill(unsafe, -100), chosen, ignore_index=-1),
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
    player = native_player(*size).Player(*size, to_bytes(start), 1)
    weights = torch.tensor(start, requires_grad=True)

    def loss() -> torch.Tensor:
        weights.data.clamp_(-127 / _ONE, 127 / _ONE)
        batch = examples[rng.integers(len(examples), size=_BATCH)]
        of_value, of_ratings = losses(weights, player, size[0], batch)
        return of_value + _RATING_SHARE * of_ratings

    descend([weights], loss, draws // _BATCH + 1, rate, _WEIGHT_DECAY)
    return weights.detach().numpy()
