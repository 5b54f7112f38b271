"""Make books that are wrong but carry a good checksum."""

from openings.container import pack


def records_of(book):
    starts = range(book._start, book._start + book.records * book._stride, book._stride)
    rows = [book._data[start : start + book._stride] for start in starts]
    return {int.from_bytes(row[: book._key_size], "big"): row[book._key_size :] for row in rows}


def altered(book, changes=(), **notes):
    """Return the bytes of `book` with some values replaced, or removed by None."""
    records = records_of(book)
    for key, value in dict(changes).items():
        if value is None:
            del records[key]
        else:
            records[key] = book.VALUE.pack(*value)
    return pack(book.KIND, book.width, book.height, {**book.notes, **notes}, records)
