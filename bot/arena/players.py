"""The kinds of player that the referee can seat: a function, an agent or a shell command."""

from __future__ import annotations

import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

from bot.agents import create_agent
from bot.arena.conditions import Conditions
from bot.arena.dialects import DIALECTS
from bot.arena.game import Fault
from bot.arena.process import BotProcess
from bot.arena.rules import Position
from bot.board import Board
from bot.clock import allot, allot_turn
from bot.errors import UnsupportedError
from bot.limits import Limit


@dataclass(frozen=True)
class Request:
    conditions: Conditions
    position: Position
    allowed_ms: int
    retry: bool
    steal: bool  # whether STEAL is a legal answer


class Player(ABC):
    """One side of a game. An instance can play any number of games, one at a time."""

    attempts = 1
    knows_steal = True
    timed = True

    def __init__(self, name: str) -> None:
        self.name = name
        self.stderr = ""  # of the last game
        self.reply: str | None = None  # the last answer as text

    def start(self, conditions: Conditions, seat: int) -> None:
        """Get ready for a game, off the clock."""
        self.stderr = ""

    @abstractmethod
    def move(self, request: Request) -> int:
        """Return a column or STEAL, or raise Fault."""

    def replied(self, position: Position) -> None:  # noqa: B027
        """See the position after its own reply."""

    def finish(self) -> None:  # noqa: B027
        """Release whatever the game needed."""


class FunctionPlayer(Player):
    """Plays `choose(board, limit, history)`, in this process."""

    def __init__(self, name: str, choose: Callable[[Board, Limit, list[int]], int | None]) -> None:
        super().__init__(name)
        self._choose = choose

    def move(self, request: Request) -> int:
        history = request.position.moves
        board = Board(history, request.conditions.width, request.conditions.height)
        try:
            column = self._choose(board, _limit(request, board), history)
        except Exception as error:
            self.stderr = traceback.format_exc()
            raise Fault("crash", f"raised {type(error).__name__}: {error}") from error
        self.reply = repr(column)
        if not isinstance(column, int):
            raise Fault("illegal", "it is not a column")
        return column


class AgentPlayer(FunctionPlayer):
    """Plays the agent NAME[:key=value,...], in this process."""

    def __init__(self, spec: str, seed: int | None = None, name: str | None = None) -> None:
        self.agent = create_agent(spec, seed)
        agent = self.agent  # not through self: a cycle would keep each game's table alive
        super().__init__(
            name or spec, lambda board, limit, history: agent.choose(board, limit, history).column
        )

    def start(self, conditions: Conditions, seat: int) -> None:
        super().start(conditions, seat)
        self.agent.new_game()


class CommandPlayer(Player):
    """Runs a shell command afresh for each game, and speaks a platform's protocol to it."""

    _process: BotProcess

    def __init__(
        self,
        command: str,
        protocol: str = "riddles",
        name: str | None = None,
        cwd: str | None = None,
    ) -> None:
        super().__init__(name or command)
        self._command = command
        self._cwd = cwd
        self._dialect = DIALECTS[protocol]
        self.attempts = self._dialect.attempts
        self.knows_steal = self._dialect.knows_steal

    def start(self, conditions: Conditions, seat: int) -> None:
        super().start(conditions, seat)
        if self.knows_steal and (conditions.width, conditions.height) != (9, 7):
            raise UnsupportedError(f"{self.name} speaks CodinGame, which is played on 9x7 only")
        self._process = BotProcess(self._command, self._cwd)
        self._process.tell(self._dialect.greeting(conditions, seat))

    def move(self, request: Request) -> int:
        lines = self._dialect.request(
            request.position, request.allowed_ms, request.retry, request.steal
        )
        self.reply = self._process.ask(lines, request.allowed_ms / 1000)
        action = self._dialect.parse(self.reply)
        if action is None:
            raise Fault("illegal", f"a reply looks like {self._dialect.reply(3)!r}")
        return action

    def replied(self, position: Position) -> None:
        self._process.tell(self._dialect.echo(position))

    def finish(self) -> None:
        self._process.close()
        self.stderr = self._process.stderr


def _limit(request: Request, board: Board) -> Limit:
    clock = request.conditions.clock
    if clock.banked:
        return allot(request.allowed_ms, clock.move_ms, clock.start_ms, board)
    return allot_turn(request.allowed_ms)
