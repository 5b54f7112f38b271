"""Bytes to text, for every reader: byte-order marks, UTF-16, any line ending, bad bytes."""

from __future__ import annotations

import codecs
from typing import TYPE_CHECKING

from bot.errors import UnsupportedError

if TYPE_CHECKING:
    from collections.abc import Iterator
    from os import PathLike
    from typing import IO

MAX_LINE_LENGTH = 64 * 1024
LINE_TOO_LONG = "the line is longer than 64 KB"

_CHUNK_BYTES = 16 * 1024
# UTF-32 comes first, since its little-endian mark starts with UTF-16's.
_MARKED_ENCODINGS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


def decode(data: bytes) -> str:
    """Decode a whole file. Lines end in a bare newline, and bad bytes become U+FFFD."""
    return _normalise(data.decode(_detect_encoding(data[:4]), "replace"))


def read_text(path: str | PathLike[str], max_bytes: int) -> str:
    """Read and decode a file, refusing one of more than `max_bytes` bytes."""
    with open(path, "rb") as stream:
        data = stream.read(max_bytes + 1)
    if len(data) > max_bytes:
        limit = f"{max_bytes // 1_000_000} MB" if max_bytes >= 1_000_000 else f"{max_bytes} bytes"
        raise UnsupportedError(f"{path} is larger than the limit of {limit}")
    return decode(data)


def read_lines(stream: IO[bytes]) -> Iterator[tuple[int, str | None]]:
    """Yield (line number, line without its ending) as soon as each line arrives.

    A line longer than MAX_LINE_LENGTH is never held in memory, and comes as None.
    """
    number = 0
    pending: str | None = ""
    for text in _read_decoded(stream):
        *ends, rest = text.split("\n")
        for end in ends:
            number += 1
            yield number, _extend_line(pending, end)
            pending = ""
        pending = _extend_line(pending, rest)
    if pending != "":
        yield number + 1, pending


def excerpt(text: str) -> str:
    """Quote untrusted text for a message: short, on one line and without control codes."""
    return ascii(text if len(text) <= 24 else text[:21] + "...")


def _extend_line(start: str | None, more: str) -> str | None:
    if start is None or len(start) + len(more) > MAX_LINE_LENGTH:
        return None
    return start + more


def _read_decoded(stream: IO[bytes]) -> Iterator[str]:
    # `read` on a buffered pipe would wait for a full chunk, and the referee is waiting for us.
    read = getattr(stream, "read1", stream.read)
    chunk = read(_CHUNK_BYTES)
    ended = not chunk
    while not ended and len(chunk) < 4 and b"\n" not in chunk:
        more = read(_CHUNK_BYTES)
        ended = not more
        chunk += more
    decoder = codecs.getincrementaldecoder(_detect_encoding(chunk[:4]))("replace")
    after_return = False
    while chunk:
        text = decoder.decode(chunk)
        if text:
            # A CRLF may be split between two chunks.
            yield _normalise(text[1:] if after_return and text[0] == "\n" else text)
            after_return = text[-1] == "\r"
        chunk = b"" if ended else read(_CHUNK_BYTES)
    yield decoder.decode(b"", True)


def _detect_encoding(head: bytes) -> str:
    for mark, encoding in _MARKED_ENCODINGS:
        if head.startswith(mark):
            return encoding
    # Without a mark, ASCII text in UTF-16 shows as a zero in every other byte.
    zeros = [byte == 0 for byte in head]
    if zeros == [False, True, False, True]:
        return "utf-16-le"
    if zeros == [True, False, True, False]:
        return "utf-16-be"
    return "utf-8"


def _normalise(text: str) -> str:
    # Files joined with `cat` carry byte-order marks in the middle too.
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
