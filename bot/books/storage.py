"""Files that survive a crash: whole-file replacement, and the checkpoint of a build."""

from __future__ import annotations

import json
import os
import zlib
from pathlib import Path
from typing import Any

from bot.errors import BookError
from bot.textfile import read_text

CHECKPOINT_VERSION = 1
MAX_CHECKPOINT_BYTES = 256_000_000
_FORMAT = "fourcast-checkpoint"


def check_writable(path: Path) -> None:
    """Fail now, not after hours of search, if a file cannot be put at `path`."""
    folder = path.resolve().parent
    if path.exists() and not path.is_file():
        raise BookError(f"cannot write {path}: it is not a regular file")
    if not folder.is_dir():
        raise BookError(f"cannot write {path}: there is no folder {folder}")
    if not os.access(folder, os.W_OK):
        raise BookError(f"cannot write {path}: its folder is read-only")


def replace_file(path: Path, data: bytes) -> None:
    """Write so that a reader, or a crash, sees either the old file or the new."""
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with open(draft, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


class Checkpoint:
    """Finished jobs, as text: a JSON header, then a line of CRC-32 and JSON for each.

    `build` names everything that the results depend on. A line that fails its CRC, such as one
    cut by `kill -9`, is dropped, and its job is done again.
    """

    def __init__(self, path: Path, build: dict[str, str]) -> None:
        check_writable(path)
        self._path = path
        self.results: dict[str, Any] = {}
        self.damaged_lines = 0
        text = read_text(path, MAX_CHECKPOINT_BYTES) if path.exists() else ""
        lines = [line.strip() for line in text.splitlines() if line.strip()]
        if lines:
            self._check_header(lines[0], build)
        for line in lines[1:]:
            self._read(line)
        self._header = json.dumps({"format": _FORMAT, "version": CHECKPOINT_VERSION, **build})
        self._rewritten = False

    def add(self, job: str, result: object) -> None:
        if not self._rewritten:
            # So that new lines follow neither half a line nor another encoding.
            kept = "".join(_line(*pair) for pair in self.results.items())
            replace_file(self._path, f"{self._header}\n{kept}".encode())
            self._rewritten = True
        with open(self._path, "a", encoding="ascii") as file:
            file.write(_line(job, result))

    def _check_header(self, line: str, build: dict[str, str]) -> None:
        try:
            header = json.loads(line)
        except (ValueError, RecursionError):
            header = None
        if not isinstance(header, dict) or header.get("format") != _FORMAT:
            raise BookError(f"{self._path}: not a checkpoint of a book build")
        for name, expected in {"version": CHECKPOINT_VERSION, **build}.items():
            if header.get(name) != expected:
                raise BookError(
                    f"{self._path}: the checkpoint's {name} is {header.get(name)!r:.120}, but this "
                    f"build's is {expected!r}; delete it or give another --checkpoint"
                )

    def _read(self, line: str) -> None:
        checksum, _, payload = line.partition(" ")
        if payload and checksum == _checksum(payload):
            job, result = json.loads(payload)
            self.results[job] = result
        else:
            self.damaged_lines += 1


def _checksum(payload: str) -> str:
    return f"{zlib.crc32(payload.encode()):08x}"


def _line(job: str, result: object) -> str:
    payload = json.dumps([job, result], separators=(",", ":"))
    return f"{_checksum(payload)} {payload}\n"
