"""The open top of a proof: which job comes next, and what follows from its report.

It is a null-window search, depth first so that neighbouring jobs find each other's work in the
table. Ratings only steer it. A position is settled by the solver or by its moves, and then
everything below it is dropped from memory.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from weakref import WeakValueDictionary, ref

from bot.board import Board
from bot.tools.positions import Moves
from bot.tools.proofs.costs import RATING_PER_E, Costs, hardness
from bot.tools.proofs.facts import EVERY_MOVE, LEAF, Fact, Facts, key_of
from bot.tools.proofs.file import Split
from bot.tools.proofs.solver import SURE, Job, Report

MAX_OPEN = 100_000  # positions in memory, of about 1 KB each

_LOYALTY = 100  # by how much another move must look better, to leave the one in hand
_HOPELESS = -300  # moves rated below this will all have to be refuted, so their order can stay
_LEAST_EVIDENCE = 0.1  # the share of a position that must be done to tell what the rest will cost
_OVERRUN = 8  # a move is dear once it has cost this many times what was foreseen


class Node:
    """A position and a target. All orders of its moves, and its mirror image, share one."""

    __slots__ = (
        "__weakref__", "board", "children", "done", "focus", "hardness", "moves", "nodes",
        "parents", "rating", "ratings", "reached", "running", "stalled", "target",
    )  # fmt: skip

    def __init__(self, moves: Moves, board: Board, target: int, rating: float) -> None:
        self.moves, self.board, self.target = moves, board, target
        self.rating = rating  # for the side to move, backed up from the open moves
        self.hardness = hardness(board.empty_cells, rating)
        self.reached: bool | None = None
        self.running = False
        # How eager a search for a job must be to get anywhere here. Without this, each search
        # would pass every running job.
        self.stalled = 0
        self.parents: list[ref[Node]] = []
        self.ratings: dict[int, int] = {}
        self.children: dict[Node, int] = {}  # with their columns, once it is split
        self.focus: Node | None = None  # the child in hand
        self.nodes = 0
        self.done = 0.0  # the share of its work, by estimate

    def wake(self) -> None:
        """Something has changed here, so this position and those above may have a job again."""
        self.stalled = 0
        for parent in (each() for each in self.parents):
            if parent is not None and parent.stalled:
                parent.wake()


Path = tuple[Node, ...]


def _weight(node: Node) -> float:
    return math.exp(node.hardness)


class Tree:
    """`record` is told each new fact and split, a position's after those that it rests on."""

    def __init__(
        self,
        facts: Facts,
        costs: Costs,
        splits: Iterable[Split],
        record: Callable[[Fact | Split], None],
    ) -> None:
        self._facts, self._costs, self._record = facts, costs, record
        self._open: WeakValueDictionary[tuple[int, int], Node] = WeakValueDictionary()
        self._saved = {(key_of(facts.board_of(each.moves)), each.target): each for each in splits}

    def node(self, moves: Moves, board: Board, target: int, rating: float) -> Node:
        identity = key_of(board), target
        node = self._open.get(identity)
        if node is None:
            node = Node(moves, board, target, rating)
            node.reached = self._facts.answer(board, target)
            if node.reached is None:
                self._open[identity] = node
                if saved := self._saved.pop(identity, None):
                    node.moves, node.board = saved.moves, self._facts.board_of(saved.moves)
                    node.nodes = saved.nodes
                    self._split(node, saved.ratings)
        return node

    def splits(self) -> Iterator[Split]:
        for node in list(self._open.values()):
            if node.children:
                yield Split(node.moves, node.target, node.nodes, node.ratings)

    def next_job(self, root: Node, eager: bool) -> tuple[Job, Path] | None:
        """The first job that is likely to be needed. If `eager`, less evidence of that will do."""
        path = self._descend(root, eager)
        if path is None:
            return None
        node, costs = path[-1], self._costs
        node.running = True
        limits = costs.proof_nodes(node.hardness), costs.rating_nodes(node.hardness)
        return Job(node.moves, node.target, *limits), path

    def finish(self, job: Job, path: Path, report: Report) -> None:
        node = path[-1]
        node.running = False
        if job.proof_nodes:
            self._costs.learn(node.hardness, report.nodes)
        if report.reached is None:
            self._record(Split(node.moves, node.target, report.nodes, report.ratings))
            self._split(node, report.ratings)
        else:
            self._settle(node, report.reached, LEAF)
        for each in reversed(path):
            each.nodes += report.nodes
            each.wake()
            self._update(each)
        if len(self._open) > MAX_OPEN:
            self._forget_sidelines(path[0])

    def nodes_left(self, root: Node) -> float:
        """An estimate: the moves that are not begun will cost like the rest, by their hardness."""

        @cache
        def left(node: Node) -> float:
            if node.reached is not None:
                return 0
            if node.focus is None:
                return self._costs.nodes(node.hardness)
            if node.rating > 0:
                return left(node.focus)
            begun = [each for each in node.children if each.reached is not None or each.children]
            if not begun or (node.done < _LEAST_EVIDENCE and not any(c.children for c in begun)):
                return sum(map(left, node.children))
            rest = sum(map(left, begun))
            share = sum(map(_weight, begun)) / sum(map(_weight, node.children))
            return rest + (node.nodes + rest) * (1 - share) / share

        return left(root)

    def _descend(self, node: Node, eager: bool) -> Path | None:
        if node.stalled > eager:
            return None
        while True:
            self._update(node)  # a child may have been settled by way of another parent
            if node.reached is not None or node.running:
                return None
            if not node.children:
                return (node,)
            for child in self._agenda(node, eager):
                if path := self._descend(child, eager):
                    return (node, *path)
                if child.reached is not None:
                    break
            else:
                node.stalled = eager + 1
                return None

    def _agenda(self, node: Node, eager: bool) -> Iterator[Node]:
        """The child in hand, and the others too if it looks as if every move will fail."""
        assert node.focus is not None
        yield node.focus
        failed = sum(child.reached is True and child.nodes > 0 for child in node.children)
        if failed + (node.rating < 0) + eager >= 2:
            yield from (child for child in node.children if child.reached is None)

    def _split(self, node: Node, ratings: dict[int, int]) -> None:
        node.ratings, children = ratings, dict[Node, int]()
        for column in sorted(node.board.legal_moves, key=lambda c: -ratings.get(c, -SURE)):
            moves, board = (*node.moves, column), node.board.play(column)
            rating = min(max(-ratings.get(column, -SURE), -SURE), SURE)
            children.setdefault(self.node(moves, board, 1 - node.target, rating), column)
        node.children = children
        for child in children:
            child.parents.append(ref(node))
        self._update(node)

    def _update(self, node: Node) -> None:
        """Settle a position if its children allow it, and else look again at which to work on."""
        if not node.children:
            return
        for child, column in node.children.items():
            if child.reached is False:
                return self._settle(node, True, column)
        waiting = [child for child in node.children if child.reached is None]
        if not waiting:
            return self._settle(node, False, EVERY_MOVE)
        node.rating = -min(child.rating for child in waiting)
        if node.focus is None or node.focus.reached is not None:
            started = [child for child in waiting if child.children or child.running]
            node.focus = max(started or waiting, key=lambda child: (child.nodes, -child.rating))
        best = max(waiting, key=self._merit)
        if -best.rating > _HOPELESS and self._merit(best) > self._merit(node.focus) + _LOYALTY:
            node.focus = best
        if node.rating > 0:
            node.done = node.focus.done
        else:
            left = sum(_weight(child) * (1 - child.done) for child in waiting)
            node.done = 1 - left / sum(map(_weight, node.children))

    def _merit(self, child: Node) -> float:
        """The rating of a move, less a charge if it has turned out dear."""
        overrun = child.nodes * (1 - child.done) / (_OVERRUN * self._costs.nodes(child.hardness))
        return -child.rating - RATING_PER_E * math.log(max(overrun, 1))

    def _settle(self, node: Node, reached: bool, reason: int) -> None:
        self._record(Fact(node.moves, node.target, reached, reason))
        node.reached, node.children, node.focus, node.done = reached, {}, None, 1
        node.wake()

    def _forget_sidelines(self, root: Node) -> None:
        """Keep only the line in hand. Facts stay, so this loses nothing but ratings."""
        node: Node | None = root
        while node is not None:
            for child in node.children:
                if child is not node.focus:
                    child.children, child.focus = {}, None
                    child.wake()
            node = node.focus
