"""How promptly a search returns: `python -m tests.acceptance.responsiveness`."""

import os
import signal
import threading
import time

from bot import Board, Engine, Limit

TRIES = 20
BOARDS = (Board(), Board((), 9, 7))


def seconds_for_a_limit(engine, board):
    engine.clear()
    started = time.monotonic()
    engine.choose(board, Limit(seconds=0.1))
    return time.monotonic() - started


def seconds_after_ctrl_c(engine, board, delay):
    sent = []

    def press():
        sent.append(time.monotonic())
        os.kill(os.getpid(), signal.SIGINT)

    engine.clear()
    try:
        threading.Timer(delay, press).start()
        engine.score_columns(board)
    except KeyboardInterrupt:
        return time.monotonic() - sent[0]
    raise AssertionError("the search ended by itself")


def main():
    signal.signal(signal.SIGINT, signal.default_int_handler)
    limited, interrupted = [], []
    for threads in (1, 2):
        engine = Engine(threads=threads, book=False)
        for board in BOARDS:
            for attempt in range(TRIES):
                limited.append(seconds_for_a_limit(engine, board))
                interrupted.append(seconds_after_ctrl_c(engine, board, 0.03 + attempt / 1000))
    print(f"slowest of {len(limited)} calls with a 100 ms limit: {1000 * max(limited):.1f} ms")
    print(f"slowest of {len(interrupted)} answers to Ctrl-C: {1000 * max(interrupted):.1f} ms")


if __name__ == "__main__":
    main()
