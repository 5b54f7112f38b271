"""Every native build that this processor can run."""

import importlib
import importlib.util

from engine_ext import cpu


def builds(*families):
    names = [
        f"engine_ext.kernel_{family}_{variant}" for family in families for variant in cpu.variants()
    ]
    return [importlib.import_module(name) for name in names if importlib.util.find_spec(name)]


def kernels(width, height, table_mb=1, threads=1):
    """A kernel of each build that can hold this board, not only of the one that would be chosen."""
    families = ["wide"]
    if width <= 8 and height <= 7:
        families.append("narrow")
    if (width, height) == (7, 6):
        families.append("standard")
    return [build.Kernel(width, height, table_mb, threads) for build in builds(*families)]
