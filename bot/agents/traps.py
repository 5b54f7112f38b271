"""Choose, among moves that keep a lost or drawn result, the one most likely to cause an error.

The search is an expectimax. We take the move with the most expected points; the opponent's reply
is drawn from the model in bot/agents/fallible.py, and the solver says which replies are errors.
The tree grows where a look is most likely to change the choice, until the limit ends it.
"""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

import engine_ext
from bot.agents.allowance import least
from bot.agents.fallible import FallibleModel

if TYPE_CHECKING:
    from collections.abc import Sequence

    from bot.agents.fallible import Impression
    from bot.board import Board
    from bot.engine import Engine
    from bot.inquiry import Inquiry
    from bot.limits import Limit

# A reply less likely than this is not worth a proof.
_RARE = 0.06
# How many points a barely explored move may turn out better than it looks.
_CURIOSITY = 0.25
# With less than this at stake, a line is not followed, nor the caller's first choice overruled.
_NEGLIGIBLE = 0.005
# About 25 MB of tree.
_MAX_POSITIONS = 10000


def choose_trap(engine: Engine, board: Board, columns: Sequence[int], limit: Limit) -> int:
    """Return the one of `columns` after which a fallible opponent is most likely to go wrong.

    The first must keep the result; another is chosen only if it is proven to do as well. The
    first is also the answer in a won position, on the pure-Python kernel, and if `limit` is too
    short. Under a node limit the choice depends only on the arguments and the engine's table.
    """
    return search_traps(engine, board, columns, limit)[0]


def search_traps(
    engine: Engine, board: Board, columns: Sequence[int], limit: Limit
) -> tuple[int, int]:
    """As `choose_trap`, but return the nodes spent too."""
    seconds = least(limit.seconds, limit.soft_seconds)
    deadline = None if seconds is None else time.monotonic() + seconds
    native = engine_ext.load_native("lookahead", board.width, board.height)
    if len(columns) < 2 or native is None or engine.kernel_name(board) == "python":
        return columns[0], 0
    model = FallibleModel(native, board.width, board.height)
    with engine._inquiry(board, limit) as inquiry:
        inquiry.allow_refinement()
        search = _TrapSearch(inquiry, model, deadline, limit.nodes)
        return search.choose(board, columns), search.nodes


class _LimitReached(Exception):
    """Unwinds the search. Whatever was being added to the tree is dropped."""


class _OurTurn:
    """A position with us to move, and its `outcome` for us under perfect play."""

    __slots__ = ("board", "outcome", "points", "moves", "visits", "settled")

    def __init__(self, board: Board, outcome: int, points: float, settled: bool = False) -> None:
        self.board = board
        self.outcome = outcome
        self.points = points
        self.moves: dict[int, _TheirTurn] = {}
        self.visits = 0
        self.settled = settled

    def update(self) -> None:
        self.points = max(move.points for move in self.moves.values())
        self.settled = all(move.settled for move in self.moves.values())
        self.visits += 1

    def most_promising(self) -> _TheirTurn:
        return max(
            (move for move in self.moves.values() if not move.settled),
            key=lambda move: move.points + _CURIOSITY * (self.visits**0.5 / move.visits) ** 0.5,
        )


class _TheirTurn:
    """A position with the opponent to move, as the chance of each reply and where it leads."""

    __slots__ = ("replies", "points", "visits", "settled")

    def __init__(self, replies: list[tuple[float, _OurTurn]]) -> None:
        total = sum(odds for odds, _ in replies)
        self.replies = [(odds / total, turn) for odds, turn in replies]
        self.visits = 0
        self.update()

    def update(self) -> None:
        self.points = sum(chance * turn.points for chance, turn in self.replies)
        self.settled = all(turn.settled for _, turn in self.replies)
        self.visits += 1

    def least_known(self) -> _OurTurn:
        open_replies = (reply for reply in self.replies if not reply[1].settled)
        return max(open_replies, key=lambda reply: reply[0] / (reply[1].visits + 1))[1]


