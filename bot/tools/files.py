"""Writing a file so that a reader, or a crash, sees either the old one or the whole new one."""

from __future__ import annotations

import os
from pathlib import Path

from bot.errors import ResourceError


def check_writable(path: Path) -> None:
    """Fail now, not after hours of work, if a file cannot be put at `path`."""
    folder = _destination(path).parent
    if path.exists() and not path.is_file():
        raise ResourceError(f"cannot write {path}: it is not a regular file")
    if not folder.is_dir():
        raise ResourceError(f"cannot write {path}: there is no folder {folder}")
    if not os.access(folder, os.W_OK):
        raise ResourceError(f"cannot write {path}: its folder is read-only")


def replace_file(path: Path, data: bytes) -> None:
    """Put `data` at `path`, or where it links to. A failure leaves what was there."""
    check_writable(path)
    destination = _destination(path)
    draft = destination.with_name(f".fourcast-{os.getpid()}.partial")
    try:
        with open(draft, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(destination)
    except OSError as error:
        raise ResourceError(f"cannot write {path}: {error.strerror}") from None
    finally:
        draft.unlink(missing_ok=True)


def _destination(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Path.resolve raises RuntimeError on a loop of links
