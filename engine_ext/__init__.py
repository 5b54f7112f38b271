"""Integers in, integers out: the core, and the choice of the build that runs it.

Rules are (width, height, length of a winning line). A bitboard has bit
`column * (height + 1) + row`, with row 0 at the bottom. A position is the discs of the side to move
and all discs. FOURCAST_KERNEL=python|baseline|popcnt|avx2 caps the choice of build.
"""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING, Any

from engine_ext import networks

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from types import ModuleType

    from engine_ext.interfaces import Kernel

# An estimate this far from 0 is a forced result. core/guess/guesser.pxd has the same number.
FORCED_WIN = 10_000

_VARIANTS = ("avx2", "popcnt", "baseline")
# An upload for a Python that is too old for the extensions has plain libraries in their place.
_PLAIN = os.path.isdir(os.path.join(os.path.dirname(__file__), "hosts", "libraries"))
_reported_failures: list[str] = []


def _import_sibling(name: str) -> ModuleType:
    return __import__(f"{__name__}.{name}", fromlist=["_"])


def families(rules: Sequence[int], with_network: bool = False) -> list[str]:
    """The families of builds that can hold a game, fastest first. Not all of them exist."""
    width, height, connect = rules
    size = "standard" if (width, height) == (7, 6) else f"{width}x{height}"
    holds = {
        # Only a board without a spare row has a network's code built in.
        size: not with_network or width * (height + 1) > 64,
        "narrow": not with_network and width <= 8 and height <= 7,
        "packed": width * height <= 64,
        "wide10": sys.platform == "emscripten" and not with_network and width <= 12 and height <= 9,
        "wide": not with_network,
    }
    fits = [family for family in holds if holds[family] and width * (height + 1) <= 128]
    lines = [""] if connect == 4 else [f"_{connect}", "_any"]
    return [family + line for line in lines for family in fits]


def _first_to_load(names: list[str], load: Callable[[str], Any], by_variant: bool) -> Any:
    if not names or os.environ.get("FOURCAST_KERNEL") == "python":
        return None
    try:
        if by_variant:
            cap = os.environ.get("FOURCAST_KERNEL", "")
            allowed = _VARIANTS[_VARIANTS.index(cap) :] if cap in _VARIANTS else _VARIANTS
            possible = _import_sibling("hosts.library" if _PLAIN else "hosts.cpu").variants()
            names = [f"{name}_{v}" for v in possible if v in allowed for name in names]
        for name in names[:-1]:
            try:
                return load(name)
            except ImportError:
                continue
        return load(names[-1])
    except ImportError as error:
        if not _reported_failures:
            _reported_failures.append(names[-1])
            message = f"fourcast: the native kernel did not load, so Python takes over ({error})"
            print(message, file=sys.stderr)
        return None


def _core_build(name: str) -> Any:
    if _PLAIN:
        return _import_sibling("hosts.library").Library(name)
    return _import_sibling(f"hosts.extension_{name}")


def load_core(rules: Sequence[int], with_network: bool = False) -> ModuleType | None:
    """The best native build of the core for a game, or None."""
    names = families(rules, with_network)
    if _PLAIN and names:
        names.append("wide_any")  # which there serves for four in a row too
    build: ModuleType | None = _first_to_load(names, _core_build, by_variant=True)
    return build


def load_sparring(rules: Sequence[int]) -> ModuleType | None:
    """The textbook searches for a game, or None."""
    names = [] if _PLAIN else [f"sparring.lookahead_{name}" for name in families(rules)]
    build: ModuleType | None = _first_to_load(names, _import_sibling, by_variant=False)
    return build


def new_kernel(
    rules: Sequence[int], table_mb: int = 64, threads: int = 1, network: bytes | bool = True
) -> Kernel:
    """An engine with a table of its own. `network` is weights, or whether to take shipped ones."""
    path = networks.shipped_network(rules) if network is True else None
    native = load_core(rules, bool(path) or isinstance(network, bytes))
    if native is None:
        in_python: Kernel = _import_sibling("fallback").Kernel(rules, table_mb, threads)
        return in_python
    weights = network if isinstance(network, bytes) else None
    if path:
        weights = networks.read_network(rules[0], rules[1], path)
    ordering = networks.ordering_weights(rules)
    kernel: Kernel = native.Kernel(rules, table_mb, threads, ordering, weights)
    return kernel
