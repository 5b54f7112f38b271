"""Appending to an arena file so that a kill at any moment loses no finished game."""

from __future__ import annotations

import errno
import json
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from bot.errors import ResourceError, UnsupportedError
from bot.tools.arena.event import Event
from bot.tools.arena.game import Game
from bot.tools.arena.gamefile import event_line, game_line, numbered_lines, read_arena
from bot.tools.files import replace_file

DAMAGED_SUFFIX = ".damaged"


class Journal:
    """An event's file, open for appending. `games` holds what it has, by number."""

    def __init__(self, path: str, event: Event, open_files: ExitStack) -> None:
        self.event = event
        self.games: dict[int, Game] = {}
        self.damaged: dict[int, str] = {}  # the lines that were set aside
        self.newcomers: list[str] = []
        self._path = path
        self._stream = open_files.enter_context(_locked(path))
        header = event_line(event).encode()
        self._stream.seek(0)
        start = self._stream.read(len(header) + 1)
        if header.startswith(start):  # new, or killed before its first game
            _append(self._stream, header[len(start) :])
            return
        found = read_arena(path)
        try:
            self.event = found.event.continued_as(event)
        except UnsupportedError as error:
            raise UnsupportedError(f"{path}: {error}; match it, or choose another --out") from None
        self.games = {game.number: game for game in found.games}
        self.damaged = found.damaged
        self.newcomers = self.event.names[len(found.event.names) :]
        self._stream.seek(-1, os.SEEK_END)
        takes_more_lines = b"\0" not in start and self._stream.read(1) == b"\n"
        if self.damaged or self.newcomers or not takes_more_lines:
            self._rewrite()
            # The old file stays locked too, against an arena that opened it a moment ago.
            self._stream = open_files.enter_context(_locked(path))

    def append(self, game: Game) -> None:
        _append(self._stream, game_line(game, self.event.conditions.width).encode())
        self.games[game.number] = game

    def _rewrite(self) -> None:
        """Save the file again as UTF-8 lines, with the newcomers and without the damage."""
        kept: list[bytes] = []
        with open(self._path, "rb") as stream:
            for number, line in numbered_lines(stream):
                if number in self.damaged:
                    with open(self._path + DAMAGED_SUFFIX, "ab") as aside:
                        _append(aside, f"{line}\n".encode())
                elif self.newcomers:
                    kept.append(
                        (self._with_round(line) if kept else event_line(self.event)).encode()
                    )
                else:
                    kept.append(f"{line}\n".encode())
        replace_file(Path(self._path), b"".join(kept))

    def _with_round(self, line: str) -> str:
        """With more players, a game's round no longer follows from its number."""
        fields = json.loads(line)
        fields["round"] = self.games[fields["game"]].round
        return json.dumps(fields, separators=(",", ":")) + "\n"


@contextmanager
def open_journal(path: str, event: Event) -> Iterator[Journal]:
    """Create the file or pick it up where it stopped, and keep other arenas out of it."""
    if os.path.exists(path) and not os.path.isfile(path):
        raise UnsupportedError(f"{path} is not a regular file")
    with ExitStack() as open_files:
        yield Journal(path, event, open_files)


@contextmanager
def _locked(path: str) -> Iterator[BinaryIO]:
    with open(path, "a+b") as stream:
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError as error:
                if error.errno == errno.EWOULDBLOCK:  # other errors: a file system without locks
                    raise ResourceError(f"another arena is writing to {path}") from None
        yield stream


def _append(stream: BinaryIO, data: bytes) -> None:
    stream.write(data)
    stream.flush()
    os.fsync(stream.fileno())
