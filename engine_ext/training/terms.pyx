"""What the playing network is told about positions, as numbers for its trainer."""

from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memset

from engine_ext.core.bitboard cimport Shape
from engine_ext.core.guess.graph cimport CONFIDENCE_PERCENT
from engine_ext.core.guess.network cimport fits_network
from engine_ext.core.guess.terms cimport (
    COLUMN_BITS, MOST_COLUMNS, MOST_ROWS, Lines, Pairs, Terms, find_lines, list_lasting,
    list_passing,
)
from engine_ext.core.proof.children cimport Node
from engine_ext.hosts.python cimport read_node, read_shape

CONFIDENCE = CONFIDENCE_PERCENT / 100.0


def list_terms(int width, int height, positions):
    cdef Shape shape
    cdef Lines lines
    cdef Node node
    cdef Terms terms
    cdef Pairs pairs
    cdef uint32_t numbers[4096]
    cdef uint32_t first_column = 0
    cdef int index, term
    read_shape(&shape, width, height, 4)
    if not fits_network(&shape):
        raise ValueError(f"a network's board is at most {MOST_COLUMNS}x{MOST_ROWS}")
    memset(&lines, 0, sizeof(lines))
    find_lines(&shape, &lines)
    parts = []
    for mover, occupied in positions:
        if first_column + width > 1 << 16:
            raise ValueError("too many positions to number their columns in 16 bits")
        node = read_node(&shape, mover, occupied)
        terms.count = 0
        list_lasting(&lines, &terms, &node, &pairs)
        list_passing(&shape, &lines, &terms, &node, &pairs)
        for index in range(terms.count):
            term = terms.item[index]
            numbers[index] = (
                (first_column + (term & ((1 << COLUMN_BITS) - 1))) << 16 | term >> COLUMN_BITS
            )
        parts.append((<char*>numbers)[:terms.count * sizeof(uint32_t)])
        first_column += width
    return b"".join(parts)


def group_terms(bytes terms not None, bint by_row):
    cdef const uint32_t* numbers = <const uint32_t*><const char*>terms
    cdef Py_ssize_t index, count = len(terms) // sizeof(uint32_t)
    cdef int group, shift = 0 if by_row else 16
    members, starts = bytearray(len(terms)), bytearray(sizeof(int32_t) << 16)
    cdef int32_t* member = <int32_t*><char*>members
    cdef int32_t* start = <int32_t*><char*>starts
    for index in range(count):
        start[numbers[index] >> shift & 0xffff] += 1
    for group in range(1, 1 << 16):
        start[group] += start[group - 1]
    for index in range(count):
        group = numbers[index] >> shift & 0xffff
        start[group] -= 1
        member[start[group]] = numbers[index] >> (16 - shift) & 0xffff
    return members, starts
