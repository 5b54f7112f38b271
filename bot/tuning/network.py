"""Train the pure-Python network for 9x7 on native self-play: `python -m bot.tuning.network`.

It prints engine_ext/fallback/network_weights.py.
"""

from __future__ import annotations

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.board import Board
from bot.cli.options import positive_int
from bot.tuning.descent import descend, rounded, torch
from bot.tuning.self_play import SelfPlay, Step
from engine_ext.fallback.grid import Grid
from engine_ext.fallback.network import NETWORK_SIZE, Network

Counts = NDArray[np.uint8]  # By position, column and row of the weights.
Floats = NDArray[np.float32]

_KINDS = (
    "A disc, by row",
    "A gap in a level line with one disc, by row",
    "A gap in a level line with two discs, by row",
    "A gap in a slanted line with one disc, by row",
    "The lower gap in a slanted line with two discs, by row",
    "The upper gap in a slanted line with two discs, by row",
    "A column's lowest threat, by row",
    "A buried threat, by row",
    "A disc, by distance from the edge; an upright line with one disc, with two",
    "The turn, by distance from the edge; zugzwang; stacked threats",
)
_WIDTH, _HEIGHT = NETWORK_SIZE
_ROWS = 2 * _HEIGHT * len(_KINDS)
_COLUMN_UNITS, _BOARD_UNITS = 4, 10  # Even, since they are added and subtracted in turn.
_NODES = 2000
_GAMES_PER_SEED = 1000
_SHORT_OPENING_SEEDS = 23  # Later games start with more random moves, as a search's lines do.
_GAMES = 47_000
_EPOCHS = 15
_BATCH = 512
_FUTURE_SHARE = 0.85  # Of a label; the rest is the first network's guess a move later.
_HEADER = '''"""The weights of the 9x7 network, from `python -m bot.tuning.network`."""

# Hundredths of the first player's log odds of winning. A row is what one term adds to the units of
# its column, and then to those of the whole board. The first player's terms come first.'''


class Run(NamedTuple):
    """Positions of one game, last first, with no random move between them."""

    length: int
    points: float | None  # The first player's, unless a random move came before the result.


def self_play_games(games: int) -> Iterator[list[Step]]:
    for seed, start in enumerate(range(0, games, _GAMES_PER_SEED)):
        self_play = SelfPlay(_WIDTH, _HEIGHT, _NODES, seed)
        spread = 5 if seed < _SHORT_OPENING_SEEDS else 19
        for game in range(min(_GAMES_PER_SEED, games - start)):
            yield self_play.game(Board((), _WIDTH, _HEIGHT), 2 + game % spread, slip_chance=0.03)


def count_terms(positions: Sequence[tuple[int, int]]) -> Counts:
    """How often each of the network's terms occurs in each (mover, occupied)."""
    grid = Grid(_WIDTH, _HEIGHT)
    network = Network(grid)
    sides = [occupied.bit_count() & 1 for _, occupied in positions]
    discs = [(m, m ^ o)[:: 1 - 2 * side] for (m, o), side in zip(positions, sides, strict=True)]
    packed = b"".join(bits.to_bytes(16, "little") for both in discs for bits in both)
    unpacked = np.unpackbits(np.frombuffer(packed, np.uint8), bitorder="little")
    planes = unpacked.reshape(-1, 2, 128).transpose(1, 2, 0).copy()
    counts = np.zeros((_WIDTH, _ROWS, len(positions)), np.uint8)
    for line, owner in product(network.lines(), (0, 1)):
        bits = [bit for bit in range(grid.lane_bits) if line[0] >> bit & 1]
        ours, theirs = planes[owner], planes[1 - owner]
        codes = sum(ours[bit] << at | theirs[bit] << 4 for at, bit in enumerate(bits))
        for code in range(1, 1 << len(bits)):
            held = sum(1 << bit for at, bit in enumerate(bits) if code >> at & 1)
            for row, column in network.line_terms(line, owner, held):
                counts[column, row] += codes == code
    for side in (0, 1):
        for row, column in network.turn_terms(side):
            counts[column, row] += np.array(sides) == side
    by_threats = defaultdict(list)
    for index, (first, second) in enumerate(discs):
        occupied = first | second
        by_threats[grid.threats(first, occupied), grid.threats(second, occupied)].append(index)
    for threats, indices in by_threats.items():
        for row, column in network.threat_terms(list(threats)):
            counts[column, row, indices] += 1
    return counts.transpose(2, 0, 1).copy()


