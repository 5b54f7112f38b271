"""Uploads for competition sites, made from the installed modules and checked by playing them."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path

from bot.bundle import codingame, kaggle, riddles
from bot.bundle.rules import BundleError, Findings

TARGETS = {"riddles": riddles.TARGET, "kaggle": kaggle.TARGET, "codingame": codingame.TARGET}


def write_bundle(target_name: str, path: Path) -> Findings:
    """Make and check an upload. `path` is written only if every check passes."""
    target = TARGETS[target_name]
    if path.exists() and not path.is_file():
        raise BundleError(f"{path} is not a file; give a name such as {target.file_name}")
    destination = Path(os.path.realpath(path))
    if not destination.parent.is_dir():
        raise BundleError(f"cannot write {path}: there is no folder {destination.parent}")
    upload = target.build()
    with tempfile.TemporaryDirectory(prefix="fourcast-") as folder:
        findings = target.check(upload, Path(folder))
    partial = destination.with_name(f".fourcast-{os.getpid()}.partial")
    try:
        partial.write_bytes(upload)
        partial.replace(destination)
    except OSError as error:
        raise BundleError(f"cannot write {path}: {error.strerror}") from None
    finally:
        if partial.exists():
            partial.unlink()
    return findings
