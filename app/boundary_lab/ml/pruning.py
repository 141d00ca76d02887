"""Cost-complexity pruning: keep the subtree with the least impurity + α · leaves.

Impurity is weighted by each leaf's share of the rows, so α is scikit-learn's `ccp_alpha`.
"""

import heapq

import numpy as np

from boundary_lab.ml.arrays import Bools, Floats
from boundary_lab.ml.effort import checkpoint
from boundary_lab.ml.tree import Tree


def collapse_alphas(tree: Tree, asks: Bools) -> Floats:
    """For each node, the α from which it no longer asks its question. −∞ where it never does."""
    checkpoint()
    saving = (tree.gain * tree.rows / tree.rows[0]).tolist()
    alphas = np.full(len(tree), -np.inf)
    # For each subtree, the parts that fall together, strongest first: (−α, impurity saved, leaves added).
    parts: dict[int, list[tuple[float, float, int]]] = {}
    for node in np.flatnonzero(asks)[::-1].tolist():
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
    for level in tree.levels[1:]:
        alphas[level] = np.minimum(alphas[level], alphas[tree.parent[level]])
    return alphas


def survives(collapse: Floats, alpha: float) -> Bools:
    """The nodes that still ask at `alpha`. Zero cuts nothing, not even questions that gain nothing."""
    return np.asarray(collapse >= 0 if alpha == 0 else collapse > alpha * (1 + 1e-12))


def prune(tree: Tree, asks: Bools, alpha: float) -> Bools:
    return asks if alpha == 0 else survives(collapse_alphas(tree, asks), alpha)
