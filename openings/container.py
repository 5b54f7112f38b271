"""The file that holds either kind of book: a header, notes, sorted records and a checksum.

    magic      8 bytes, "FOURCAST"
    kind       1 byte, "M" for a match book or "V" for a value table
    version, width, height, key size, value size      1 byte each
    length of the notes, number of records            4 bytes each
    notes      ASCII lines of name=value, among them the command that made the file
    records    key then value, in order of key
    CRC-32     4 bytes, of everything before it

Integers are big-endian, so keys compare as bytes and a lookup is a binary search in place.
"""

from __future__ import annotations

import struct
import zlib

FORMAT_VERSION = 1
MAX_FILE_BYTES = 64 << 20
MATCH_BOOK = b"M"
VALUE_TABLE = b"V"

_MAGIC = b"FOURCAST"
_HEADER = struct.Struct(">8sc5BII")
_CHECKSUM = struct.Struct(">I")
_KIND_NAMES = {MATCH_BOOK: "match book", VALUE_TABLE: "value table"}


class BookFileError(Exception):
    """A book is missing, damaged or made for something else. The message names the file."""


def pack(
    kind: bytes, width: int, height: int, notes: dict[str, str], records: dict[int, bytes]
) -> bytes:
    """Return the bytes of a file. There is at least one record, and all have one length."""
    keys = sorted(records)
    key_size = keys[-1].bit_length() // 8 + 1
    text = "".join(f"{name}={notes[name]}\n" for name in sorted(notes)).encode("ascii")
    sizes = (key_size, len(records[keys[0]]), len(text), len(keys))
    header = _HEADER.pack(_MAGIC, kind, FORMAT_VERSION, width, height, *sizes)
    body = header + text + b"".join(key.to_bytes(key_size, "big") + records[key] for key in keys)
    return body + _CHECKSUM.pack(zlib.crc32(body))


def read_file(path: str) -> bytes:
    """Return the bytes at `path`, refusing more than any book holds."""
    try:
        with open(path, "rb") as file:
            data = file.read(1 << 20)  # asking for the limit at once would reserve all of it
            if len(data) == 1 << 20:
                data += file.read(MAX_FILE_BYTES)
    except OSError as error:
        raise BookFileError(f"{path}: cannot read the book: {error.strerror}") from error
    if len(data) > MAX_FILE_BYTES:
        raise BookFileError(f"{path}: larger than the {MAX_FILE_BYTES >> 20} MB that a book may be")
    return data


def kind_of(data: bytes) -> bytes:
    """Return the kind that a file claims to be, unchecked."""
    return data[len(_MAGIC) : len(_MAGIC) + 1]


class BookFile:
    """A checked file. Subclasses say what its keys and values mean."""

    KIND: bytes
    VALUE: struct.Struct

    def __init__(self, data: bytes, name: str) -> None:
        self.name = name
        if not data:
            raise self._error("the book file is empty")
        if not _MAGIC.startswith(data[: len(_MAGIC)]):
            raise self._error("not a Fourcast book, or its start is overwritten")
        if len(data) < _HEADER.size:
            raise self._error("truncated inside its header")
        _, kind, version, width, height, key_size, value_size, text_size, count = (
            _HEADER.unpack_from(data)
        )
        if version != FORMAT_VERSION:
            raise self._error(f"has format version {version}; only {FORMAT_VERSION} can be read")
        self.width: int = width
        self.height: int = height
        self.records: int = count
        self._data = data
        self._key_size: int = key_size
        self._stride: int = key_size + value_size
        self._start: int = _HEADER.size + text_size
        self.checksum = self._check_integrity()
        if kind != self.KIND or value_size != self.VALUE.size:
            found = _KIND_NAMES.get(kind, "file of an unknown kind")
            raise self._error(f"is a {found}, where a {_KIND_NAMES[self.KIND]} is needed")
        lines = data[_HEADER.size : self._start].decode("ascii", "replace").splitlines()
        self.notes = dict(line.partition("=")[::2] for line in lines)
        self.command = self.notes.get("command", "")
        self.max_discs = self.number("max_discs")

    def number(self, note: str) -> int:
        """Return a note that must be a whole number."""
        text = self.notes.get(note, "")
        if not text.isdigit():
            raise self._error(f"its header lacks {note}")
        return int(text)

    def check_size(self, width: int, height: int) -> None:
        """Refuse a board that the file was not made for."""
        if (width, height) != (self.width, self.height):
            raise self._error(f"made for a {self.width}x{self.height} board, not {width}x{height}")

    def _check_integrity(self) -> int:
        end = self._start + self.records * self._stride
        actual, expected = len(self._data), end + _CHECKSUM.size
        if actual != expected:
            fault = "truncated" if actual < expected else "too long"
            raise self._error(f"{fault}: {actual} bytes where its header says {expected}")
        checksum = zlib.crc32(memoryview(self._data)[:end])
        if (checksum,) != _CHECKSUM.unpack_from(self._data, end):
            raise self._error("damaged: its checksum does not match")
        return checksum

    def _find(self, key: int) -> tuple[int, ...] | None:
        data, size = self._data, self._key_size
        if key.bit_length() > 8 * size:
            return None
        wanted = key.to_bytes(size, "big")
        low, high = 0, self.records
        while low < high:
            middle = (low + high) // 2
            offset = self._start + middle * self._stride
            found = data[offset : offset + size]
            if found == wanted:
                return self.VALUE.unpack_from(data, offset + size)
            if found < wanted:
                low = middle + 1
            else:
                high = middle
        return None

    def _error(self, cause: str) -> BookFileError:
        return BookFileError(f"{self.name}: {cause}")
