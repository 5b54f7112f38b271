"""Stdin for `fourcast solve`: each position as soon as it is whole, for a file or a dialogue."""

from __future__ import annotations

import io
import os
import select
import sys
from collections.abc import Callable
from typing import IO, Any

from bot.notation.entries import Entry, Splitter
from bot.notation.written import Context
from bot.textfile import MAX_LINE_LENGTH, read_lines

_PAUSE_SECONDS = 0.2


class _Dialogue(io.RawIOBase):
    """A pipe or terminal that calls `on_pause` when its other end has stopped writing."""

    def __init__(self, descriptor: int, on_pause: Callable[[], None]) -> None:
        self._descriptor = descriptor
        self._on_pause = on_pause

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not select.select([self._descriptor], [], [], _PAUSE_SECONDS)[0]:
            self._on_pause()
        return os.readv(self._descriptor, [buffer])


def read_stdin(context: Context, answer: Callable[[Entry], None], blank_is_empty: bool) -> None:
    """Call `answer` for each entry. With `blank_is_empty`, a blank line is the empty board."""
    splitter = Splitter(context)

    def answer_all(entries: list[Entry]) -> None:
        for entry in entries:
            answer(entry)

    stream: IO[bytes] = sys.stdin.buffer
    if not stream.seekable():
        # `1234567` may be a game or the top of a grid, and its sender may be waiting for us.
        stream = io.BufferedReader(_Dialogue(stream.fileno(), lambda: answer_all(splitter.pause())))
    for number, line in read_lines(stream):
        if line == "" and blank_is_empty and not splitter.is_in_grid:
            answer_all([*splitter.finish(), Entry(number, "", context)])
        else:
            answer_all(splitter.feed(number, "?" * (MAX_LINE_LENGTH + 1) if line is None else line))
    answer_all(splitter.finish())
