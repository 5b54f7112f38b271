"""A position that is always valid, and the move strings that name one."""

from __future__ import annotations

from operator import index
from typing import TYPE_CHECKING

from bot.errors import IllegalError, MalformedError
from bot.geometry import Geometry, geometry_of

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence


def parse_moves(text: str, width: int = 7) -> list[int]:
    """Read a move string, which counts from 1, as columns from 0.

    Spaces or commas may part the moves, and must on a board of more than 9 columns.
    """
    if not isinstance(text, str):
        raise MalformedError(f"a move string is text, such as '4453', not {text!r:.20}")
    words = text.replace("\ufeff", "").replace(",", " ").split()
    columns = []
    for number, word in enumerate("".join(words) if width <= 9 else words, 1):
        if word.strip("0123456789") or len(word) > 9:
            raise MalformedError(f"move {number}: {word[:20]!r} is not a column number")
        if not 1 <= int(word) <= width:
            raise IllegalError(f"move {number}: there is no column {word}, only 1 to {width}")
        columns.append(int(word) - 1)
    return columns


def move_string(columns: Iterable[int], width: int = 7) -> str:
    """Write columns from 0 as a move string, which counts from 1."""
    return ("" if width <= 9 else ",").join(str(column + 1) for column in columns)


def _count(cells: int) -> int:
    return bin(cells).count("1")


