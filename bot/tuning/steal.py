"""Measure CodinGame's first moves by self-play: `python -m bot.tuning.steal`.

The 9x7 book decides the steal by search. These games are a second opinion on it.
"""

from __future__ import annotations

import argparse
from random import Random

from bot.board import Board
from bot.cli.options import positive_int
from bot.tuning.player.games import draw_column, native_player
from engine_ext.player import read_network

WIDTH, HEIGHT = 9, 7
# Left to itself the search repeats a few openings, whose luck would swamp the first disc.
_VARIED_DISCS = 7


def first_players_percent(column: int, games: int, nodes: int) -> int:
    """The points that the owner of a first disc in `column` takes, in percent."""
    player = native_player(WIDTH, HEIGHT).Player(WIDTH, HEIGHT, read_network(WIDTH, HEIGHT))
    rng, points = Random(column), 0.0
    for _ in range(games):
        board = Board([column], WIDTH, HEIGHT)
        while not board.is_over:
            position = board.mover, board.occupied
            if board.discs < _VARIED_DISCS and board.safe_moves:
                board = board.play(draw_column(player.judge(*position)[1], 0.7, rng))
            else:
                player.set_limits(None, nodes)
                board = board.play(player.choose(*position)[0])
        points += {1: 1, 2: 0, None: 0.5}[board.winner]
    return round(100 * points / games)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=positive_int, default=600, help="for each column")
    parser.add_argument("--nodes", type=positive_int, default=4000, help="for each move")
    args = parser.parse_args()
    left = [first_players_percent(c, args.games, args.nodes) for c in range(WIDTH // 2 + 1)]
    print(f"FIRST_DISC_PERCENT = {{({WIDTH}, {HEIGHT}): {(*left, *left[-2::-1])}}}")


if __name__ == "__main__":
    main()
