"""A stderr that never makes its writer wait, for referees that do not read it."""

from __future__ import annotations

import io
import os
import select
import sys
from contextlib import contextmanager, redirect_stderr, suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterator

_MOST_BYTES = 1_000_000
# A pipe that is ready for writing takes this much without blocking, on every system.
_PIECE_BYTES = 512
# How long a finished match waits for a reader that has fallen behind.
_LAST_WORDS_SECONDS = 1.0


@contextmanager
def stderr_without_waiting() -> Iterator[None]:
    original = sys.__stderr__
    if original is None or sys.stderr is not original:  # then it is no referee's pipe
        yield
        return
    backlog = Backlog(original.fileno())
    with redirect_stderr(backlog):
        yield
    backlog.drain(_LAST_WORDS_SECONDS)


class Backlog(io.TextIOBase):
    """Writes lines to a descriptor while it takes them, and keeps up to 1 MB of them for later.

    The descriptor stays blocking, since other processes may share it.
    """

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._waiting = bytearray()

    def write(self, text: str) -> int:
        if len(self._waiting) < _MOST_BYTES:
            self._waiting += text.encode(errors="backslashreplace")
        if text.endswith("\n"):
            self.drain(0)
        return len(text)

    def drain(self, patience_seconds: float) -> None:
        """Write what is waiting, until the reader has taken nothing for this long."""
        waiting, descriptor = self._waiting, self._descriptor
        with suppress(OSError):
            while waiting and select.select([], [descriptor], [], patience_seconds)[1]:
                end = waiting.rfind(b"\n", 0, _PIECE_BYTES) + 1 or _PIECE_BYTES
                del waiting[: os.write(descriptor, waiting[:end])]
