"""The player for boards too large to prove: a network, its search and the solver in one.

A network file is gzip, for the checksum, of "FOURCAST", "N", a byte each for the version, the
width and the height, and then the weights as signed bytes in the order of network.pxd.
"""

from __future__ import annotations

import os
import zlib
from typing import TYPE_CHECKING

from engine_ext import load_native

if TYPE_CHECKING:
    from engine_ext.player.player import Player

FORMAT_VERSION = 1
_MOST_BYTES = 1 << 20


class NetworkFileError(Exception):
    """A network is damaged or made for something else. The message names the file."""


def network_path(width: int, height: int, folder: str = os.path.dirname(__file__)) -> str:
    return os.path.join(folder, f"{width}x{height}.network")


def _header(width: int, height: int) -> bytes:
    return b"FOURCASTN" + bytes([FORMAT_VERSION, width, height])


def pack_network(width: int, height: int, weights: bytes) -> bytes:
    import gzip

    return gzip.compress(_header(width, height) + weights, mtime=0)


def read_network(width: int, height: int, path: str | None = None) -> bytes:
    """The weights in a file, by default the shipped one."""
    import gzip  # most boards have no network, and a first move is in a hurry

    path, header = path or network_path(width, height), _header(width, height)
    try:
        with gzip.open(path) as file:
            data = file.read(_MOST_BYTES)
    except (OSError, EOFError, zlib.error) as error:
        raise NetworkFileError(f"{path}: cannot read the network: {error}") from error
    if not data.startswith(header):
        raise NetworkFileError(
            f"{path}: not a {width}x{height} network of version {FORMAT_VERSION}"
        )
    return data[len(header) :]


def new_player(width: int, height: int, table_mb: int = 32) -> Player | None:
    """The player with the shipped network, or None if this size has no network or no build."""
    path = network_path(width, height)
    native = load_native("player", width, height) if os.path.exists(path) else None
    if native is None:
        return None
    weights = read_network(width, height)
    if len(weights) != native.count_weights(width, height):
        raise NetworkFileError(f"{path}: has the wrong number of weights")
    player: Player = native.Player(width, height, weights, table_mb)
    return player
