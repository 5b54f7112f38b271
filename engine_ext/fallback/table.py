"""A transposition table of bounded size that never pauses a search.

One large dict stalls for milliseconds each time it doubles, and one large list whenever the
garbage collector walks it. Many small dicts of plain integers do neither: a resize or an
eviction touches one shard, and the collector does not look inside. Whole keys are kept, and an
entry is written in one step, so threads can share a table.
"""

from __future__ import annotations

SHARD_ENTRIES = 682  # A dict doubles when it gets one more.
ENTRY_BYTES = 120  # The dict's share and two integers, apart from the key's digits.
MOST_SHARDS = 16381  # Over a gigabyte, which Python would take minutes to fill.


def new_shards(megabytes: float, key_bits: int) -> list[dict[int, int]]:
    """Empty shards. A key belongs in `shards[key % len(shards)]`, which is cleared when full."""
    shard_bytes = SHARD_ENTRIES * (ENTRY_BYTES + key_bits // 7)
    count = max(3, min(int(megabytes * 2**20 / shard_bytes), MOST_SHARDS))
    # Only a prime spreads bitboards evenly.
    while any(count % factor == 0 for factor in range(2, int(count**0.5) + 1)):
        count -= 1
    return [{} for _ in range(count)]
