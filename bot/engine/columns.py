"""Scoring every column within one limit, so that no hard column starves an easy one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bot.result import outcome_of

if TYPE_CHECKING:
    from collections.abc import Collection

    from bot.board import Board
    from bot.engine.inquiry import Inquiry
    from bot.result import Result

_FIRST_TURN_NODES = 4096
# Steep, since a turn that ends just short of a proof has held up the other columns for nothing.
_TURN_GROWTH = 16
# The search for a quick end comes before each turn, and is this many times shorter.
_QUICK_ENDS = 8
# Estimates leave the rest of the limit to the exact scores of the columns that are proven.
_ESTIMATES_END = 0.95


def score_all_columns(inquiry: Inquiry, board: Board, weak: bool) -> dict[int, Result]:
    """First who wins after each column, then estimates where that failed, then exact scores."""
    children = {column: board.play(column) for column in board.legal_moves}
    for child in children.values():
        # No move does better than its position, whose score the value table may hold.
        inquiry.learn(child, -inquiry.bounds(board)[1], inquiry.bounds(child)[1])
    _search_in_turns(inquiry, children.values(), inquiry.proof_share(board), weak=True)
    unproven = [c for c, child in children.items() if not _is_settled(inquiry, child, weak=True)]
    estimates = {
        column: inquiry.estimate(board, [column], _ESTIMATES_END, 1 / (len(unproven) - done))[1]
        for done, column in enumerate(unproven)
    }
    if not weak:
        proven = [child for column, child in children.items() if column not in estimates]
        _search_in_turns(inquiry, proven, 1, weak=False)
    return {
        c: inquiry.result(c, *inquiry.move_bounds(board, c), estimates.get(c, 0)) for c in children
    }


def _search_in_turns(inquiry: Inquiry, boards: Collection[Board], share: float, weak: bool) -> None:
    """Give each position ever longer turns, none of them more than half of what is left."""
    soft, nodes = not weak, _FIRST_TURN_NODES
    if inquiry.allowance.is_endless(soft):
        inquiry.allow_proofs(share, soft)
        for board in boards:
            inquiry.tighten(board, weak)
        return
    while boards:
        for board in boards:
            inquiry.allow_proofs(share, soft, 1 / _QUICK_ENDS / len(boards), nodes // _QUICK_ENDS)
            _find_quick_end(inquiry, board, weak)
        boards = [board for board in boards if not _is_settled(inquiry, board, weak)]
        for board in boards:
            part, most_nodes = (0.5, nodes) if len(boards) > 1 else (1, None)
            inquiry.allow_proofs(share, soft, part, most_nodes)
            inquiry.tighten(board, weak)
        if inquiry.stopped or inquiry.allowance.is_spent(share, soft):
            return
        nodes *= _TURN_GROWTH


def _find_quick_end(inquiry: Inquiry, board: Board, weak: bool) -> None:
    """Ask for the fastest win and loss still open. A search for any win can miss them for long."""
    while not _is_settled(inquiry, board, weak):
        lower, upper = inquiry.bounds(board)
        if inquiry.ask(board, upper) is None or inquiry.ask(board, lower + 1) is None:
            return


def _is_settled(inquiry: Inquiry, board: Board, weak: bool) -> bool:
    lower, upper = inquiry.bounds(board)
    return outcome_of(lower, upper) is not None if weak else lower == upper
