"""The engines that the server's requests take turns with."""

from __future__ import annotations

import queue
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from flask import abort, request

from bot.engine import Engine

MAX_SEARCHES = 6
_WATCH_SECONDS = 0.01


class Engines:
    """One for each search that may run. The last one used comes first, with its warm table."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._idle: queue.LifoQueue[Engine] = queue.LifoQueue()
        for _ in range(MAX_SEARCHES):
            self._idle.put(Engine())

    @contextmanager
    def borrow(self) -> Iterator[Engine]:
        """An engine for the present request. It stops searching if the browser hangs up."""
        try:
            engine = self._idle.get(timeout=self._patience)
        except queue.Empty:
            abort(429, f"{MAX_SEARCHES} searches are running already: try again in a moment")
        has_hung_up = request.environ.get("waitress.client_disconnected", lambda: False)
        done = threading.Event()
        watcher = threading.Thread(target=_watch, args=(engine, has_hung_up, done), daemon=True)
        watcher.start()
        try:
            yield engine
        finally:
            done.set()
            watcher.join()
            self._idle.put(engine)


def _watch(engine: Engine, has_hung_up: Callable[[], bool], done: threading.Event) -> None:
    # A review is many searches, and each must be stopped.
    while not done.wait(_WATCH_SECONDS):
        if has_hung_up():
            engine.stop()
