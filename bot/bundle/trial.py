"""A game against an unpacked upload, in an interpreter that can see nothing of this package."""

from __future__ import annotations

import os
import random
import re
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Protocol

from bot.arena.conditions import Conditions
from bot.arena.dialects import DIALECTS
from bot.arena.rules import STEAL, Position
from bot.board import Board
from bot.bundle.rules import require

# No site-packages, no PYTHON* variables, no script folder on the path, and nothing written.
ISOLATION = ("-I", "-S", "-B")
# The upload is told of a short clock but not held to it: a busy machine must not fail the check.
_PATIENCE_SECONDS = 180
_MOVE_LINE = re.compile(r"fourcast: move \d+: .*?(?:kernel (\S+))?")
_FALLBACK_NOTICE = "the native kernel did not load"


@dataclass(frozen=True)
class Trial:
    kernel: str
    peak_bytes: int | None  # None where the system does not tell
    notice: str  # why the native kernel did not load, if it did not


class Referee(Protocol):
    """The words of one platform."""

    def prompt(self, position: Position) -> list[str]: ...

    def parse(self, reply: str) -> int | None: ...


class LineReferee:
    """A platform that speaks in lines, to the first player."""

    def __init__(self, conditions: Conditions) -> None:
        self._conditions = conditions
        self._dialect = DIALECTS[conditions.platform]

    def prompt(self, position: Position) -> list[str]:
        lines = self._dialect.request(position, self._conditions.clock.start_ms, False, False)
        return lines if position.moves else self._dialect.greeting(self._conditions, 0) + lines

    def parse(self, reply: str) -> int | None:
        return self._dialect.parse(reply)


def play_trial(
    python: str,
    arguments: Sequence[str | Path],
    referee: Referee,
    size: tuple[int, int],
    force_fallback: bool = False,
) -> Trial:
    """Let the upload move first against safe random moves. Raises BundleError if it goes wrong."""
    environment = {key: value for key, value in os.environ.items() if key != "FOURCAST_KERNEL"}
    if force_fallback:
        environment["FOURCAST_KERNEL"] = "python"
    with tempfile.TemporaryFile() as log:
        with _running([python, *ISOLATION, *arguments], environment, log) as process:
            fault = _play(lambda lines: _ask(process, lines), referee, size)
            peak_bytes = _peak_bytes(process.pid)
        log.seek(0)
        lines = log.read().decode(errors="replace").splitlines()

    moves = [found for line in lines if (found := _MOVE_LINE.fullmatch(line))]
    notices = [line for line in lines if _FALLBACK_NOTICE in line]
    complaints = [line for line in lines if not _MOVE_LINE.fullmatch(line) and line not in notices]
    problems = [fault, *(f"it wrote {line!r}" for line in complaints[-1:])]
    rule = "an upload plays a whole game with legal moves and no errors"
    require(not any(problems), rule, f"on {python}, " + " and ".join(filter(None, problems)))
    kernel = next((found[1] for found in reversed(moves) if found[1]), "unknown")
    return Trial(kernel, peak_bytes, "".join(notices))


def _play(ask: Callable[[list[str]], str], referee: Referee, size: tuple[int, int]) -> str:
    """Play a game, and return what the upload did wrong, if anything."""
    position, chooser = Position(*size, ()), random.Random(0)
    while not position.is_over:
        board = Board(position.moves, *size)
        if position.seat:
            position.play(chooser.choice(board.safe_moves or board.legal_moves))
            continue
        reply = ask(referee.prompt(position))
        column = referee.parse(reply)
        if column is None or column == STEAL or column not in board.legal_moves:
            said = f"it replied {reply!r}" if reply else "it gave no reply"
            return f"{said} at move {board.discs + 1}"
        position.play(column)
    return ""


@contextmanager
def _running(
    command: list[str | Path], environment: dict[str, str], log: IO[bytes]
) -> Iterator[subprocess.Popen[bytes]]:
    with tempfile.TemporaryDirectory() as elsewhere:
        process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            bufsize=0,
            cwd=elsewhere,
            env=environment,
        )
        watchdog = threading.Timer(_PATIENCE_SECONDS, process.kill)
        watchdog.start()
        try:
            yield process
            process.communicate()
        finally:
            watchdog.cancel()
            process.kill()
            process.wait()


def _ask(process: subprocess.Popen[bytes], lines: list[str]) -> str:
    assert process.stdin and process.stdout
    with suppress(BrokenPipeError):
        process.stdin.write("".join(f"{line}\n" for line in lines).encode())
    return process.stdout.readline(200).decode(errors="replace").rstrip("\r\n")


def _peak_bytes(process_id: int) -> int | None:
    with suppress(OSError):
        status = Path(f"/proc/{process_id}/status").read_text()
        if found := re.search(r"VmHWM:\s*(\d+) kB", status):
            return 1024 * int(found[1])
    return None
