"""Win, draw or loss on 7x6 according to BitBully, which shares no code or data with Fourcast."""

from functools import cache

from bitbully import bitbully_core
from bitbully_databases import BitBullyDatabases


@cache
def _solver():
    solver = bitbully_core.BitBullyCore()
    if not solver.loadBook(BitBullyDatabases.get_database_path("12-ply-dist")):
        raise RuntimeError("BitBully could not load its opening database")
    return solver


def _position(moves):
    board = bitbully_core.BoardCore()
    if not all(board.play(column) for column in moves):
        raise ValueError(f"BitBully refuses the moves {moves}")
    return board


@cache
def reaches(moves, outcome):
    """Whether the side to move gets at least `outcome` (1, 0 or -1): one null-window search."""
    board = _position(moves)
    if outcome == -1:
        return True
    if board.hasWin():
        return False
    if board.movesLeft() == 0:
        return outcome == 0
    return board.canWin() or _solver().negamax(board, outcome - 1, outcome, 0) >= outcome


def outcome(moves):
    """1, 0 or -1 for the side to move."""
    return next(result for result in (1, 0, -1) if reaches(moves, result))


def move_reaches(moves, column, outcome):
    """Whether playing `column` gets at least `outcome`."""
    return outcome == -1 or not reaches((*moves, column), 1 - outcome)


def gives_away(moves, column):
    """Whether playing `column` turns a win into less, or a draw into a loss."""
    kept = next(result for result in (1, 0, -1) if move_reaches(moves, column, result))
    return kept < 1 and reaches(moves, kept + 1)
