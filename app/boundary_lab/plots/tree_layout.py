"""Where a tree's nodes go in a diagram, and which subtrees fold so that labels keep their room."""

import heapq
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass

from boundary_lab.ml.arrays import Bools
from boundary_lab.ml.fast.tree import Tree

MOST_LEVELS = 6  # of questions
MOST_ENDS = 10  # leaves and folded subtrees
QUESTION_WIDTH, END_WIDTH, GAP = 1.0, 0.56, 0.07
WIDEST = 1.8

Outline = list[tuple[float, float]]  # a subtree's left and right edge at each level


@dataclass(frozen=True)
class Placed:
    node: int
    x: float
    level: int
    width: float
    is_open: bool
    more: int = 0  # for the last branch drawn: how many of its siblings had no room


def lay_out(tree: Tree, asks: Bools, chosen: int) -> list[Placed]:
    """The nodes to draw, parents first. The way to `chosen` is opened before anything else."""
    line = tree.ancestry(chosen)
    line = line[: bisect_left(line, True, key=lambda node: not asks[node])]
    opened = _open(tree, asks, line[-(MOST_LEVELS - 2) :] if len(line) > MOST_LEVELS else line)
    if line and line[-1] not in opened:
        opened = _open(tree, asks, line[-1:])
    return _place(tree, min(opened, default=0), opened)[0]


def widened(placed: list[Placed], wanted: Callable[[int], float], half_frame: float) -> list[float]:
    """Each box's width. A long question takes up to half of the gap to its neighbours, inside the frame."""
    middle = (min(p.x - p.width / 2 for p in placed) + max(p.x + p.width / 2 for p in placed)) / 2
    widths = []
    for p in placed:
        beside = [other for other in placed if other.level == p.level and other is not p]
        gap = min((abs(p.x - other.x) - (p.width + other.width) / 2 - GAP for other in beside), default=WIDEST)
        room = min(p.width + gap, 2 * (half_frame - abs(p.x - middle)) - GAP, WIDEST)
        widths.append(max(p.width, min(wanted(p.node), room)) if p.is_open else p.width)
    return widths


def _drawn_children(tree: Tree, node: int) -> range:
    return tree.children(node)[:MOST_ENDS]


def _open(tree: Tree, asks: Bools, line: list[int]) -> set[int]:
    """Opens the nodes of `line`, and then the shallowest and largest others, while there is room."""
    if not line:
        return set()
    opened, ends, waiting = set(), 1, [(False, 0, 0, line[0])]
    while waiting:
        _, level, _, node = heapq.heappop(waiting)
        children = _drawn_children(tree, node)
        if level < MOST_LEVELS and ends + len(children) - 1 <= MOST_ENDS:
            opened.add(node)
            ends += len(children) - 1
            for child in children:
                if asks[child]:
                    heapq.heappush(waiting, (child not in line, level + 1, -tree.rows[child], child))
    return opened


def _place(tree: Tree, node: int, opened: set[int], level: int = 0, more: int = 0) -> tuple[list[Placed], Outline]:
    """A subtree with its root at x = 0. Each child goes as close to its elder siblings as their outlines allow."""
    width = QUESTION_WIDTH if node in opened else END_WIDTH
    own = Placed(node, 0.0, level, width, node in opened, more)
    if node not in opened:
        return [own], [(-width / 2, width / 2)]
    below: list[tuple[float, list[Placed]]] = []
    outline: Outline = []
    children = _drawn_children(tree, node)
    for child in children:
        left_out = int(tree.n_children[node]) - len(children) if child == children[-1] else 0
        placed, edges = _place(tree, child, opened, level + 1, left_out)
        shift = max((taken[1] - edge[0] + GAP for taken, edge in zip(outline, edges, strict=False)), default=0.0)
        moved = [(left + shift, right + shift) for left, right in edges]
        shared = [(taken[0], edge[1]) for taken, edge in zip(outline, moved, strict=False)]
        outline = shared + outline[len(shared) :] + moved[len(shared) :]
        below.append((shift, placed))
    middle = below[-1][0] / 2
    nodes = [
        Placed(p.node, p.x + shift - middle, p.level, p.width, p.is_open, p.more)
        for shift, placed in below
        for p in placed
    ]
    return [own, *nodes], [(-width / 2, width / 2), *((left - middle, right - middle) for left, right in outline)]
