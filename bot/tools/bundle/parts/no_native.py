"""A single file has no native code, so the Python searches always play."""

from engine_ext.fallback import Kernel as new_kernel
from engine_ext.fallback import Lookahead as new_lookahead

__all__ = ["new_kernel", "new_lookahead"]
