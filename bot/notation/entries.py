"""Lines to entries, each of which is one position, without the comments, fences and headers."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from bot.notation import lines
from bot.notation.blocks import BLOCKS, Block
from bot.notation.cells import RULE
from bot.notation.forms import is_prose
from bot.textfile import MAX_LINE_LENGTH

if TYPE_CHECKING:
    from bot.notation.written import Context

_UNSEEN = re.compile(r"\x1b\[[0-9;]*m|[\ufeff\u200b]")
_LOOKALIKES = {0x2212: "-", **{0xFF10 + digit: str(digit) for digit in range(10)}}
_FENCE = re.compile(r"(```+|~~~+)([a-z][\w-]*)?")
# A spreadsheet's #VALUE! is no comment, and nor is the end of a link.
_COMMENT = re.compile(r"^#(?![A-Z/0]+[!?]|N/A).*|(?<=[^/=&?\"'])#(?!\w*=)[^\"#]*$")
_EMPTY_ROW = re.compile(r"[\s,;|]*")
_FEW_NUMBERS = re.compile(r"[0-9]+([\s,;|]+[0-9]+){1,3}")
_MOST_BLOCK_LINES = 1000
_MOST_WAITING = 100


class Entry(NamedTuple):
    line: int
    text: str
    context: Context
    is_prose: bool = False  # a title, or words around a Markdown fence


class Splitter:
    """Takes lines as they arrive, and gives each entry as soon as it is known to be whole."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._ready: list[Entry] = []
        self._block: Block | None = None
        self._prose_may_come = True
        self._in_fence = False
        self._in_doubt = False  # whether a later line may show what a ready one's numbers are

    @property
    def is_in_grid(self) -> bool:
        return self._block is not None and len(self._block.lines) > 1

    def feed(self, number: int, line: str) -> list[Entry]:
        if len(line) > MAX_LINE_LENGTH:
            return [*self.finish(), Entry(number, line, self._context)]  # `parse_entry` refuses it
        line = _UNSEEN.sub("", line).translate(_LOOKALIKES).strip()
        is_fence = _FENCE.fullmatch(line)
        text = "" if is_fence else _COMMENT.sub("", line).strip().strip("`")
        block = self._block
        if block and not (text and len(block.lines) < _MOST_BLOCK_LINES and block.takes(text)):
            self._close()
        if is_fence:
            self._in_fence = not self._in_fence
            self._prose_may_come = not self._in_fence
        elif text:
            self._block = self._block or self._open(text)
            if self._block:
                self._block.add(number, text)
            else:
                self._add(number, text)
        return [] if self._in_doubt and len(self._ready) < _MOST_WAITING else self._take()

    def pause(self) -> list[Entry]:
        """No line is coming for now: whoever sent the last may be waiting for its answer."""
        if self._block and self._block.is_whole:
            self._close()
        return self._take()

    def finish(self) -> list[Entry]:
        self._close()
        return self._take()

    def _take(self) -> list[Entry]:
        ready, self._ready, self._in_doubt = self._ready, [], False
        return ready

    def _open(self, text: str) -> Block | None:
        columns = self._context.columns
        is_plain = text.isdigit() and "0" not in text and not text.startswith("1234")
        if is_plain or (columns and columns.names and columns.separator in text):
            return None
        blocks = (kind(self._context) for kind in BLOCKS)
        return next((block for block in blocks if block.takes(text)), None)

    def _close(self) -> None:
        block, self._block = self._block, None
        for number, text in block.texts() if block else ():
            self._add(number, text)

    def _add(self, number: int, text: str) -> None:
        if not text.isdigit() and "\n" not in text and len(text) <= MAX_LINE_LENGTH:
            if _EMPTY_ROW.fullmatch(text) or RULE.fullmatch(text):
                return
            header = lines.read_header(text)
            if header:
                self._context = self._context._replace(columns=header)
                self._prose_may_come = False
                return
            if self._prose_may_come and is_prose(text, self._context):
                self._ready.append(Entry(number, text, self._context, True))
                return
            self._learn_columns(text)
        self._ready.append(Entry(number, text, self._context))
        self._prose_may_come = False

    def _learn_columns(self, text: str) -> None:
        known = self._context.columns
        if known and known.sure:
            return
        guess = lines.guess_columns(text, self._context)
        if guess:
            self._context = self._context._replace(columns=guess)
            self._ready = [entry._replace(context=self._context) for entry in self._ready]
            self._in_doubt = not guess.sure
        elif _FEW_NUMBERS.fullmatch(text):
            self._in_doubt = True


def positions_in(text: str, context: Context) -> list[Entry]:
    """The entries of a whole text. Prose counts only where there is nothing else."""
    splitter = Splitter(context)
    entries = []
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        entries += splitter.feed(number, line)
    entries += splitter.finish()
    return [entry for entry in entries if not entry.is_prose] or entries[:1]
