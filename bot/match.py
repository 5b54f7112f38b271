"""The match loop: the only place that reads the referee, replies, and catches errors."""

from __future__ import annotations

import errno
import os
import sys
import time
from typing import TYPE_CHECKING

from bot.clock import allot, allot_turn
from bot.errors import FourcastError
from bot.protocols import open_wire
from bot.protocols.codingame import STEAL_REPLY
from bot.protocols.messages import Fault, Field, Request, Setting
from bot.report import Reporter, describe_move
from bot.state import MatchState
from bot.textfile import LINE_TOO_LONG, read_lines

if TYPE_CHECKING:
    from typing import IO, TextIO

    from bot.agents.base import Agent
    from bot.limits import Limit
    from bot.protocols.messages import Message, Wire
    from bot.result import Result

_WAITING_NOTICE = (
    "waiting for a referee's lines on stdin, such as `action move 10000`.\n"
    "Try `fourcast play` for a game or `fourcast --help` for the rest. Ctrl-D quits."
)
# Where a request's bank cannot be read and no setting says what it must at least be.
_ASSUMED_BANK_MS = 200


class Match:
    """Answers every request in a stream of lines, whatever else the stream holds."""

    def __init__(
        self,
        agent: Agent,
        reporter: Reporter,
        protocol: str | None = None,
        verbose: bool = False,
        start_up_ms: float = 0.0,
    ) -> None:
        self._agent = agent
        self._reporter = reporter
        self._protocol = protocol
        self._verbose = verbose
        self._start_up_ms = start_up_ms
        self._state = MatchState()
        self._game: int | None = None
        self._line_number = 0
        self._line_arrived = 0.0

    def play(self, source: IO[bytes], sink: TextIO) -> None:
        """Play until `source` ends. Raises OSError if a stream fails."""
        wire = None
        for number, line in read_lines(source):
            self._line_number, self._line_arrived = number, time.monotonic()
            if line is None:
                self._warn(LINE_TOO_LONG)
            elif line.strip():
                wire = wire or open_wire(self._protocol, line)
                for message in wire.read(line):
                    self._handle(message, wire, sink)

    def _handle(self, message: Message, wire: Wire, sink: TextIO) -> None:
        try:
            if isinstance(message, Setting):
                self._state.apply_setting(message)
            elif isinstance(message, Field):
                self._state.apply_field(message)
            elif isinstance(message, Fault):
                self._warn(message.cause)
        except FourcastError as error:
            self._warn(str(error))
        if isinstance(message, Request):
            self._answer(message, wire, sink)

    def _answer(self, request: Request, wire: Wire, sink: TextIO) -> None:
        try:
            reply, result = self._decide(request, wire)
        except Exception as error:  # a poor move may still win, and a missing one loses
            self._warn(f"the search failed with {type(error).__name__}: {error}")
            reply, result = wire.reply(self._emergency_column()), None
        sink.write(reply + "\n")
        sink.flush()
        if self._verbose:
            self._explain(reply, result)

    def _decide(self, request: Request, wire: Wire) -> tuple[str, Result | None]:
        """The reply, and the agent's result if the reply came from it."""
        state = self._state
        board = state.board
        first_request = self._game is None
        if not first_request and self._game != state.game:
            self._agent.new_game()
        self._game = state.game

        if board.is_over:
            self._warn("a move is requested, but the game is over")
            return wire.reply(self._emergency_column()), None
        if request.steal_rule and board.discs <= 1:
            reply = self._open_under_steal_rule(request, wire)
            if reply is not None:
                return reply, None
        result = self._agent.choose(board, self._limit(request, first_request), state.history)
        if result.column not in board.legal_moves:
            raise ValueError(f"the agent chose column {result.column}, which is not open")
        if result.column not in state.open_columns:
            return wire.reply(self._emergency_column()), None
        return wire.reply(result.column), result

    def _open_under_steal_rule(self, request: Request, wire: Wire) -> str | None:
        from bot.agents.steal import first_move, should_steal

        board = self._state.board
        # Asking for its name loads the kernel, in the one turn that has time to spare.
        self._agent.kernel_name(board)
        if board.discs == 1:
            return STEAL_REPLY if request.may_steal and should_steal(board) else None
        column = first_move(board.width, board.height)
        return wire.reply(column) if column in self._state.open_columns else None

    def _limit(self, request: Request, first_request: bool) -> Limit:
        state = self._state
        time_ms = request.time_ms
        if time_ms is None:
            # The bank is never below the increment, unless its cap is.
            known = [ms for ms in (state.increment_ms, state.timebank_ms) if ms]
            time_ms = min([*known, _ASSUMED_BANK_MS])
        # A move may take a third of the bank, so start-up costs three times its length in bank.
        left_ms = max(time_ms - 3 * self._start_up_ms, time_ms / 2) if first_request else time_ms
        if request.banked:
            return allot(left_ms, state.increment_ms, state.timebank_ms, state.board)
        return allot_turn(left_ms)

    def _emergency_column(self) -> int:
        """An open column without a search: a win, else a safe move, else the most central."""
        board = self._state.board
        wins, safe = board.winning_moves, board.safe_moves
        return min(
            self._state.open_columns or range(board.width),
            key=lambda c: (c not in wins, c not in safe, abs(2 * c + 1 - board.width)),
        )

    def _explain(self, reply: str, result: Result | None) -> None:
        seconds = time.monotonic() - self._line_arrived
        board = self._state.board
        try:
            kernel = self._agent.kernel_name(board)
        except Exception:  # the failure was reported when the search needed the kernel
            kernel = "none"
        self._reporter.say(describe_move(board, reply, result, seconds, kernel))

    def _warn(self, cause: str) -> None:
        self._reporter.warn(cause, self._line_number)


def play_match(agent: Agent, protocol: str | None = None, verbose: bool = False) -> int:
    """Play on stdin and stdout until either closes, and return the exit status."""
    if sys.stdin is None or sys.stdout is None:
        return 0
    reporter = Reporter(sys.stderr)
    if sys.stdin.isatty():
        reporter.say(_WAITING_NOTICE)
    # The referee's clock may run from the start of the process. Python cannot see that moment,
    # so the processor time stands in for it, with half as much again for a busy host.
    start_up_ms = 1500 * time.process_time()
    try:
        Match(agent, reporter, protocol, verbose, start_up_ms).play(sys.stdin.buffer, sys.stdout)
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        if not isinstance(error, ConnectionError) and error.errno != errno.EBADF:
            reporter.say(f"the match cannot go on: {error.strerror}")
            return 1
    finally:
        _discard_unwritable(sys.stdout)
        _discard_unwritable(sys.stderr)
    return 0


def _discard_unwritable(stream: TextIO | None) -> None:
    """Keep Python from failing at exit over text that it still holds for a closed stream."""
    if stream is None:
        return
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
