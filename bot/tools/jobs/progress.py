"""The progress bar of long commands."""

from __future__ import annotations

import sys
from typing import NoReturn

from tqdm import tqdm


def progress(total: int, description: str, unit: str, done: int = 0) -> tqdm[NoReturn]:
    """Return a bar on stderr with the time left, to use in a `with` and advance by `update`."""
    return tqdm(
        total=total,
        initial=done,
        desc=description,
        unit=f" {unit}",
        smoothing=0,  # jobs differ a thousandfold in cost, so only the overall mean predicts
        miniters=1,
        mininterval=0.2 if sys.stderr.isatty() else 30,  # keep a log file short
        maxinterval=60,
    )
