"""Seeded positions, and their scores by plain minimax."""

import random
from functools import cache

from bot.board import Board


def positions(size, empty_cells, count, seed=0):
    """Unfinished positions that random moves reach without a win being left open before."""
    rng, found = random.Random(seed), []
    while len(found) < count:
        board = Board((), *size)
        while board.empty_cells > empty_cells + 1 and board.safe_moves:
            board = board.play(rng.choice(board.safe_moves))
        board = board.play(rng.choice(board.legal_moves))
        if board.empty_cells == empty_cells and not board.is_over:
            found.append(board)
    return found


@cache
def true_score(board):
    if board.winning_moves:
        return (board.empty_cells + 1) // 2
    if board.is_over:
        return 0
    return max(-true_score(board.play(column)) for column in board.legal_moves)
