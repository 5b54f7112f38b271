"""A request's time, less what passed while the arena itself stood still."""

from __future__ import annotations

import threading
import time

_BEAT_SECONDS = 0.02
_NOTICED_SECONDS = 0.05  # a beat that is less late than this is ordinary scheduling
_SUSPENDED_SECONDS = 1.0


class StallWatch:
    """Adds up the time in which this process was due to run and did not: stopped or starved.

    A thread beats steadily, which a slow bot cannot delay. An agent in this process can, by
    holding the GIL, but then the process uses the CPU, and that time is no stall.
    """

    def __init__(self, forgiving: bool = False) -> None:
        self.forgiving = forgiving  # whether a stall comes off the clock, or spoils the game
        self.suspensions = 0
        self._lock = threading.Lock()
        self._ended = threading.Event()
        self._stalled_seconds = 0.0
        self._last_beat = time.perf_counter(), time.process_time()

    def __enter__(self) -> StallWatch:
        threading.Thread(target=self._keep_beating, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()

    def stalled_ms(self) -> float:
        """The total so far. Asking is a beat too, so either thread may wake first."""
        with self._lock:
            wall, cpu = self._last_beat
            self._last_beat = time.perf_counter(), time.process_time()
            idle = (self._last_beat[0] - wall) - (self._last_beat[1] - cpu)
            if idle > _BEAT_SECONDS + _NOTICED_SECONDS:
                self._stalled_seconds += idle
                self.suspensions += idle >= _SUSPENDED_SECONDS
            return 1000 * self._stalled_seconds

    def _keep_beating(self) -> None:
        while not self._ended.wait(_BEAT_SECONDS):
            self.stalled_ms()


class Deadline:
    """Runs from now. It waits out stalls, and `owed_ms` more, to see if a reply still comes."""

    def __init__(
        self, allowed_ms: int, watch: StallWatch | None = None, owed_ms: float = 0.0
    ) -> None:
        self.allowed_ms = allowed_ms
        self._owed_ms = owed_ms
        self._watch = watch
        self._earlier = (watch.stalled_ms(), watch.suspensions) if watch else (0.0, 0)
        self._started = time.perf_counter()

    @property
    def used_ms(self) -> float:
        return 1000 * (time.perf_counter() - self._started)

    @property
    def stalled_ms(self) -> float:
        return self._watch.stalled_ms() - self._earlier[0] if self._watch else 0.0

    @property
    def saw_suspension(self) -> bool:
        return self._watch is not None and self._watch.suspensions > self._earlier[1]

    @property
    def seconds_left(self) -> float:
        used_ms = self.used_ms  # first, so that a stall between the two readings is not charged
        return (self.allowed_ms + self._owed_ms + self.stalled_ms - used_ms) / 1000
