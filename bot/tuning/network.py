"""Train the pure-Python network for 9x7 on native self-play: `python -m bot.tuning.network`.

It prints engine_ext/fallback_network_weights.py.
"""

from __future__ import annotations

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from bot.board import Board
from bot.cli.options import positive_int
from bot.errors import ResourceError
from bot.tuning.self_play import SelfPlay, Step
from engine_ext.fallback_grid import Grid
from engine_ext.fallback_network import NETWORK_SIZE, Network

try:
    import numpy as np
    from numpy.typing import NDArray
except ImportError:
    raise ResourceError("fitting weights needs NumPy, from Fourcast's [dev] extra") from None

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
_EVERY_COLUMN = np.ones(_WIDTH, np.float32)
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
    weights = np.array(train(counts, results, epochs // 3), np.float32)
    weights /= 100
    parts = np.array_split(counts, len(counts) // _BATCH + 1)
    guesses = iter(np.concatenate([_forward(weights, part)[1] for part in parts]).tolist())
    labels = []
    for length, label in runs:
        for guess in islice(guesses, length):
            labels.append(np.nan if label is None else label)
            label = guess if label is None else guess + _FUTURE_SHARE * (label - guess)
    return train(counts, np.array(labels, np.float32), epochs)


def train(counts: Counts, labels: Floats, epochs: int) -> list[list[int]]:
    """Minimise the cross-entropy by Adam. The last third sees the weights as they are rounded."""
    rng = np.random.default_rng(0)
    weights = rng.normal(0, 0.03, (_ROWS, _COLUMN_UNITS + _BOARD_UNITS)).astype(np.float32)
    mean, square = np.zeros_like(weights), np.zeros_like(weights)
    known = np.flatnonzero(~np.isnan(labels))
    steps = epochs * len(known) // _BATCH + 1
    for step in range(steps):
        batch = rng.choice(known, _BATCH)
        seen = np.round(weights, 2) if 3 * step > 2 * steps else weights
        slope = _gradient(seen, counts[batch].astype(np.float32), labels[batch])
        mean += 0.1 * (slope - mean)
        square += 0.005 * (slope * slope - square)
        rate = 0.006 * min(step / 200, 1 - step / steps)
        weights -= rate * (mean / (np.sqrt(square) + 1e-7) + 0.02 * weights)
    return [[round(100 * float(weight)) for weight in row] for row in weights]


def _forward(weights: Floats, counts: Counts | Floats) -> tuple[Floats, Floats]:
    """The sign with which each unit counts, or 0, and the first player's expected points."""
    own = (counts.reshape(-1, _ROWS) @ weights[:, :_COLUMN_UNITS]).reshape(len(counts), -1)
    units = np.hstack([own, _EVERY_COLUMN @ counts @ weights[:, _COLUMN_UNITS:]])
    signs: Floats = np.resize(np.array([1, -1], np.float32), units.shape[1]) * (units > 0)
    return signs, 0.5 + 0.5 * np.tanh((units * signs).sum(axis=1) / 2)


def _gradient(weights: Floats, counts: Floats, labels: Floats) -> Floats:
    signs, points = _forward(weights, counts)
    back = signs * (points - labels)[:, None] / len(counts)
    own = counts.reshape(-1, _ROWS).T @ back[:, :-_BOARD_UNITS].reshape(-1, _COLUMN_UNITS)
    return np.hstack([own, (_EVERY_COLUMN @ counts).T @ back[:, -_BOARD_UNITS:]])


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
