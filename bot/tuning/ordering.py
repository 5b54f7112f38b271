"""Train the solver's move-ordering network on generated positions.

    FOURCAST_BUILD=tutor python setup.py build_ext --inplace
    python -m bot.tuning.ordering engine_ext/ordering.bin

It starts from no network. Each round searches with the last one, and trains on all lessons so far.
"""

from __future__ import annotations

import argparse
import random
from pathlib import Path
from typing import TYPE_CHECKING

from bot.bench.positions import quiet_moves
from bot.board import Board
from bot.cli.options import positive_int

if TYPE_CHECKING:
    from engine_ext.tutor import Tutor

ROUND_SHARES = (0.04, 0.2, 1.0)
EPOCHS = 3
FIRST_STEP = 0.06
# Many positions teach more than a few deep ones.
NODES_A_SEARCH = 400_000


def study_position(tutor: Tutor, chance: random.Random) -> None:
    """Close in on the score of a new position, as the solver would."""
    board = Board(quiet_moves(chance, chance.randint(6, 16), centre_bias=chance.choice((0, 1.5))))
    target = chance.choice((0, 1))
    first = reached = tutor.study(board.mover, board.occupied, target, NODES_A_SEARCH)
    while reached is not None and reached == first:
        target += chance.choice((1, 2)) * (1 if reached else -1)
        reached = tutor.study(board.mover, board.occupied, target, NODES_A_SEARCH)


def train(lessons: int, seed: int) -> bytes:
    from engine_ext.tutor import Tutor

    tutor, chance = Tutor(seed, lessons), random.Random(f"ordering {seed}")
    for share in ROUND_SHARES:
        while tutor.lessons < share * lessons:
            study_position(tutor, chance)
        regret = tutor.train(EPOCHS, FIRST_STEP)
        print(f"{tutor.lessons} lessons, mean regret {regret:.3f}", flush=True)
    return tutor.weights()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("output", type=Path)
    parser.add_argument("--lessons", type=positive_int, default=2_000_000)
    parser.add_argument("--seed", type=positive_int, default=1)
    args = parser.parse_args()
    try:
        args.output.write_bytes(train(args.lessons, args.seed))
    except ImportError:
        parser.error("build it first: FOURCAST_BUILD=tutor python setup.py build_ext --inplace")


if __name__ == "__main__":
    main()