class Board:
    """An immutable position. Columns count from 0, and rows from 0 at the bottom.

    Two boards are equal if they hold the same discs, whatever the order of the moves.
    """

    __slots__ = ("_geometry", "_mover", "_occupied", "_won")
    _geometry: Geometry
    _mover: int
    _occupied: int
    _won: int

    def __init__(self, moves: Iterable[int] = (), width: int = 7, height: int = 6) -> None:
        if isinstance(moves, (str, bytes)):
            raise MalformedError("Board() takes column numbers; Board.from_string() reads text")
        try:
            moves = iter(moves)
        except TypeError:
            raise MalformedError(f"Board() takes a list of columns, not {moves!r:.20}") from None
        board = self._unchecked(geometry_of(width, height), 0, 0)._after(moves, 0)
        self._fill(board._geometry, board._mover, board._occupied)

    def _fill(self, geometry: Geometry, mover: int, occupied: int) -> None:
        self._geometry = geometry
        self._mover = mover
        self._occupied = occupied
        self._won = geometry.fours(mover ^ occupied)

    @classmethod
    def _unchecked(cls, geometry: Geometry, mover: int, occupied: int) -> Board:
        board = cls.__new__(cls)
        board._fill(geometry, mover, occupied)
        return board

    @classmethod
    def from_string(cls, text: str, width: int = 7, height: int = 6) -> Board:
        """The position after a move string such as "4453", whose columns count from 1."""
        return cls((), width, height)._after(parse_moves(text, width), 1)

    @classmethod
    def from_grid(cls, rows: Sequence[Sequence[int]]) -> Board:
        """The position in a grid, top row first: 0 is empty, 1 the first player, 2 the second."""
        try:
            widths = {len(row) for row in rows}
        except TypeError:
            raise MalformedError("a grid is a list of rows, each a list of cells") from None
        if len(widths) != 1:
            raise MalformedError("a grid needs rows, all of one length")
        geometry = geometry_of(widths.pop(), len(rows))
        discs = [0, 0, 0]
        for row, cells in enumerate(reversed(rows)):
            for column, cell in enumerate(cells):
                if cell not in (0, 1, 2):
                    raise MalformedError(f"unknown cell {cell!r:.20}: a grid holds 0, 1 and 2")
                discs[int(cell)] |= 1 << (column * geometry.stride + row)
        occupied = discs[1] | discs[2]
        mover = discs[1 + _count(occupied) % 2]
        return cls.from_bitboards(mover, occupied, geometry.width, geometry.height)

    @classmethod
    def from_bitboards(cls, mover: int, occupied: int, width: int = 7, height: int = 6) -> Board:
        """The position with these discs; see `mover` and `occupied`."""
        geometry = geometry_of(width, height)
        try:
            mover, occupied = index(mover), index(occupied)
        except TypeError:
            raise MalformedError("bitboards are whole numbers") from None
        if mover & ~occupied or occupied & ~geometry.cells:
            raise IllegalError("a disc lies outside the board or the occupied cells")
        board = cls._unchecked(geometry, mover, occupied)
        board._check_discs()
        return board

    def _check_discs(self) -> None:
        geometry, occupied = self._geometry, self._occupied
        if occupied & ~geometry.bottom & ~(occupied << 1):
            raise IllegalError("a floating disc: it has an empty cell below it")
        if _count(self._mover) != self.discs // 2:
            first = _count(self._first)
            raise IllegalError(
                f"impossible disc counts: {first} for the first player "
                f"and {self.discs - first} for the second"
            )
        if geometry.fours(self._mover):
            if self._won:
                raise IllegalError("both sides have four in a row")
            raise IllegalError("a move was played after a win")
        if self._won:
            tops = self._won & ~(occupied >> 1)
            last_moves = [tops & mask for mask in geometry.columns if tops & mask]
            if all(geometry.fours(self._won ^ last) for last in last_moves):
                raise IllegalError("a move was played after a win")

    def _after(self, columns: Iterable[int], first_column: int) -> Board:
        board = self
        for number, column in enumerate(columns, 1):
            try:
                board = board._drop(column, first_column)
            except IllegalError as error:
                raise IllegalError(f"move {number}: {error}") from None
        return board

    def _drop(self, column: int, first_column: int) -> Board:
        """Play a move. An error counts columns from `first_column`, as the caller did."""
        try:
            column = index(column)
        except TypeError:
            raise MalformedError(f"{column!r:.20} is not a column number") from None
        if self._won:
            raise IllegalError("the game was already won")
        if not 0 <= column < self.width:
            raise IllegalError(f"there is no column {column}, only 0 to {self.width - 1}")
        cell = self._geometry.playable(self._occupied) & self._geometry.columns[column]
        if not cell:
            raise IllegalError(f"column {column + first_column} is full")
        return self._unchecked(self._geometry, self._mover ^ self._occupied, self._occupied | cell)

    def play(self, column: int) -> Board:
        """The position after a move. Raises IllegalError if it cannot be played."""
        return self._drop(column, 0)

    def mirror(self) -> Board:
        """The position with left and right swapped."""
        flip = self._geometry.mirror
        return self._unchecked(self._geometry, flip(self._mover), flip(self._occupied))

    @property
    def width(self) -> int:
        return self._geometry.width

    @property
    def height(self) -> int:
        return self._geometry.height

    @property
    def mover(self) -> int:
        """The discs of the side to move, as bits `column * (height + 1) + row`."""
        return self._mover

    @property
    def occupied(self) -> int:
        """All discs, in the same layout as `mover`."""
        return self._occupied

    @property
    def _first(self) -> int:
        return self._mover if self.turn == 1 else self._mover ^ self._occupied

    @property
    def discs(self) -> int:
        return _count(self._occupied)

    @property
    def empty_cells(self) -> int:
        return self.width * self.height - self.discs

    @property
    def turn(self) -> int:
        """1 if the first player is to move, else 2."""
        return 1 + self.discs % 2

    @property
    def heights(self) -> tuple[int, ...]:
        return tuple(_count(self._occupied & mask) for mask in self._geometry.columns)

    @property
    def winner(self) -> int | None:
        """1 or 2 once that player has four in a row."""
        return 3 - self.turn if self._won else None

    @property
    def is_over(self) -> bool:
        return not self._playable

    @property
    def winning_cells(self) -> tuple[tuple[int, int], ...]:
        """The (column, row) of every disc in the winner's fours."""
        bits = range(self._won.bit_length())
        return tuple(divmod(bit, self._geometry.stride) for bit in bits if self._won >> bit & 1)

    @property
    def _playable(self) -> int:
        return 0 if self._won else self._geometry.playable(self._occupied)

    @property
    def legal_moves(self) -> tuple[int, ...]:
        return self._geometry.columns_in(self._playable)

    @property
    def winning_moves(self) -> tuple[int, ...]:
        """The columns that win at once."""
        return self._geometry.columns_in(self._playable & self._geometry.threats(self._mover))

    @property
    def safe_moves(self) -> tuple[int, ...]:
        """The columns after which the opponent cannot win at once."""
        geometry, playable = self._geometry, self._playable
        threats = geometry.threats(self._mover ^ self._occupied) & ~self._occupied
        wins = playable & geometry.threats(self._mover)
        forced = playable & threats
        if forced:
            playable = 0 if forced & (forced - 1) else forced
        return geometry.columns_in(wins | playable & ~(threats >> 1))

    def grid(self) -> tuple[tuple[int, ...], ...]:
        """The cells as `from_grid` takes them."""
        first, stride = self._first, self._geometry.stride
        return tuple(
            tuple(
                2 * (self._occupied >> bit & 1) - (first >> bit & 1)
                for bit in range(row, self.width * stride, stride)
            )
            for row in reversed(range(self.height))
        )

    def _identity(self) -> tuple[int, int, int, int]:
        return self._mover, self._occupied, self.width, self.height

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Board):
            return NotImplemented
        return self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __reduce__(self) -> tuple[object, tuple[int, int, int, int]]:
        return type(self).from_bitboards, self._identity()

    def __repr__(self) -> str:
        return "Board.from_bitboards({:#x}, {:#x}, {}, {})".format(*self._identity())

    def __str__(self) -> str:
        return "\n".join(" ".join(".XO"[cell] for cell in row) for row in self.grid())
