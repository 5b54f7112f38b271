"""The trained weights that a host hands to the core: playing networks, and the solver's ordering.

A network file is gzip, for the checksum, of "FOURCAST", "N", a byte each for the version, the
width and the height, and then the weights as signed bytes in the order of network.pxd. The last
is the step of the others, in 128ths; version 1 lacks it, and has 4. Every network is for four in a
row.
"""

from __future__ import annotations

import os
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Sequence

_FOLDER = os.path.dirname(os.path.abspath(__file__))
FORMAT_VERSION = 2
_MOST_BYTES = 1 << 20


class NetworkFileError(Exception):
    """A network is damaged or made for something else. The message names the file."""


def network_path(width: int, height: int, folder: str = _FOLDER) -> str:
    return os.path.join(folder, f"{width}x{height}.network")


def count_weights(height: int) -> int:
    """As `weight_count` in network.pxd: rows of 96, of which 60 for each row of the board."""
    return 96 * (404 + 60 * height) + 1


def _header(width: int, height: int, version: int = FORMAT_VERSION) -> bytes:
    return b"FOURCASTN" + bytes([version, width, height])


def pack_network(width: int, height: int, weights: bytes) -> bytes:
    import gzip

    return gzip.compress(_header(width, height) + weights, mtime=0)


def read_network(width: int, height: int, path: str | None = None) -> bytes:
    """The weights in a file, by default the shipped one."""
    import gzip  # most boards have no network, and a first move is in a hurry
    import zlib

    path, header = path or network_path(width, height), _header(width, height)
    try:
        with gzip.open(path) as file:
            data = file.read(_MOST_BYTES)
    except (OSError, EOFError, zlib.error) as error:
        raise NetworkFileError(f"{path}: cannot read the network: {error}") from error
    if data.startswith(_header(width, height, 1)):
        data = header + data[len(header) :] + b"\4"
    if not data.startswith(header):
        raise NetworkFileError(
            f"{path}: not a {width}x{height} network of version 1 to {FORMAT_VERSION}"
        )
    if len(data) - len(header) != count_weights(height):
        raise NetworkFileError(f"{path}: has the wrong number of weights")
    return data[len(header) :]


def shipped_network(rules: Sequence[int]) -> str | None:
    """The path of the network for a game, if there is one."""
    path = network_path(rules[0], rules[1])
    return path if rules[2] == 4 and os.path.exists(path) else None


def ordering_path(name: str) -> str:
    return os.path.join(_FOLDER, f"{name}.ordering")


def ordering_weights(rules: Sequence[int]) -> bytes:
    """The ordering that was trained for this game, or else the one trained on many."""
    own = ordering_path(f"{rules[0]}x{rules[1]}")
    return _contents(own if rules[2] == 4 and os.path.exists(own) else ordering_path("any"))


@lru_cache(maxsize=None)
def _contents(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()
