"""The file that holds any kind of book: a header, notes, sorted records and a checksum.

    magic      8 bytes, "FOURCAST"
    kind       1 byte, "M" for a match book, "V" for a value table or "E" for estimates
    version, width, height, key size, value size      1 byte each
    length of the notes, number of records            4 bytes each
    notes      ASCII lines of name=value, among them the command that made the file
    records    key then value, in order of key
    CRC-32     4 bytes, of everything before it
    blocks     in version 2 only, where a record's value is a block's start, length and CRC-32

Integers are big-endian, so keys compare as bytes and a lookup is a binary search in place.
"""

from __future__ import annotations

import mmap
import os
import struct
import zlib

MAX_FILE_BYTES = 64 << 20
MATCH_BOOK = b"M"
VALUE_TABLE = b"V"
ESTIMATE_BOOK = b"E"

_MAGIC = b"FOURCAST"
_HEADER = struct.Struct(">8sc5BII")
_CHECKSUM = struct.Struct(">I")
_BLOCK = struct.Struct(">III")
KIND_NAMES = {
    MATCH_BOOK: "match book",
    VALUE_TABLE: "value table",
    ESTIMATE_BOOK: "book of estimates",
}
_SMALL_FILE_BYTES = 1 << 20


class BookFileError(Exception):
    """A book is missing, damaged or made for something else. The message names the file."""


def pack(
    kind: bytes,
    width: int,
    height: int,
    notes: dict[str, str],
    records: dict[int, bytes],
    version: int = 1,
) -> bytes:
    """Return the bytes of a file. There is at least one record, and all have one length."""
    keys = sorted(records)
    key_size = keys[-1].bit_length() // 8 + 1
    text = "".join(f"{name}={notes[name]}\n" for name in sorted(notes)).encode("ascii")
    sizes = (key_size, len(records[keys[0]]), len(text), len(keys))
    header = _HEADER.pack(_MAGIC, kind, version, width, height, *sizes)
    body = header + text + b"".join(key.to_bytes(key_size, "big") + records[key] for key in keys)
    return body + _CHECKSUM.pack(zlib.crc32(body))


def pack_blocks(
    kind: bytes, width: int, height: int, notes: dict[str, str], blocks: dict[int, bytes]
) -> bytes:
    """Return the bytes of a file of version 2, whose values may have any length."""
    records, start = {}, 0
    for key in sorted(blocks):
        records[key] = _BLOCK.pack(start, len(blocks[key]), zlib.crc32(blocks[key]))
        start += len(blocks[key])
    index = pack(kind, width, height, dict(notes, block_bytes=str(start)), records, version=2)
    return index + b"".join(blocks[key] for key in sorted(blocks))


def read_file(path: str) -> bytes | mmap.mmap:
    """Return the bytes at `path`. Those of a large file are read only as they are used."""
    try:
        with open(path, "rb") as file:
            size = os.fstat(file.fileno()).st_size
            if size > MAX_FILE_BYTES:
                limit = f"{MAX_FILE_BYTES >> 20} MB"
                raise BookFileError(f"{path}: larger than the {limit} that a book may be")
            if size > _SMALL_FILE_BYTES:
                return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            return file.read(size or _SMALL_FILE_BYTES)  # a pipe has no size
    except OSError as error:
        raise BookFileError(f"{path}: cannot read the book: {error.strerror}") from error


def kind_of(data: bytes | mmap.mmap) -> bytes:
    """Return the kind that a file claims to be, unchecked."""
    return data[len(_MAGIC) : len(_MAGIC) + 1]


class BookFile:
    """A file, checked but for its blocks. Subclasses say what its keys and values mean."""

    KIND: bytes
    SUFFIX: str
    VALUE: struct.Struct

    def __init__(self, data: bytes | mmap.mmap, name: str) -> None:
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
        newest = 2 if kind == VALUE_TABLE else 1
        if not 1 <= version <= newest:
            raise self._error(f"has format version {version}; the newest known is {newest}")
        self.data = data
        self.version: int = version
        self.width: int = width
        self.height: int = height
        self.records: int = count
        self._value = self.VALUE if version == 1 else _BLOCK
        self._key_size: int = key_size
        self._stride: int = key_size + value_size
        self._start: int = _HEADER.size + text_size
        self._end: int = self._start + count * self._stride
        lines = data[_HEADER.size : self._start].decode("ascii", "replace").splitlines()
        self.notes = dict(line.partition("=")[::2] for line in lines)
        self.checksum = self._check_integrity()
        if kind != self.KIND or value_size != self._value.size:
            found = KIND_NAMES.get(kind, "file of an unknown kind")
            raise self._error(f"is a {found}, where a {KIND_NAMES[self.KIND]} is needed")
        self.command = self.notes.get("command", "")
        self.max_discs = self.number("max_discs")

    @property
    def entries(self) -> int:
        """How many lines or positions the file answers."""
        return self.records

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

    def blocks(self) -> dict[int, bytes]:
        """Return every block of a file of version 2, checked."""
        found = {}
        for offset in range(self._start, self._end, self._stride):
            key = int.from_bytes(self.data[offset : offset + self._key_size], "big")
            found[key] = self._block_at(*_BLOCK.unpack_from(self.data, offset + self._key_size))
        return found

    def _block_at(self, start: int, length: int, checksum: int) -> bytes:
        start += self._end + _CHECKSUM.size
        block = self.data[start : start + length]
        if zlib.crc32(block) != checksum:
            raise self._error("damaged: a block's checksum does not match")
        return block

    def _check_integrity(self) -> int:
        actual, expected = len(self.data), self._end + _CHECKSUM.size
        if self.version == 2 and actual >= expected:
            expected += self.number("block_bytes")
        if actual != expected:
            fault = "truncated" if actual < expected else "too long"
            raise self._error(f"{fault}: {actual} bytes where its header says {expected}")
        checksum = zlib.crc32(memoryview(self.data)[: self._end])
        if (checksum,) != _CHECKSUM.unpack_from(self.data, self._end):
            raise self._error("damaged: its checksum does not match")
        return checksum

    def _find(self, key: int) -> tuple[int, ...] | None:
        data, size, start, stride = self.data, self._key_size, self._start, self._stride
        if key.bit_length() > 8 * size:
            return None
        wanted = key.to_bytes(size, "big")
        low, high = 0, self.records
        while low < high:
            middle = (low + high) // 2
            offset = start + middle * stride
            found = data[offset : offset + size]
            if found == wanted:
                return self._value.unpack_from(data, offset + size)
            if found < wanted:
                low = middle + 1
            else:
                high = middle
        return None

    def _error(self, cause: str) -> BookFileError:
        return BookFileError(f"{self.name}: {cause}")
