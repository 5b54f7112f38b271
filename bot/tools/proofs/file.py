"""The proof file, and the checkpoint, which is an unfinished one. See docs/proving.md."""

from __future__ import annotations

import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import IO, NamedTuple, cast

from bot.board import Board, board_of
from bot.errors import IllegalError, MalformedError, UnsupportedError, located
from bot.notation.written import Written
from bot.rules import Rules, checked_rules, parse_size
from bot.textfile import LINE_TOO_LONG, excerpt, read_lines
from bot.tools.positions import Moves
from bot.tools.proofs.costs import FIRST_SCALE
from bot.tools.proofs.facts import EVERY_MOVE, LEAF, Fact, Facts, evident_outcome, name_of

VERSION = 1
END = "# end"

_START = re.compile(r"# fourcast (proof|checkpoint) ([0-9]{1,9})\b ?(.*)")
_QUESTION = re.compile(r"size=(\S+) connect=([0-9]) position=(\S+) moves=(all|best)")
_CLAIMS = {">=1": (1, True), ">=0": (0, True), "<=0": (1, False), "<=-1": (0, False)}
_REASONS = {LEAF: "leaf", EVERY_MOVE: "all"}
_MOST_SECONDS, _MOST_SCALE = 1e15, 300  # past these an estimate could overflow


class Question(NamedTuple):
    """Who wins after `moves`, or with `every_move` after each move from there."""

    rules: Rules
    moves: Moves
    every_move: bool

    @property
    def board(self) -> Board:
        return Board(self.moves, *self.rules)

    @property
    def subjects(self) -> list[Moves]:
        """The positions whose outcomes answer it."""
        if not self.every_move:
            return [self.moves]
        return [(*self.moves, column) for column in self.board.legal_moves]

    def __str__(self) -> str:
        width, height, connect = self.rules
        return (
            f"size={width}x{height} connect={connect} position={name_of(self.moves, self.rules)} "
            f"moves={'all' if self.every_move else 'best'}"
        )


class Split(NamedTuple):
    """An open position that is too hard for a leaf: its cost so far, and a guess at each move."""

    moves: Moves
    target: int
    nodes: int
    ratings: dict[int, int]


class Work(NamedTuple):
    """What has gone into one target of one subject. The seconds are processor time."""

    moves: Moves
    target: int
    nodes: int = 0
    seconds: float = 0.0
    scale: float = FIRST_SCALE  # of `Costs`, after its last job


Record = Fact | Split | Work


@dataclass
class Proof:
    """A file's contents. Only a checkpoint has splits and work, and no fact rests on them."""

    question: Question
    facts: Facts
    is_checkpoint: bool = True
    splits: list[Split] = field(default_factory=list)
    work: dict[tuple[Moves, int], Work] = field(default_factory=dict)

    def add(self, record: Record) -> None:
        if isinstance(record, Fact):
            self.facts.add(record)
        elif isinstance(record, Split):
            self.splits.append(record)
        else:
            self.work.pop((record.moves, record.target), None)  # so that the latest is last
            self.work[record.moves, record.target] = record

    def bounds(self, moves: Moves) -> tuple[int, int]:
        return self.facts.bounds(self.facts.board_of(moves))

    def outcomes(self) -> tuple[int, int]:
        """The bounds of the question's position."""
        if not self.question.every_move:
            return self.bounds(self.question.moves)
        lowers, uppers = zip(*map(self.bounds, self.question.subjects), strict=True)
        return -min(uppers), -min(lowers)

    def undecided(self) -> list[Moves]:
        return [moves for moves in self.question.subjects if len(set(self.bounds(moves))) > 1]


def proof_bytes(proof: Proof, zipped: bool) -> bytes:
    """The finished file, without the facts that turned out not to be needed."""
    assert not proof.undecided()
    for moves in proof.question.subjects:
        for reached in True, False:
            proof.facts.mark_needed(proof.facts.board_of(moves), reached)
    return _file_bytes("proof", proof.question, proof.facts.in_order(only_needed=True), [], zipped)


def checkpoint_bytes(proof: Proof, splits: Iterable[Split]) -> bytes:
    notes: list[Record] = [*proof.work.values(), *splits]
    return _file_bytes("checkpoint", proof.question, proof.facts.in_order(), notes, zipped=True)


def appendix_bytes(records: Iterable[Record], rules: Rules) -> bytes:
    """What to append to a checkpoint. Gzip files may be joined, and each part has a checksum."""
    return gzip.compress("".join(f"{_line(each, rules)}\n" for each in records).encode(), mtime=0)


def _file_bytes(
    kind: str, question: Question, facts: Iterable[Fact], notes: Iterable[Record], zipped: bool
) -> bytes:
    def lines() -> Iterator[str]:
        yield f"# fourcast {kind} {VERSION} {question}"
        yield from (_line(note, question.rules) for note in notes)
        for moves, both in groupby(facts, lambda fact: fact.moves):
            yield " ".join([name_of(moves, question.rules), *map(_claim_and_reason, both)])
        yield END

    data = io.BytesIO()
    with ExitStack() as stack:
        sink = stack.enter_context(gzip.GzipFile("", "wb", 9, data, mtime=0)) if zipped else data
        sink.writelines(f"{line}\n".encode() for line in lines())
    return data.getvalue()


def _claim_and_reason(fact: Fact) -> str:
    return f"{fact.claim} {_REASONS.get(fact.reason, fact.reason + 1)}"


