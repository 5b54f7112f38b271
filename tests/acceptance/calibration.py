"""Do the 9x7 player's chances come true? It plays itself, and each chance meets the result.

python -m tests.acceptance.calibration --games 3000 --nodes 20000
"""

import argparse
import math
from random import Random

import numpy as np
from tqdm import trange

from bot.board import Board
from bot.cli.options import non_negative_int, positive_int
from bot.tuning.logit import fit, yes_or_no
from engine_ext import FORCED_WIN, new_kernel


def forecasts(player, seed, nodes):
    """The log odds of each estimate in one game, with the points that its side then took."""
    board, said = Board(Random(f"calibration {seed}").choices(range(9), k=4), 9, 7), []
    while not board.is_over:
        player.set_limits(None, nodes)
        column, value, _, _ = player.choose(board.mover, board.occupied)
        if 0 < abs(value) < FORCED_WIN:
            said.append((value / 100, board.turn))
        board = board.play(column)
    return [(odds, 0.5 if board.winner is None else board.winner == turn) for odds, turn in said]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=positive_int, default=3000)
    parser.add_argument("--seed", type=non_negative_int, default=10_000, help="of the first game")
    parser.add_argument("--nodes", type=positive_int, default=20_000)
    args = parser.parse_args()
    player = new_kernel((9, 7, 4))
    games = trange(args.seed, args.seed + args.games, unit=" games", mininterval=10)
    pairs = [pair for seed in games for pair in forecasts(player, seed, args.nodes)]
    chances, points = np.array([(1 / (1 + math.exp(-odds)), got) for odds, got in pairs]).T
    for tenth in range(10):
        inside = (10 * chances).astype(int) == tenth
        if inside.any():
            said, got = chances[inside].mean(), points[inside].mean()
            print(f"said {said:4.0%}, took {got:4.0%}, in {inside.sum()} positions")
    (scale,) = fit([yes_or_no([odds / 4], got) for odds, got in pairs])
    print(f"the log odds would fit best multiplied by {scale / 4:.2f}")


if __name__ == "__main__":
    main()