class _TrapSearch:
    def __init__(
        self, inquiry: Inquiry, model: FallibleModel, deadline: float | None, nodes: int | None
    ) -> None:
        self._inquiry = inquiry
        self._model = model
        self._deadline = deadline
        self._max_nodes = nodes
        self._their_turns: dict[Board, _TheirTurn] = {}
        model.set_seconds(None if deadline is None else deadline - time.monotonic())

    @property
    def nodes(self) -> int:
        return self._inquiry._nodes + self._model.nodes

    def choose(self, board: Board, columns: Sequence[int]) -> int:
        root = _OurTurn(board, -1, 0.0)
        try:
            root.outcome = self._outcome(board, columns[0], 1)
            if root.outcome > 0 or columns[0] not in board.safe_moves:
                return columns[0]
            self._add_moves(root, columns, root.moves)
            root.update()
            while len(root.moves) > 1 and not root.settled:
                self._deepen(root)
        except _LimitReached:
            pass
        return max(
            root.moves or columns[:1],
            key=lambda column: _worth(root, column) + _NEGLIGIBLE * (column == columns[0]),
        )

    def _deepen(self, turn: _OurTurn) -> None:
        """Add our moves at the one leaf below `turn` that matters most."""
        self._check_limits()
        if not turn.moves:
            moves: dict[int, _TheirTurn] = {}
            self._add_moves(turn, turn.board.safe_moves, moves)
            turn.moves = moves
        elif not all(move.settled for move in turn.moves.values()):  # as a transposition may do
            move = turn.most_promising()
            self._deepen(move.least_known())
            move.update()
        turn.update()

    def _add_moves(
        self, turn: _OurTurn, columns: Sequence[int], moves: dict[int, _TheirTurn]
    ) -> None:
        """Put into `moves` those of `columns` that keep the result."""
        safe_moves = turn.board.safe_moves
        for column in columns:
            if column in safe_moves and (turn.outcome < 0 or self._reaches(turn.board, column, 0)):
                board = turn.board.play(column)
                if board not in self._their_turns:
                    self._their_turns[board] = _TheirTurn(self._replies(board, turn.outcome))
                moves[column] = self._their_turns[board]

    def _replies(self, board: Board, outcome: int) -> list[tuple[float, _OurTurn]]:
        """The odds of each reply and where it leads, given our `outcome` before it."""
        self._check_limits()
        if board.is_over:
            return [(1.0, _OurTurn(board, 0, 0.5, settled=True))]
        impressions = self._model.impressions(board)
        if impressions is None:
            raise _LimitReached
        appeals = [impression.appeal() for impression in impressions]
        rare = min(_RARE * sum(appeals), max(appeals))
        replies = []
        for impression in impressions:
            odds = impression.appeal()
            if odds < rare:
                turn = _OurTurn(board, outcome, impression.hope(outcome), settled=True)
            else:
                turn = self._after_reply(board, impression, outcome, len(impressions) == 1)
            if turn.outcome > outcome:
                odds *= impression.error_discount()
            replies.append((odds, turn))
        return replies

    def _after_reply(
        self, board: Board, impression: Impression, outcome: int, forced: bool
    ) -> _OurTurn:
        if not forced:
            outcome = -(
                impression.seen_outcome or self._outcome(board, impression.column, -outcome)
            )
        board = board.play(impression.column)
        if outcome > 0 or not board.safe_moves:
            return _OurTurn(board, outcome, (outcome + 1) / 2, settled=True)
        points = impression.hope(outcome)
        return _OurTurn(board, outcome, points, points - (outcome + 1) / 2 < _NEGLIGIBLE)

    def _outcome(self, board: Board, column: int, at_best: int) -> int:
        """Win, draw or loss for the side that plays `column`, known to be `at_best` or worse."""
        while at_best >= 0 and not self._reaches(board, column, at_best):
            at_best -= 1
        return at_best

    def _reaches(self, board: Board, column: int, target: int) -> bool:
        reached = self._inquiry._reaches(board, column, target)
        if reached is None:
            raise _LimitReached
        return reached

    def _check_limits(self) -> None:
        if (
            len(self._their_turns) >= _MAX_POSITIONS
            or (self._max_nodes is not None and self.nodes >= self._max_nodes)
            or (self._deadline is not None and time.monotonic() >= self._deadline)
        ):
            raise _LimitReached


def _worth(root: _OurTurn, column: int) -> float:
    return root.moves[column].points if column in root.moves else 0.0
