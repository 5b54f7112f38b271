"""Seeded positions for the agents' tests."""

from random import Random

from bot.board import Board


def quiet_boards(count, discs, seed, width=7, height=6):
    """Unfinished positions from random games in which nobody overlooks a four."""
    rng = Random(seed)
    boards = []
    while len(boards) < count:
        board = Board((), width, height)
        while board.discs < discs and board.safe_moves and not board.winning_moves:
            board = board.play(rng.choice(board.safe_moves))
        if board.discs == discs and board.safe_moves and not board.winning_moves:
            boards.append(board)
    return boards


def game_boards(games, seed, width=7, height=6):
    """Every unfinished position of some wholly random games."""
    rng = Random(seed)
    for _ in range(games):
        board = Board((), width, height)
        while not board.is_over:
            yield board
            board = board.play(rng.choice(board.legal_moves))
