"""The upload for Kaggle's ConnectX: main.py beside a package that no other agent shares."""

from __future__ import annotations

import ast
import hashlib
import json
import platform
import re
import sys
from pathlib import Path

from bot.arena.rules import Position
from bot.board import Board
from bot.bundle import contents
from bot.bundle.archives import pack_tar, unpack_tar, write_files
from bot.bundle.contents import Files
from bot.bundle.rules import Findings, Target, require, require_grammar, require_size
from bot.bundle.source import Source
from bot.bundle.trial import play_trial

MAX_BYTES = 100_000_000
_HOST = Path(__file__).with_name("parts") / "kaggle_referee.py"
_ELF_X86_64 = re.compile(rb"\x7fELF.{14}\x3e\x00", re.DOTALL)


def build() -> bytes:
    files = contents.native_files() | contents.book_files()
    for name, data in contents.python_files("bot.kaggle").items():
        files[name] = with_relative_imports(data.decode(), name).encode()
    # Named after its contents, so that two versions can meet in one process.
    package = f"fourcast_{hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()[:12]}"
    main = contents.module_text("bot.bundle.parts.kaggle_main").replace("fourcast_DIGEST", package)
    files = {f"{package}/{name}": data for name, data in files.items()}
    return pack_tar(files | {"main.py": main.encode()})


def with_relative_imports(text: str, file_name: str) -> str:
    """The module, importing ours from whatever package it finds itself in."""
    source = Source(text)
    dots = "." * (file_name.count("/") + 1)
    for node in ast.walk(source.tree):
        if isinstance(node, ast.ImportFrom) and contents.is_ours(node.module or ""):
            source.replace(node, source.text_of(node).replace("from ", f"from {dots}", 1))
        elif isinstance(node, ast.Import) and any(contents.is_ours(a.name) for a in node.names):
            plain = len(node.names) == 1 and "." not in node.names[0].name
            require(plain, "imports can be made relative", f"{file_name} has `{ast.unparse(node)}`")
            source.replace(node, f"from {dots} {source.text_of(node)}")
    return source.edited()


class _KaggleReferee:
    def prompt(self, position: Position) -> list[str]:
        cells = [cell for row in Board(position.moves).grid() for cell in row]
        step = len(position.moves)
        observation = {"board": cells, "mark": 1, "step": step, "remainingOverageTime": 0.2}
        configuration = {"columns": 7, "rows": 6, "inarow": 4, "actTimeout": 0.05}
        return [json.dumps([observation, configuration])]

    def parse(self, reply: str) -> int | None:
        return int(reply) if reply.isdecimal() else None


def check(upload: bytes, folder: Path) -> Findings:
    size = require_size(len(upload), MAX_BYTES, "bytes")
    files = unpack_tar(upload)
    require("main.py" in files, "main.py is at the root", "it is not")
    require_grammar(files, (3, 10))
    write_files(files, folder)

    arguments = [_HOST, folder / "main.py"]
    trial = play_trial(sys.executable, arguments, _KaggleReferee(), (7, 6))
    play_trial(sys.executable, arguments, _KaggleReferee(), (7, 6), force_fallback=True)
    kernels = {name: data for name, data in files.items() if re.search(r"/kernel_.*\.so$", name)}
    loads = not kernels or (trial.kernel != "python" and not trial.notice)
    require(loads, "the kernel in an upload loads", trial.notice or "it did not")
    checked = f"a game on Python {platform.python_version()} (kernel {trial.kernel})"
    return Findings(size, describe_engine(kernels), f"{checked} and one on the fallback")


def describe_engine(kernels: Files) -> str:
    """Which engine these builds of the kernel give on Kaggle's x86-64 glibc Linux."""
    if not kernels:
        return "the Python fallback, because this installation has no native kernel"
    versions = [
        int(minor) for data in kernels.values() for minor in re.findall(rb"GLIBC_2\.(\d+)", data)
    ]
    if not versions or not all(map(_ELF_X86_64.match, kernels.values())):
        return "the Python fallback; for the native kernel, bundle on x86-64 Linux with glibc"
    return f"the native kernel, given glibc 2.{max(versions)} or later; else the Python fallback"


TARGET = Target(
    "submission.tar.gz",
    build,
    check,
    "kaggle competitions submit -c connectx -f {path} -m Fourcast",
)
