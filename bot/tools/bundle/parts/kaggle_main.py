"""Fourcast for Kaggle's ConnectX. Made by `fourcast bundle --target kaggle`.

Both agents of a local game share one process. So the code beside this file is imported under a
name of its own, and everything that a seat remembers is kept in this file's globals.
"""

from __future__ import annotations

import importlib
import os
import sys
import types
import zlib
from typing import Any

AGENT = "perfect"
PACKAGE = "fourcast_DIGEST"


def _load_seat() -> Any:
    # The referee defines no __file__.
    folder = os.path.dirname(os.path.realpath(_load_seat.__code__.co_filename))
    root = types.ModuleType(f"{PACKAGE}_{zlib.crc32(os.fsencode(folder)):08x}")
    root.__path__ = [os.path.join(folder, PACKAGE)]
    if not os.path.isdir(root.__path__[0]):
        raise ImportError(f"{PACKAGE}/ is not beside main.py: upload the whole .tar.gz")
    sys.modules.setdefault(root.__name__, root)
    return importlib.import_module(f"{root.__name__}.bot.match.loop").kaggle_agent(AGENT)


def _withdraw_aliases() -> None:
    """Cython also lists an extension under the name it was built with, which is not ours."""
    for name, module in list(sys.modules.items()):
        if name.startswith("engine_ext.") and getattr(module, "__name__", "").startswith(PACKAGE):
            del sys.modules[name]


_seat = _load_seat()


# The referee calls the last callable bound in this file.
def agent(observation: Any, configuration: Any) -> int:
    column = _seat(observation, configuration)
    _withdraw_aliases()
    return int(column)
