"""The searches for one board size, lent out so that calls can run side by side on one table."""

from __future__ import annotations

from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

import engine_ext
from bot.errors import BookError, ResourceError

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from contextlib import AbstractContextManager
    from typing import TypeVar

    from engine_ext.interfaces import Kernel, Lookahead, Player

    Made = TypeVar("Made")


class Searches:
    """With `strict`, a damaged network is an error; without, the plain lookahead stands in."""

    def __init__(self, width: int, height: int, table_mb: int, threads: int, strict: bool) -> None:
        self.width, self.height = width, height
        self._table_mb = table_mb
        self._strict = strict
        # It owns the table. Use it only under the engine's lock, and borrow a fork otherwise.
        self.root = self._allocate(lambda: engine_ext.new_kernel(width, height, table_mb, threads))
        self._forks: list[Kernel] = []
        self._estimators: list[tuple[Lookahead, Player | None]] = []

    def clear(self) -> None:
        """Forget everything. Nothing may be on loan."""
        self.root.clear()
        for _, player in self._estimators:
            if player is not None:
                player.clear()

    def fork(self) -> AbstractContextManager[Kernel]:
        return self._lend(self._forks, self.root.fork)

    def estimator(self) -> AbstractContextManager[tuple[Lookahead, Player | None]]:
        """The best lookahead for this size, and the same again if it is a Player."""
        return self._lend(self._estimators, self._new_estimator)

    def _new_estimator(self) -> tuple[Lookahead, Player | None]:
        player = self._new_player() if self.root.compiled else None
        return player or engine_ext.new_lookahead(self.width, self.height), player

    def _new_player(self) -> Player | None:
        from engine_ext.player import NetworkFileError, new_player  # A Python upload has none.

        try:
            return new_player(self.width, self.height, (self._table_mb + 1) // 2)
        except NetworkFileError as error:
            if self._strict:
                raise BookError(str(error)) from None
            return None

    @contextmanager
    def _lend(self, idle: list[Made], make: Callable[[], Made]) -> Iterator[Made]:
        search = None
        with suppress(IndexError):  # Another thread may take the last.
            search = idle.pop()
        search = search or self._allocate(make)
        try:
            yield search
        finally:
            idle.append(search)

    def _allocate(self, make: Callable[[], Made]) -> Made:
        try:
            return make()
        except MemoryError:
            raise ResourceError(f"cannot allocate a table of {self._table_mb} MB") from None
