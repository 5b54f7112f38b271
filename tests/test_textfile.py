import io
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot import UnsupportedError
from bot.textfile import MAX_LINE_LENGTH, decode, excerpt, read_lines, read_text

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


class Chunks(io.RawIOBase):
    """A pipe that delivers the given pieces, and fails if it is read too early."""

    def __init__(self, pieces):
        self.pieces = iter(pieces)

    def readable(self):
        return True

    def readinto(self, buffer):
        piece = next(self.pieces, b"")
        buffer[: len(piece)] = piece
        return len(piece)


@settings(derandomize=True, deadline=None)
@given(
    lines=st.lists(st.text("ab é€😀", min_size=1), max_size=5),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    last_ending=st.booleans(),
    encoding=st.sampled_from(ENCODINGS),
    size=st.integers(4, 11),
)
def test_lines_survive_any_encoding_ending_and_chunking(lines, ending, last_ending, encoding, size):
    lines = ["settings", *lines]
    data = (ending.join(lines) + ending * last_ending).encode(encoding)
    stream = Chunks(data[start : start + size] for start in range(0, len(data), size))
    assert list(read_lines(stream)) == list(enumerate(lines, 1))
    assert decode(data).splitlines() == lines


@pytest.mark.parametrize("data", [b"4\n", b"4453\r\n"])
def test_a_line_is_delivered_without_waiting_for_more(data):
    def pieces():
        yield data
        raise AssertionError("the reader waited for the next line")

    assert next(read_lines(Chunks(pieces()))) == (1, data.decode().strip())


def test_bad_bytes_spoil_only_their_own_line():
    assert list(read_lines(io.BytesIO(b"a\xe2\nb\n\xff"))) == [(1, "a�"), (2, "b"), (3, "�")]


def test_the_length_limit_is_exact():
    longest = "x" * MAX_LINE_LENGTH
    stream = io.BytesIO(f"{longest}\n{longest}x\nnext\n{longest}x".encode())
    assert list(read_lines(stream)) == [(1, longest), (2, None), (3, "next"), (4, None)]


def test_a_huge_line_is_not_held_in_memory():
    stream = Chunks([*[b"x" * 4096] * 4096, b"\nnext\n"])
    tracemalloc.start()
    try:
        lines = list(read_lines(stream))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert lines == [(1, None), (2, "next")]
    assert peak < 1_000_000


def test_a_file_is_refused_past_its_limit(tmp_path):
    path = tmp_path / "moves.txt"
    path.write_bytes(b"4453\r\n")
    assert read_text(path, 6) == "4453\n"
    with pytest.raises(UnsupportedError, match="moves.txt is larger than the limit of 5 bytes"):
        read_text(path, 5)


def test_memory_follows_the_size_of_a_file_and_not_the_limit(tmp_path):
    (tmp_path / "moves.txt").write_text("4453")
    assert read_text(tmp_path / "moves.txt", 1 << 60) == "4453"


def test_an_excerpt_is_short_and_harmless_to_a_terminal():
    assert excerpt("\x1b[2J" + "x" * 1000) == "'\\x1b[2J" + "x" * 17 + "...'"
