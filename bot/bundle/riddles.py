"""The upload for riddles.io: a zip that runs on Python 3.6 with nothing installed."""

from __future__ import annotations

import os
import platform
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from bot.arena.conditions import conditions_for
from bot.bundle import contents
from bot.bundle.archives import pack_zip, unpack_zip, write_files
from bot.bundle.rules import Findings, Target, require, require_grammar, require_size
from bot.bundle.trial import ISOLATION, LineReferee, play_trial

MAX_BYTES = 5_000_000
MAX_MEMORY_BYTES = 200_000_000
_ENTRY_MARK = b"__main__"


def build() -> bytes:
    files = contents.python_files("bot.agents", "bot.match") | contents.book_files()
    for name, data in contents.native_files().items():
        # Cython puts the word in every extension, for use only when one is run as a program.
        files[name] = data.replace(_ENTRY_MARK, _ENTRY_MARK.upper())
    files["main.py"] = contents.module_text("bot.bundle.parts.riddles_main").encode()
    return pack_zip(files)


def check(upload: bytes, folder: Path) -> Findings:
    size = require_size(len(upload), MAX_BYTES, "bytes")
    files = unpack_zip(upload)
    marked = [name for name, data in files.items() if _ENTRY_MARK in data]
    found = f"it is in {', '.join(marked) or 'none'}"
    require(marked == ["main.py"], "exactly one file contains __main__", found)
    require_grammar(files, (3, 6))
    write_files(files, folder)

    referee = LineReferee(conditions_for("riddles", "300ms+20ms"))
    old_python = find_python_36()
    main = [folder / "main.py"]
    trials = [
        play_trial(sys.executable, main, referee, (7, 6)),
        play_trial(old_python or sys.executable, main, referee, (7, 6), not old_python),
    ]
    peak = max(trial.peak_bytes or 0 for trial in trials)
    require(peak <= MAX_MEMORY_BYTES, "a bot uses at most 200 MB", f"this used {peak:,} bytes")

    engine = "the Python fallback on riddles.io's Python 3.6"
    if trials[0].kernel != "python":
        engine += "; the native kernel on any host where it loads"
    second = "one on Python 3.6"
    if not old_python:
        second = "one on the fallback; no Python 3.6 was found, so only its grammar was checked"
    first = f"a game on Python {platform.python_version()} (kernel {trials[0].kernel})"
    return Findings(size, engine, f"{first} and {second}")


def find_python_36() -> str | None:
    """A working Python 3.6, from FOURCAST_PYTHON36, pyenv or PATH."""
    pyenv = Path(os.environ.get("PYENV_ROOT") or os.path.expanduser("~/.pyenv"))
    candidates = [
        os.environ.get("FOURCAST_PYTHON36"),
        *sorted(pyenv.glob("versions/3.6*/bin/python")),
        shutil.which("python3.6"),
    ]
    probe = "import sys, zlib; sys.exit(sys.version_info[:2] != (3, 6))"
    for python in filter(None, candidates):
        with suppress(OSError, subprocess.SubprocessError):
            command = [python, *ISOLATION, "-c", probe]
            subprocess.run(command, capture_output=True, check=True, timeout=60)
            return str(python)
    return None


TARGET = Target(
    "fourcast-riddles.zip",
    build,
    check,
    "submit the zip as a Python 3 bot; for a local referee, unzip it and run `python3 main.py`",
)
