"""A Kaggle submission as a player, in a process of its own."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import sys
import tarfile
import tempfile
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from bot.errors import MalformedError
from bot.tools.arena.conditions import MAX_CLOCK_MS, Conditions
from bot.tools.arena.event import KAGGLE
from bot.tools.arena.game import Cause, ForfeitError, Notes
from bot.tools.arena.players import CommandPlayer, Request
from bot.tools.arena.timing import Deadline

_ARCHIVE_SUFFIXES = (".tar.gz", ".tgz")
SUFFIXES = (".py", *_ARCHIVE_SUFFIXES)
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_ARCHIVE_ENTRIES = 10_000
SAVED_LOG_CHARACTERS = 4096
_HOST = Path(__file__).resolve().with_name("kaggle_host.py")


def split_function(spec: str) -> tuple[str, str]:
    """FILE[:FUNCTION] as the file, and the function or ''."""
    found = re.fullmatch(r"(.+):(\w+)", spec, re.DOTALL)
    return (found[1], found[2]) if found and not os.path.exists(spec) else (spec, "")


def is_archive(file: str) -> bool:
    return file.lower().endswith(_ARCHIVE_SUFFIXES)


def unpack(archive: str, folder: str) -> None:
    """Unpack a submission's plain files."""
    size = 0
    try:
        with tarfile.open(archive) as entries:
            for count, entry in enumerate(entries, 1):
                size += entry.size
                if size > MAX_UNPACKED_BYTES or count > MAX_ARCHIVE_ENTRIES:
                    limits = f"{MAX_UNPACKED_BYTES // 10**6} MB or {MAX_ARCHIVE_ENTRIES} files"
                    raise MalformedError(f"{archive} holds over {limits}")
                if os.path.isabs(entry.name) or ".." in Path(entry.name).parts:
                    raise MalformedError(f"{archive} has a file outside its folder: {entry.name!r}")
                if entry.isfile() and (content := entries.extractfile(entry)):
                    path = Path(folder, entry.name)
                    path.parent.mkdir(parents=True, exist_ok=True)
                    with path.open("wb") as copy:
                        shutil.copyfileobj(content, copy)
                    path.chmod(0o600 | entry.mode & 0o100)
    except (tarfile.TarError, EOFError, zlib.error, OSError) as error:
        cause = getattr(error, "strerror", None) or "it is not a whole .tar.gz"
        raise MalformedError(f"cannot unpack {archive}: {cause}") from None
    if not os.path.isfile(os.path.join(folder, "main.py")):
        raise MalformedError(f"{archive} has no main.py at its root")


class KagglePlayer(CommandPlayer):
    """Plays FILE[:FUNCTION], loaded afresh for each game. Loading is on the clock; Python's own
    start is not."""

    def __init__(
        self,
        spec: str | Path,
        name: str | None = None,
        seed: int = 0,
        python: Sequence[str] = (sys.executable,),
        environment: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(str(spec), KAGGLE, name)
        self._file, self._function = split_function(str(spec))
        self._seed = seed
        settings = (f"{key}={value}" for key, value in (environment or {}).items())
        self._host = ["env", *settings, *python, "-B", "-u", str(_HOST)]

    def start(self, conditions: Conditions, seat: int) -> None:
        main = os.path.abspath(self._file)
        if is_archive(self._file):
            self._scratch = tempfile.mkdtemp(prefix="fourcast-")
            main = os.path.join(self._scratch, "main.py")
        self._command = "exec " + shlex.join([*self._host, main, self._function, str(self._seed)])
        super().start(conditions, seat)
        self._failure: tuple[Cause, str] | None = None
        try:
            if self._scratch:
                unpack(self._file, self._scratch)
            self._process.listen(Deadline(MAX_CLOCK_MS))
        except MalformedError as error:
            self._failure = "crash", str(error)
        except ForfeitError as error:
            self._failure = error.cause, error.detail

    def move(self, request: Request) -> int:
        if self._failure:
            raise ForfeitError(*self._failure)
        return super().move(request)

    def finish(self) -> None:
        super().finish()
        if self._scratch:
            self.stderr = self.stderr.replace(self._scratch, self._file)

    def notes(self) -> Notes:
        return replace(super().notes(), log=self.stderr[-SAVED_LOG_CHARACTERS:])

    def _action_in(self, reply: str) -> int:
        if reply.startswith("!"):
            raise ForfeitError("crash", f"raised {reply[1:]}")
        if reply == "None":
            self._note("no column", reply)
            return 0
        action = self._dialect.parse(reply)
        if action is None:
            raise ForfeitError("illegal", "Kaggle takes only a column as a plain int")
        return action
