"""What an upload holds: the installed modules that a match can import, the kernel and the books."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Iterator
from pathlib import Path

import bot
import engine_ext
import openings
from bot.bundle.strip import strip_types
from bot.errors import BookError

Files = dict[str, bytes]

_FOLDERS = {package.__name__: Path(package.__path__[0]) for package in (bot, engine_ext, openings)}
_MATCH_EXTENSIONS = ("cpu", "kernel_*", "lookahead_*")
_BOOK_LOADERS = {"book": openings.default_book, "values": openings.default_values}


def is_ours(module: str) -> bool:
    return module.partition(".")[0] in _FOLDERS


def module_file(module: str) -> str | None:
    """The file of one of our modules, such as "bot/board.py", or None if it has none."""
    stem = module.replace(".", "/")
    names = (f"{stem}/__init__.py", f"{stem}.py") if is_ours(module) else ()
    return next((name for name in names if "/" in name and _is_installed(name)), None)


def module_text(module: str) -> str:
    """The source of one of our modules, without its annotations."""
    name = module_file(module)
    if name is None:
        raise FileNotFoundError(f"the source of {module} is not installed")
    return strip_types(_installed(name).read_text(encoding="utf-8"))


def python_files(*roots: str) -> Files:
    """The modules named and every module of ours that they can import."""
    # engine_ext chooses among its modules at run time, where no import statement shows it.
    pending = [*roots, *(f"engine_ext.{path.stem}" for path in _FOLDERS["engine_ext"].glob("*.py"))]
    files: Files = {}
    while pending:
        module = pending.pop()
        name = module_file(module)
        if name is not None and name not in files:
            text = module_text(module)
            files[name] = text.encode()
            pending += [module.rpartition(".")[0], *_imported_names(text)]
    return files


def native_files() -> Files:
    """Every build of the extensions that a match can load."""
    folder = _FOLDERS["engine_ext"]
    paths = [path for name in _MATCH_EXTENSIONS for path in folder.glob(f"{name}.abi3.so")]
    return {f"engine_ext/{path.name}": path.read_bytes() for path in paths}


def book_files() -> Files:
    """Every shipped book and value table. Raises BookError if one is damaged."""
    files = {}
    for path in _FOLDERS["openings"].iterdir():
        if found := re.fullmatch(r"(\d+)x(\d+)\.(book|values)", path.name):
            try:
                _BOOK_LOADERS[found[3]](int(found[1]), int(found[2]))
            except openings.BookFileError as error:
                raise BookError(str(error)) from None
            files[f"openings/{path.name}"] = path.read_bytes()
    return files


def _installed(name: str) -> Path:
    package, _, rest = name.partition("/")
    return _FOLDERS[package] / rest


def _is_installed(name: str) -> bool:
    # By listing, since some file systems would take the class bot.Board for bot/board.py.
    path = _installed(name)
    return path.is_file() and path.name in os.listdir(path.parent)


def _imported_names(text: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
