"""The kernel's interface in pure Python, for where the extension cannot load or does not fit.

It plays any board from 4x4 to 20x20, and runs on Python 3.6 with nothing installed.
"""

from engine_ext.fallback.lookahead import Lookahead
from engine_ext.fallback.solver import Kernel

__all__ = ["Kernel", "Lookahead"]
