"""Edits to Python source that keep its comments and layout, which `ast.unparse` would lose."""

from __future__ import annotations

import ast
import re
from itertools import accumulate

Located = ast.stmt | ast.expr | ast.arg


class Source:
    """A module's tree, and replacements in its text. Offsets count bytes, as `ast` does."""

    def __init__(self, text: str) -> None:
        self.tree = ast.parse(text)
        self.data = text.encode()
        self._lines = self.data.splitlines(keepends=True)
        self._line_starts = [0, *accumulate(map(len, self._lines))]
        self._edits: list[tuple[int, int, str]] = []
        self._removed: set[ast.stmt] = set()

    def start(self, node: Located) -> int:
        return self._line_starts[node.lineno - 1] + node.col_offset

    def end(self, node: Located) -> int:
        assert node.end_lineno is not None and node.end_col_offset is not None
        return self._line_starts[node.end_lineno - 1] + node.end_col_offset

    def text_of(self, node: Located) -> str:
        return self.data[self.start(node) : self.end(node)].decode()

    def splice(self, start: int, end: int, text: str) -> None:
        """Replace a span. An edit that lies inside another is dropped."""
        self._edits.append((start, end, text))

    def replace(self, node: Located, text: str) -> None:
        self.splice(self.start(node), self.end(node), text)

    def remove(self, statement: ast.stmt) -> None:
        """Remove a statement, with its decorators and the comments directly above it."""
        self._removed.add(statement)

    def edited(self) -> str:
        edits = [*self._edits, *self._removals()]
        pieces, done = [], 0
        for start, end, text in sorted(edits, key=lambda edit: (edit[0], -edit[1])):
            if start >= done:
                pieces += [self.data[done:start].decode(), text]
                done = end
        text = "".join(pieces) + self.data[done:].decode()
        text = re.sub(r"\n{3,}(?=[ \t])", "\n\n", re.sub(r"\n{4,}", "\n\n\n", text))
        text = re.sub(r"(?m)^( *(?:def|class) .*:\n)\n+", r"\1", text)
        return text.strip("\n") + "\n"

    def _removals(self) -> list[tuple[int, int, str]]:
        edits = []
        for parent in ast.walk(self.tree):
            for _, block in ast.iter_fields(parent):
                if not isinstance(block, list):
                    continue
                gone = [statement for statement in block if statement in self._removed]
                for statement in gone:
                    emptied = len(gone) == len(block) and parent is not self.tree
                    filler = " " * statement.col_offset + "pass\n"
                    keep_block = emptied and statement is gone[0]
                    edits.append((*self._whole_lines(statement), filler if keep_block else ""))
        return edits

    def _whole_lines(self, statement: ast.stmt) -> tuple[int, int]:
        nodes = [statement, *getattr(statement, "decorator_list", ())]
        first = min(node.lineno for node in nodes) - 1
        while first and self._lines[first - 1].lstrip().startswith(b"#"):
            first -= 1
        return self._line_starts[first], self._line_starts[statement.end_lineno or first + 1]
