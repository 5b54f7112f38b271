"""Every native build that this processor can run."""

import importlib
import importlib.util

from engine_ext import cpu, families


def builds(*names_of_families):
    names = [
        f"engine_ext.proof.kernel_{family}_{variant}"
        for family in names_of_families
        for variant in cpu.variants()
    ]
    return [importlib.import_module(name) for name in names if importlib.util.find_spec(name)]


def kernels(width, height, table_mb=1, threads=1):
    """A kernel of each build that can hold this board, not only of the one that would be chosen."""
    holding = builds(*families(width, height))
    return [build.Kernel(width, height, table_mb, threads) for build in holding]
