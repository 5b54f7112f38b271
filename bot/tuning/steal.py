"""Measure CodinGame's first moves by native self-play: `python -m bot.tuning.steal`.

It prints bot/agents/steal_table.py. 9x7 is too large to solve, so these are estimates.
"""

from __future__ import annotations

import argparse

from bot.board import Board
from bot.cli.options import positive_int
from bot.tuning.self_play import SelfPlay

WIDTH, HEIGHT = 9, 7
# Left to itself the search repeats a few openings, whose luck would swamp the first disc.
_VARIED_PLIES = 6


def first_players_percent(column: int, games: int, nodes: int) -> int:
    """The points that the owner of a first disc in `column` takes, in percent."""
    self_play = SelfPlay(WIDTH, HEIGHT, nodes, seed=column)
    points = 0.0
    for _ in range(games):
        opening = self_play.wander(Board([column], WIDTH, HEIGHT), _VARIED_PLIES)
        board, expected, _ = self_play.game(opening)[-1]
        points += expected if board.turn == 1 else 1 - expected
    return round(100 * points / games)


def table_module(games: int, nodes: int) -> str:
    left = [first_players_percent(column, games, nodes) for column in range(WIDTH // 2 + 1)]
    return (
        '"""By board size and column, the percentage of points that the first disc earns.\n\n'
        f"From `python -m bot.tuning.steal --games {games} --nodes {nodes}`.\n"
        '"""\n\n'
        f"FIRST_DISC_PERCENT = {{({WIDTH}, {HEIGHT}): {(*left, *left[-2::-1])}}}\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=positive_int, default=600, help="for each column")
    parser.add_argument("--nodes", type=positive_int, default=4000, help="for each move")
    args = parser.parse_args()
    print(table_module(args.games, args.nodes), end="")


if __name__ == "__main__":
    main()
