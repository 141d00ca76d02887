"""Two ways to cut a grown tree back.

Cost-complexity pruning keeps the subtree with the least impurity + α · leaves. Impurity is weighted by each
leaf's share of the rows, so α is scikit-learn's `ccp_alpha`.

Reduced-error pruning tries each question from the bottom up, and drops it unless that adds validation mistakes.
"""

import heapq
from dataclasses import dataclass

import numpy as np

from boundary_lab.ml.arrays import Array, Bools, Floats, Ints
from boundary_lab.ml.cancellation import checked
from boundary_lab.ml.fast.tree import Tree

SAME = 1 + 1e-12  # two α within this ratio differ by rounding alone


@dataclass(frozen=True)
class Path:
    """Ever smaller trees. The first is the tree before any pruning."""

    tree: Tree
    falls_at: Ints  # for each node, the first position at which it no longer asks. 0 if it never does
    length: int

    def asks(self, position: int) -> Bools:
        return np.asarray(self.falls_at > position)

    def total(self, amounts: Array) -> Array:
        """At each position, the sum of `amounts` over the leaves. Read backwards, a path is a tree that grows."""
        return self.tree.along(self.length - self.falls_at, amounts, self.length)[::-1]


def collapse_alphas(tree: Tree, asks: Bools) -> Floats:
    """For each node, the α from which it no longer asks its question. −∞ where it never does."""
    saving = (tree.gain * tree.rows / tree.rows[0]).tolist()
    alphas = np.full(len(tree), -np.inf)
    # For each subtree, the parts that fall together, strongest first: (−α, impurity saved, leaves added).
    parts: dict[int, list[tuple[float, float, int]]] = {}
    for node in checked(np.flatnonzero(asks)[::-1].tolist()):
        heap, *others = sorted((parts.pop(child, []) for child in tree.children(node)), key=len, reverse=True)
        for other in others:
            for part in other:
                heapq.heappush(heap, part)
        saved, added = saving[node], len(others)
        # A part that is stronger than the node above it can only fall with that node, and holds it up.
        while heap and -heap[0][0] >= saved / added:
            _, more_saved, more_added = heapq.heappop(heap)
            saved, added = saved + more_saved, added + more_added
        alphas[node] = saved / added
        heapq.heappush(heap, (-saved / added, saved, added))
        parts[node] = heap
    return tree.from_root(np.minimum, alphas)


def survives(collapse: Floats, alpha: float) -> Bools:
    """The nodes that still ask at `alpha`. Zero cuts nothing, not even questions that gain nothing."""
    return np.asarray(collapse >= 0 if alpha == 0 else collapse > alpha * SAME)


def prune(tree: Tree, asks: Bools, alpha: float) -> Bools:
    if alpha == 0:
        return asks
    # No subtree saves more than its root's impurity, which rules out most of a large tree at once.
    worth_it = tree.from_root(np.logical_and, tree.impurity * tree.rows / tree.rows[0] >= alpha)
    return survives(collapse_alphas(tree, asks & worth_it), alpha)


def critical_alphas(collapse: Floats) -> Floats:
    """Zero, and then each α at which the tree gets smaller."""
    alphas = np.unique(collapse[collapse > 0])
    alphas = alphas[np.append(alphas[1:], np.inf) > alphas * SAME]
    if (collapse == 0).any():
        # Questions that gain nothing fall at any α above zero, so one such α stands for them all.
        alphas = np.append(alphas.min(initial=1) / 2, alphas)
    return np.append(0.0, alphas)


def cost_complexity_path(tree: Tree, collapse: Floats, alphas: Floats) -> Path:
    """The tree at each of `alphas`, which rise from zero."""
    falls_at = 1 + np.searchsorted(alphas[1:] * SAME, collapse)
    return Path(tree, np.where(collapse >= 0, falls_at, 0), len(alphas))


@dataclass(frozen=True)
class Trials:
    """The steps of reduced-error pruning. Step i leads to position i + 1 of its path."""

    node: Ints
    before: Ints  # the whole tree's validation mistakes
    as_leaf: Ints  # and what they would be with the node as a leaf

    @property
    def pruned(self) -> Bools:
        """On a tie the smaller tree wins."""
        return np.asarray(self.as_leaf <= self.before)


def reduced_error_path(tree: Tree, asks: Bools, mistakes: Ints) -> tuple[Path, Trials]:
    """Tries each node after all those below it, from left to right. `mistakes` is each node's own, as a leaf."""
    nodes = np.flatnonzero(asks)
    nodes = nodes[np.lexsort((-tree.depth[nodes], tree.preorder[1][nodes]))]
    falls_at = np.where(asks, len(nodes) + 1, 0)
    before, as_leaf = np.zeros((2, len(nodes)), int)
    wrong = int(mistakes[tree.leaves(asks)].sum())
    settled = mistakes.tolist()  # the mistakes of each subtree, once it has been tried
    for step, node in enumerate(checked(nodes.tolist())):
        with_question = sum(settled[child] for child in tree.children(node))
        before[step], as_leaf[step] = wrong, wrong - with_question + settled[node]
        if as_leaf[step] <= wrong:
            falls_at[node], wrong = step + 1, int(as_leaf[step])
        else:
            settled[node] = with_question
    return Path(tree, tree.from_root(np.minimum, falls_at), len(nodes) + 1), Trials(nodes, before, as_leaf)
