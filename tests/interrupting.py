"""Ctrl-C for tests that stay in their own process."""

import _thread
import signal
import threading
from contextlib import contextmanager

import pytest


@contextmanager
def interrupted_after(wait):
    """Expect the block to end by the Ctrl-C that comes once `wait`, on another thread, returns."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell may ignore it
    try:
        with pytest.raises(KeyboardInterrupt):
            threading.Thread(target=lambda: (wait(), _thread.interrupt_main()), daemon=True).start()
            yield
    finally:
        signal.signal(signal.SIGINT, previous)
