"""One seat of Kaggle's ConnectX, where the referee calls a function instead of writing lines."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING

from bot.agents import create_agent
from bot.clock import allot
from bot.errors import FourcastError, UnsupportedError
from bot.limits import Limit
from bot.protocols.messages import Field
from bot.report import Reporter, describe_move
from bot.state import MatchState

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from bot.board import Board

# Of the time that each move gets free. Only securing the result may draw on the overage.
_OPTIONAL_SHARE = 0.5


class KaggleSeat:
    """Answers every call with an open column, whatever the rules and whatever goes wrong."""

    def __init__(self) -> None:
        self._agent = create_agent("perfect", warn=self._warn)
        self._state = MatchState()
        self._warnings: set[str] = set()

    def move(self, observation: Mapping[str, Any], configuration: Mapping[str, Any]) -> int:
        cells = tuple(observation["board"])
        width, inarow = configuration.get("columns", 7), configuration.get("inarow", 4)
        try:
            if inarow != 4:
                raise UnsupportedError(f"inarow is {inarow}, and the engine plays only 4 in a row")
            overage = observation.get("remainingOverageTime", 0)
            return self._search(cells, width, configuration.get("actTimeout", 2), overage)
        except Exception as error:  # a poor move may still win, and an exception loses
            cause = str(error) if isinstance(error, FourcastError) else repr(error)
            self._warn(f"{cause}; looking just one move ahead")
            mark = observation.get("mark") or 1 + (len(cells) - cells.count(0)) % 2
            return plain_move(cells, width, inarow, mark)

    def _search(self, cells: tuple[int, ...], width: int, free: float, overage: float) -> int:
        started = time.monotonic()
        size = width, len(cells) // width
        if size != (self._state.board.width, self._state.board.height):
            self._state = MatchState(size)
        state, game = self._state, self._state.game
        state.apply_field(Field(cells, width))
        if state.game != game:
            self._agent.new_game()
        board = state.board
        result = self._agent.choose(board, allot_kaggle(free, overage, board), state.history)
        if result.column is None or result.column not in board.legal_moves:
            raise ValueError(f"the agent chose column {result.column}, which is not open")
        seconds, kernel = time.monotonic() - started, self._agent.kernel_name(board)
        Reporter(sys.stderr).say(describe_move(board, str(result.column), result, seconds, kernel))
        return result.column

    def _warn(self, cause: str) -> None:
        if cause not in self._warnings:
            self._warnings.add(cause)
            Reporter(sys.stderr).warn(cause)  # The referee replaces sys.stderr for each call.


def allot_kaggle(free_seconds: float, overage_seconds: float, board: Board) -> Limit:
    """The limits for one move, when time beyond `free_seconds` comes out of the overage."""
    bank_ms = 1000 * (free_seconds + max(overage_seconds, 0))
    hard = allot(bank_ms, 1000 * free_seconds, bank_ms, board).seconds or 0.0
    return Limit(seconds=hard, soft_seconds=min(hard, _OPTIONAL_SHARE * free_seconds))


def plain_move(cells: Sequence[int], width: int, inarow: int, mark: int) -> int:
    """For any size and line length: win, else block, else a central move that sets up no win."""
    height = len(cells) // width

    def completes(player: int, column: int, row: int) -> bool:
        def run(across: int, down: int) -> int:
            x, y, length = column + across, row + down, 0
            while 0 <= x < width and 0 <= y < height and cells[y * width + x] == player:
                x, y, length = x + across, y + down, length + 1
            return length

        directions = (1, 0), (0, 1), (1, 1), (1, -1)
        return row >= 0 and any(1 + run(x, y) + run(-x, -y) >= inarow for x, y in directions)

    def promise(column: int) -> tuple[bool, bool, bool, int]:
        row = max(row for row in range(height) if not cells[row * width + column])
        wins, blocks = completes(mark, column, row), completes(3 - mark, column, row)
        safe = not completes(3 - mark, column, row - 1)
        return wins, blocks, safe, -abs(2 * column + 1 - width)

    return max((column for column in range(width) if not cells[column]), key=promise, default=0)
