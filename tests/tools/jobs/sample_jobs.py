"""Jobs for the runner's tests, in a module that workers can import quickly."""

import os
import signal
import time
from pathlib import Path


def square(number):
    if number < 0:
        raise ValueError(f"negative: {number}")
    return number * number


def die(_):
    os.kill(os.getpid(), signal.SIGKILL)


def linger(marker):
    """Leave the worker's id in `marker`, wait, and leave a second file when unwound."""
    if marker is None:
        return
    try:
        Path(f"{marker}.draft").write_text(str(os.getpid()))
        os.replace(f"{marker}.draft", marker)
        time.sleep(300)
    finally:
        Path(f"{marker}.unwound").touch()


def linger_deaf(marker):
    """Like a job inside native code, which sees no signal."""
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGTERM})
    linger(marker)
