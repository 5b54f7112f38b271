"""Answering a question: its subjects, the cheapest first, with every report saved as it comes."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple

from bot.tools.jobs import run_jobs
from bot.tools.positions import Moves
from bot.tools.proofs.checkpoint import Checkpoint
from bot.tools.proofs.costs import Costs, hardness
from bot.tools.proofs.facts import Fact, key_of
from bot.tools.proofs.file import Proof, Record, Split, Work
from bot.tools.proofs.solver import Job, Report, Solver, rating_for
from bot.tools.proofs.tree import Node, Path, Tree

_SURVEY_TABLE_MB = 16
_LEAVES_A_TURN = 100


class Crew(NamedTuple):
    """Who does the jobs: threads of this process, or a Dask cluster."""

    workers: int
    scheduler: str | None
    table_mb: int


class Standing(NamedTuple):
    """How far one subject has come. `nodes_left` is an estimate, for the target in hand."""

    moves: Moves
    lower: int
    upper: int
    nodes: int
    seconds: float
    nodes_left: float | None


class Search:
    def __init__(self, proof: Proof, leaf_nodes: int) -> None:
        self._proof = proof
        self._unsaved: list[Record] = []
        self._costs = Costs(leaf_nodes, next(reversed(proof.work.values()), Work((), 0)).scale)
        self._turn_nodes = _LEAVES_A_TURN * leaf_nodes
        self._survey = self._saved_survey() or self._new_survey()
        self._tree = Tree(proof.facts, self._costs, [self._survey, *proof.splits], self._record)
        self._running: dict[Job, Path] = {}
        self._most_running: int | None = None
        # The clearest lead has the smallest proof, and a draw needs two that no lead helps.
        subjects = sorted(self._values(), key=lambda subject: -abs(subject[1]))
        self._roots = {moves: self._roots_of(moves, value) for moves, value in subjects}
        self._queue = sorted(self._roots, key=self._priority)
        proof.splits = []

    def run(self, crew: Crew, checkpoint: Checkpoint, on_report: Callable[[], None]) -> None:
        proof = self._proof
        # Jobs that wait in a queue are chosen on older news. Only a network is worth that.
        self._most_running = None if crew.scheduler else crew.workers
        checkpoint.pack(proof, [self._survey, *self._tree.splits()])
        solver = Solver(proof.question.rules, crew.table_mb)
        reports = run_jobs(solver.work, self, crew.workers, crew.scheduler, threads=True)
        with closing(reports), closing(solver):
            for job, report in reports:
                self.take(job, report)
                checkpoint.append(proof, self._unsaved)
                self._unsaved.clear()
                if checkpoint.is_due:
                    checkpoint.pack(proof, [self._survey, *self._tree.splits()])
                on_report()
                if not any(map(self._open_root, self._roots)):
                    return

    @property
    def settled(self) -> int:
        """How many of the subjects' targets have their answer."""
        return sum(root.reached is not None for roots in self._roots.values() for root in roots)

    def standings(self) -> list[Standing]:
        """The clearest lead first. Of two mirror images, only one is a subject."""
        standings = []
        for moves in self._roots:
            work = [self._work(moves, target) for target in (0, 1)]
            root, left = self._open_root(moves), None
            if root is not None and root.done > 0:
                left = self._tree.nodes_left(root)
            nodes, seconds = sum(each.nodes for each in work), sum(each.seconds for each in work)
            standings.append(Standing(moves, *self._proof.bounds(moves), nodes, seconds, left))
        return standings

    def __iter__(self) -> Search:
        return self

    def __next__(self) -> Job:
        """A job that can start now. After a report there may be more."""
        if len(self._running) != self._most_running:
            for moves in self._queue:
                while root := self._open_root(moves):
                    found = self._tree.next_job(root, False) or self._tree.next_job(root, True)
                    if found:
                        self._running[found[0]] = found[1]
                        return found[0]
                    if root.reached is None:
                        break
        raise StopIteration

    def _saved_survey(self) -> Split | None:
        wanted = self._proof.question.moves, 1
        return next((split for split in self._proof.splits if split[:2] == wanted), None)

    def _new_survey(self) -> Split:
        """Ratings of the question's own moves, which say what to try first."""
        question = self._proof.question
        nodes = self._costs.rating_nodes(hardness(question.board.empty_cells, 0))
        report = Solver(question.rules, _SURVEY_TABLE_MB).work(Job(question.moves, 1, 0, nodes))
        return Split(question.moves, 1, 0, report.ratings)

    def _values(self) -> list[tuple[Moves, int]]:
        """Each subject with its value for the side to move."""
        question, facts = self._proof.question, self._proof.facts
        values = {
            column: self._survey.ratings.get(column, 0) - rating_for(0, 1)
            for column in question.board.legal_moves
        }
        if not question.every_move:
            return [(question.moves, max(values.values()))]
        distinct: dict[int, tuple[Moves, int]] = {}
        for moves in question.subjects:
            distinct.setdefault(key_of(facts.board_of(moves)), (moves, -values[moves[-1]]))
        return list(distinct.values())

    def _turns_taken(self, moves: Moves) -> int:
        return sum(self._work(moves, target).nodes for target in (0, 1)) // self._turn_nodes

    def _priority(self, moves: Moves) -> float:
        """Each subject has one turn, which shows its cost. Then the least work left goes first."""
        root = self._open_root(moves)
        return self._tree.nodes_left(root) if root and self._turns_taken(moves) else 0

    def _roots_of(self, moves: Moves, value: int) -> list[Node]:
        """Both targets, first the one that may decide the outcome alone, or is under way."""
        board = self._proof.facts.board_of(moves)
        targets = sorted((1, 0) if value > 0 else (0, 1), key=lambda t: -self._work(moves, t).nodes)
        return [self._tree.node(moves, board, each, rating_for(value, each)) for each in targets]

    def _open_root(self, moves: Moves) -> Node | None:
        roots = self._roots[moves]
        if any(root.reached is (root.target == 1) for root in roots):  # a win, or a loss
            return None
        return next((root for root in roots if root.reached is None), None)

    def _work(self, moves: Moves, target: int) -> Work:
        return self._proof.work.get((moves, target), Work(moves, target))

    def take(self, job: Job, report: Report) -> None:
        path = self._running.pop(job)
        self._tree.finish(job, path, report)
        moves = next(moves for moves, roots in self._roots.items() if path[0] in roots)
        before, turns = self._work(moves, path[0].target), self._turns_taken(moves)
        spent = before.nodes + report.nodes, before.seconds + report.seconds
        self._record(Work(moves, before.target, *spent, self._costs.scale))
        if self._turns_taken(moves) > turns or path[0].reached is not None:
            self._queue = sorted(self._roots, key=self._priority)

    def _record(self, record: Record) -> None:
        if isinstance(record, (Fact, Work)):  # the tree keeps its splits
            self._proof.add(record)
        self._unsaved.append(record)