def examples(games: int) -> tuple[Counts, list[Run]]:
    """The terms of the positions with no four to play or block, and their runs in order."""
    grid, played = Grid(_WIDTH, _HEIGHT), self_play_games(games)
    counts, runs = [], []
    while batch := list(islice(played, _GAMES_PER_SEED)):
        positions = []
        for steps in batch:
            last, points, _ = steps[-1]
            runs.append(Run(0, points if last.turn == 1 else 1 - points))
            for board, _, at_random in reversed(steps):
                if at_random:
                    runs.append(Run(0, None))
                mover, occupied = board.mover, board.occupied
                threats = grid.threats(mover, occupied) | grid.threats(mover ^ occupied, occupied)
                if not threats & grid.playable(occupied):
                    positions.append((mover, occupied))
                    runs[-1] = Run(runs[-1].length + 1, runs[-1].points)
        counts.append(count_terms(positions))
    return np.concatenate(counts), runs


def fit_network(counts: Counts, runs: Sequence[Run], epochs: int) -> list[list[int]]:
    """Learn from the results alone, then from labels that the first network makes less noisy.

    The native engine's estimates would be less noisy too, but they teach its blind spots.
    """
    points = [np.nan if run.points is None else run.points for run in runs]
    results = np.repeat(np.array(points, np.float32), [run.length for run in runs])
    weights = torch.tensor(train(counts, results, epochs // 3)) / 100
    parts = np.array_split(counts, len(counts) // _BATCH + 1)
    guesses = iter(torch.cat([_log_odds(weights, part) for part in parts]).sigmoid().tolist())
    labels = []
    for length, label in runs:
        for guess in islice(guesses, length):
            labels.append(np.nan if label is None else label)
            label = guess if label is None else guess + _FUTURE_SHARE * (label - guess)
    return train(counts, np.array(labels, np.float32), epochs)


def train(counts: Counts, labels: Floats, epochs: int) -> list[list[int]]:
    """Minimise the cross-entropy of the weights as they are rounded, in hundredths."""
    rng = np.random.default_rng(0)
    start = rng.normal(0, 0.03, (_ROWS, _COLUMN_UNITS + _BOARD_UNITS))
    weights = torch.tensor(start, dtype=torch.float32, requires_grad=True)
    known = np.flatnonzero(~np.isnan(labels))

    def loss() -> torch.Tensor:
        batch = rng.choice(known, _BATCH)
        return torch.nn.functional.binary_cross_entropy_with_logits(
            _log_odds(rounded(weights, 100), counts[batch]), torch.from_numpy(labels[batch])
        )

    descend([weights], loss, steps=epochs * len(known) // _BATCH + 1, rate=0.006, decay=0.02)
    return [[round(100 * weight) for weight in row] for row in weights.tolist()]


def _log_odds(weights: torch.Tensor, counts: Counts) -> torch.Tensor:
    """That the first player wins."""
    inputs = torch.from_numpy(counts).float() @ weights
    own, shared = inputs[..., :_COLUMN_UNITS].flatten(1), inputs[..., _COLUMN_UNITS:].sum(1)
    units = torch.hstack([own, shared]).relu()
    return units[:, ::2].sum(1) - units[:, 1::2].sum(1)


def source(weights: Sequence[Sequence[int]]) -> str:
    lines = [_HEADER, f"COLUMN_UNITS = {_COLUMN_UNITS}", "NETWORK_WEIGHTS = ("]
    for index, row in enumerate(weights):
        kind, place = divmod(index, 2 * _HEIGHT)
        if place % _HEIGHT == 0:
            lines.append("    # The second player" if place else f"    # {_KINDS[kind]}")
        lines.append(f"    {tuple(row)},")
    return "\n".join([*lines, ")"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=positive_int, default=_GAMES)
    print(source(fit_network(*examples(parser.parse_args().games), _EPOCHS)))


if __name__ == "__main__":
    main()
