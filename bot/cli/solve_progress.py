"""What a long `fourcast solve` says on stderr while it works, and when it is interrupted."""

from __future__ import annotations

import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from bot.engine import Engine
from bot.result import Result

_TICK_SECONDS = 0.5
_CLEAR_LINE = "\r\x1b[K"


@contextmanager
def showing_progress(engine: Engine, name: str) -> Iterator[None]:
    """Around one position's search. A quick one shows nothing."""
    try:
        if sys.stderr is not None and sys.stderr.isatty():
            with _ticking(engine):
                yield
        else:
            yield
    except KeyboardInterrupt:
        if reached := engine.progress():
            position = name or "the empty board"
            print(f"\nfourcast solve: stopped in {position}: {_state(reached)}", file=sys.stderr)
        raise


@contextmanager
def _ticking(engine: Engine) -> Iterator[None]:
    done = threading.Event()

    def tick() -> None:
        ending = ""
        while not done.wait(_TICK_SECONDS):
            if reached := engine.progress():
                # A line that wraps could not be cleared.
                line = _state(reached)[: shutil.get_terminal_size().columns - 1]
                print(_CLEAR_LINE + line, end="", file=sys.stderr, flush=True)
                ending = _CLEAR_LINE
        print(ending, end="", file=sys.stderr, flush=True)

    ticker = threading.Thread(target=tick)
    ticker.start()
    try:
        yield
    finally:
        done.set()
        ticker.join()


def _state(reached: Result) -> str:
    minutes, seconds = divmod(int(reached.seconds), 60)
    speed = reached.nodes / max(reached.seconds, 1e-6) / 1e6
    return (
        f"{reached.lower} <= score <= {reached.upper} after {minutes}:{seconds:02}, "
        f"{reached.nodes:,} nodes, {speed:.1f} million a second"
    )