def _line(record: Record, rules: Rules) -> str:
    name = name_of(record.moves, rules)
    if isinstance(record, Fact):
        return f"{name} {_claim_and_reason(record)}"
    if isinstance(record, Work):
        return "# work {} {} {} {:.3f} {:.2f}".format(name, *record[1:])
    ratings = " ".join(f"{column + 1}:{value}" for column, value in record.ratings.items())
    return f"# split {name} {record.target} {record.nodes} {ratings}"


def read_question(path: Path) -> tuple[Question, bool]:
    """What a file is about, and whether it is a checkpoint."""
    with located(str(path)):
        return _read_start(_lines(path))


def read_proof(path: Path) -> Proof:
    """Read a proof or a checkpoint. Whether its facts hold together is not checked here."""
    with located(str(path)):
        lines = _lines(path)
        question, is_checkpoint = _read_start(lines)
        proof = Proof(question, Facts(question.rules), is_checkpoint)
        ended, last = False, "its first line"
        for number, line in lines:
            with located(f"line {number}"):
                for record in _records(line, proof):
                    proof.add(record)
                    last = f"position {name_of(record.moves, question.rules)}"
            ended |= line == END
        if not ended:
            raise MalformedError(f"damaged: it is cut short after {last}")
        return proof


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, in lower case and with single spaces."""
    with open(path, "rb") as file:
        zipped = file.peek(2).startswith(b"\x1f\x8b")
        stream = cast("IO[bytes]", gzip.GzipFile(fileobj=file)) if zipped else file
        number, appendable, ended = 0, False, False
        try:
            for number, line in read_lines(stream):
                if line is None:
                    raise MalformedError(f"line {number}: {LINE_TOO_LONG}")
                if tidy := " ".join(line.lower().split()):
                    appendable |= tidy.startswith("# fourcast checkpoint")
                    ended |= tidy == END
                    yield number, tidy
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            # A crash may cut short what was being appended, and that costs only the one job.
            if not (isinstance(error, EOFError) and appendable and ended):
                raise MalformedError(f"damaged after line {number}: {error}") from None


def _read_start(lines: Iterator[tuple[int, str]]) -> tuple[Question, bool]:
    number, line = next(lines, (1, ""))
    start = _START.fullmatch(line)
    if start is None:
        raise MalformedError(f"not a proof, whose first line starts `# fourcast proof {VERSION}`")
    if int(start[2]) != VERSION:
        raise UnsupportedError(f"has format version {start[2]}; the newest known is {VERSION}")
    with located(f"line {number}"):
        found = _QUESTION.fullmatch(start[3])
        if found is None:
            raise MalformedError("expected size=WxH connect=N position=MOVES moves=all|best")
        rules = checked_rules(*parse_size(found[1]), int(found[2]))
        question = Question(rules, _read_moves(found[3], rules), found[4] == "all")
        if question.board.is_over:
            raise IllegalError("the game is over")
    return question, start[1] == "checkpoint"


def _read_moves(name: str, rules: Rules) -> Moves:
    columns = [] if name == "-" else name.split(",") if rules.width > 9 else list(name)
    return tuple(_read_column(column, rules) for column in columns)


def _read_column(word: str, rules: Rules) -> int:
    if not (word.isdecimal() and len(word) <= 2 and 1 <= int(word) <= rules.width):
        raise MalformedError(f"{excerpt(word)} is no column from 1 to {rules.width}")
    return int(word) - 1


def _records(line: str, proof: Proof) -> Iterator[Record]:
    rules = proof.question.rules
    name, *words = line.split()
    if name.startswith("#"):
        if proof.is_checkpoint and words[:1] in (["work"], ["split"]):
            yield _read_note(words, rules)
        return
    with located(f"position {excerpt(name) if len(name) > 200 else ascii(name)[1:-1]}"):
        moves = _read_moves(name, rules)
        board = board_of(Written(rules, moves))  # whose errors count columns from 1
        if evident_outcome(board) is not None:
            raise IllegalError("the game is over or can be won at once, so it takes no line")
        if len(words) not in (2, 4):
            raise MalformedError("expected a claim and a reason, such as `>=1 4` or `<=0 leaf`")
        facts = [_read_fact(moves, board, *words[at : at + 2]) for at in range(0, len(words), 2)]
    yield from facts


def _read_fact(moves: Moves, board: Board, claim: str, why: str) -> Fact:
    if claim not in _CLAIMS:
        raise MalformedError(f"the claim {excerpt(claim)} is none of {', '.join(_CLAIMS)}")
    target, reached = _CLAIMS[claim]
    if why == _REASONS[LEAF]:
        return Fact(moves, target, reached, LEAF)
    if not reached:
        if why != _REASONS[EVERY_MOVE]:
            raise MalformedError(f"the reason for {claim} is `all` or `leaf`, not {excerpt(why)}")
        return Fact(moves, target, reached, EVERY_MOVE)
    column = _read_column(why, board.rules)
    if column not in board.legal_moves:
        raise IllegalError(f"column {why} is full")
    return Fact(moves, target, reached, column)


def _read_note(words: list[str], rules: Rules) -> Split | Work:
    try:
        kind, name, target, nodes, *rest = words
        common = _read_moves(name, rules), ("0", "1").index(target), abs(int(nodes))
        board_of(Written(rules, common[0]))
        if kind == "work":
            numbers = [float(word) for word in rest]
            seconds, scale = numbers if len(numbers) > 1 else [*numbers, FIRST_SCALE]
            if not (abs(seconds) < _MOST_SECONDS and abs(scale) < _MOST_SCALE):
                raise ValueError
            return Work(*common, seconds, scale)
        pairs = (each.split(":") for each in rest)
        return Split(*common, {_read_column(column, rules): int(value) for column, value in pairs})
    except ValueError:
        raise MalformedError(f"damaged: cannot read this note of {words[0]}") from None
