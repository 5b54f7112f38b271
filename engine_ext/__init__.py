"""Integers in, integers out: the searches, and the choice of the build that runs them.

A bitboard has bit `column * (height + 1) + row`, with row 0 at the bottom. A position is the
discs of the side to move and all discs. FOURCAST_KERNEL=python|baseline|popcnt|avx2 caps the
choice of build.
"""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from types import ModuleType

    from engine_ext.interfaces import Kernel, Lookahead

_VARIANTS = ("avx2", "popcnt", "baseline")
_FOLDERS = {"kernel": "proof", "lookahead": "estimate", "player": "player"}
_reported_failures: list[str] = []


def _import_sibling(name: str) -> ModuleType:
    return __import__(f"{__name__}.{name}", fromlist=["_"])


def families(width: int, height: int) -> list[str]:
    """The families of builds that can hold a board, fastest first."""
    holds = {
        "standard" if (width, height) == (7, 6) else f"{width}x{height}": True,
        "narrow": width <= 8 and height <= 7,
        "packed": width * height <= 64,
        "wide": width * (height + 1) <= 128,
    }
    return [family for family in holds if holds[family]]


def _build_names(source: str, width: int, height: int) -> list[str]:
    """The builds that could run this board here, best first. Not all of them exist."""
    cap = os.environ.get("FOURCAST_KERNEL", "")
    allowed = _VARIANTS[_VARIANTS.index(cap) :] if cap in _VARIANTS else _VARIANTS
    endings = [f"_{v}" for v in _import_sibling("cpu").variants() if v in allowed]
    return [
        f"{_FOLDERS[source]}.{source}_{family}{ending}"
        for ending in ([""] if source == "lookahead" else endings)
        for family in families(width, height)
    ]


def load_native(source: str, width: int, height: int) -> ModuleType | None:
    """The best build of "kernel", "lookahead" or "player" for this board, or None."""
    if width * (height + 1) > 128 or os.environ.get("FOURCAST_KERNEL") == "python":
        return None
    if source == "player" and width * height > 64:
        return None
    try:
        names = _build_names(source, width, height)
        for name in names[:-1]:
            try:
                return _import_sibling(name)
            except ImportError:
                continue
        return _import_sibling(names[-1])
    except ImportError as error:
        if not _reported_failures:
            _reported_failures.append(source)
            message = f"fourcast: the native kernel did not load, so Python takes over ({error})"
            print(message, file=sys.stderr)
        return None


def _implementation(source: str, width: int, height: int) -> ModuleType:
    return load_native(source, width, height) or _import_sibling("fallback")


def new_kernel(width: int, height: int, table_mb: int = 64, threads: int = 1) -> Kernel:
    """An exact solver with a table of its own."""
    module = _implementation("kernel", width, height)
    kernel: Kernel = module.Kernel(width, height, table_mb, threads)
    return kernel


def new_lookahead(width: int, height: int) -> Lookahead:
    """A depth-limited search, for when no proof will finish."""
    lookahead: Lookahead = _implementation("lookahead", width, height).Lookahead(width, height)
    return lookahead
