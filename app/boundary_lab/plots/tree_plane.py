"""A tree on the plane: one rectangle a leaf. With no numeric feature, its leaves' counts instead."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from boundary_lab.evaluation.nodes import has_a_branch_for_each
from boundary_lab.ml.arrays import Bools, Floats, Ints
from boundary_lab.ml.cancellation import checked
from boundary_lab.ml.fast.tree import Tree
from boundary_lab.picture.dials import REGIONS, Span, at, while_on
from boundary_lab.picture.layers import Boxes, Hotspots, Labels, Layer, Paths
from boundary_lab.picture.page import Axis, Plot
from boundary_lab.picture.text import Text
from boundary_lab.plots.counts import count_bars
from boundary_lab.plots.plane import Plane
from boundary_lab.plots.tree_frames import POINTER, TreeFrames

MOST_LEAVES_COUNTED = 24


@dataclass(frozen=True)
class Cells:
    """The rectangles that nodes cover on the plane. A node has one for each run of a category's bands."""

    node: Ints
    x0: Floats
    x1: Floats
    y0: Floats
    y1: Floats

    def __getitem__(self, which: Any) -> "Cells":
        return Cells(self.node[which], *(side[which] for side in self.sides))

    def __add__(self, other: "Cells") -> "Cells":
        return Cells(*map(np.append, (self.node, *self.sides), (other.node, *other.sides)))

    @property
    def sides(self) -> tuple[Floats, Floats, Floats, Floats]:
        return self.x0, self.x1, self.y0, self.y1


def cells_of(tree: Tree, plane: Plane, *, sliced: bool = True, unseen: bool = False) -> Cells:
    """`sliced` leaves out the nodes that the plane misses, through a question on a feature it does not show.

    `unseen` gives only the parts that a node has no branch for, and so answers for itself.
    """
    on_slice = np.ones(len(tree), bool)
    if unseen:
        on_slice = np.isin(np.arange(len(tree)), [node for node in tree.branch if has_a_branch_for_each(tree, node)])
        if not on_slice.any():
            return Cells(np.zeros(0, int), *np.zeros((4, 0)))
    for f in set(tree.feature[tree.asks & sliced].tolist()) - {plane.across, plane.up}:
        on_slice &= _admits(tree, f, plane.data.typical[f : f + 1], unseen)[:, 0]
    (across, x0, x1), (up, y0, y1) = (
        _stretches(tree, plane, plane.across, plane.x, unseen),
        _stretches(tree, plane, plane.up, plane.y, unseen),
    )
    # Pair each stretch across with every stretch up of the same node.
    first_up, ups = np.searchsorted(up, across), np.bincount(up, minlength=len(tree))[across]
    i = np.repeat(np.arange(len(across)), ups)
    j = first_up[i] + np.arange(len(i)) - (np.cumsum(ups) - ups)[i]
    return Cells(across[i], x0[i], x1[i], y0[j], y1[j])[on_slice[across[i]]]


def tree_regions(frames: TreeFrames, plane: Plane, *, newest: tuple[Ints, Ints] | None = None) -> list[Layer]:
    """Tinted leaves, cuts, and the node under the pointer. `newest` gives the frames in which a cut stands out."""
    tree, cells = frames.tree, cells_of(frames.tree, plane)
    cells, revealed = cells[frames.in_sight[cells.node]], while_on(REGIONS)
    leaves, unseen = cells[(frames.as_leaf[0] <= frames.as_leaf[1])[cells.node]], cells_of(tree, plane, unseen=True)
    unseen = unseen[frames.in_sight[unseen.node]]
    spans = frames.span(frames.as_leaf, leaves.node), frames.span((frames.first, frames.last), unseen.node)
    as_leaf = Span(frames.slider, np.append(spans[0].first, spans[1].first), np.append(spans[0].last, spans[1].last))
    leaves += unseen
    even = 1 / max(plane.data.n_classes, 2)
    purity = (tree.counts.max(axis=1) / tree.rows - even) / (1 - even)
    tint = 0.1 + 0.035 * np.rint(5 * purity[leaves.node])
    parent, lines = _cuts(tree, plane, cells, unseen)
    number = tree.preorder[0]
    layers: list[Layer] = [
        Boxes(*leaves.sides, color=tree.prediction[leaves.node], fill=tint, width=0, during=[as_leaf, revealed]),
        Paths.segments(
            *lines,
            width=1.3 if len(tree) < 400 else 0.6,
            during=[frames.span((frames.first, frames.last), parent), revealed],
        ),
    ]
    if newest:
        layers.append(
            Paths.segments(
                *lines, width=3.6 if len(tree) < 400 else 1.8, during=[frames.span(newest, parent), revealed]
            )
        )
    layers += [
        Boxes(*cells.sides, color="accent", fill=0.1, width=3.5, during=[at(POINTER, number[cells.node]), revealed]),
        Hotspots(POINTER, *leaves.sides, number[leaves.node], during=[as_leaf]),
    ]
    # In another frame, a draft's nodes would be only a part of the tree.
    only = [] if frames.only is None else [at(frames.slider, frames.only)]
    return [replace(layer, during=[*layer.during, *only]) for layer in layers]


def tree_mistakes(frames: TreeFrames, plane: Plane) -> list[Layer]:
    drawn = plane.data.train[plane.train_drawn], plane.data.validation[plane.validation_drawn]
    leaves = frames.leaves_of(np.vstack([rows.x for rows in drawn]))
    wrong = frames.tree.prediction[leaves] != np.concatenate([rows.y for rows in drawn])
    return plane.mistakes(frames.slider, *np.hsplit(wrong, [len(drawn[0])]))


def leaf_counts(frames: TreeFrames, description: Text) -> Plot:
    """A bar of class counts for each leaf, for tables that have no plane to draw."""
    tree, words = frames.tree, frames.words
    frame_of, nodes, tops, heights = [], [], [], []
    for frame in checked(range(frames.count)):
        leaves = np.flatnonzero(tree.leaves(frames.asks(frame)))
        leaves = leaves[np.argsort(-tree.rows[leaves], kind="stable")[:MOST_LEAVES_COUNTED]]
        height = 1 / max(len(leaves), 5)
        for place, leaf in enumerate(leaves[np.argsort(tree.preorder[0][leaves])].tolist()):
            frame_of.append(frame)
            nodes.append(leaf)
            tops.append(1 - place * height)
            heights.append(height)
    node, top, tall, frame_ = np.array(nodes), np.array(tops), np.array(heights), np.array(frame_of)
    widest = np.zeros(frames.count)
    np.maximum.at(widest, frame_, tree.rows[node])
    during: Sequence[Span] = [at(frames.slider, frame_)]
    names = [words.conditions(leaf) or "all rows" for leaf in nodes]
    number = tree.preorder[0][node]
    layers = [
        *count_bars(
            tree.counts[node], 0.52, 0.46 / widest[frame_], top - 0.85 * tall, top - 0.15 * tall, frames.slider, frame_
        ),
        Labels(0.51, top - tall / 2, names, align="right", fit=0.5, avoid=False, during=during),
        Boxes(
            0.003, 0.997, top - tall, top, color="accent", width=2.5, radius=5, during=[*during, at(POINTER, number)]
        ),
        Hotspots(POINTER, 0, 1, top - tall, top, number, during=during),
    ]
    last = frame_ == frames.count - 1
    numbers = {"leaf": [name for name, kept in zip(names, last, strict=True) if kept]}
    numbers |= {
        f"{name} rows": [str(n) for n in tree.counts[node[last], c]] for c, name in enumerate(frames.data.shown_classes)
    }
    hidden = Axis(0, 1, kind="hidden")
    too_many = bool((~tree.asks).sum() > MOST_LEAVES_COUNTED)
    title = "Training rows in each leaf" + f" (the largest {MOST_LEAVES_COUNTED})" * too_many
    return Plot(
        area="plane",
        title=title,
        x=hidden,
        y=hidden,
        layers=layers,
        description=description,
        numbers=numbers,
        stacked_height=380,
    )


def _admits(tree: Tree, feature: int, values: Floats, unseen: bool) -> Bools:
    admitted = tree.admits(feature, values)
    for node, branch in tree.branch.items() if unseen else ():
        if tree.feature[node] == feature:
            admitted[node] &= branch[values.astype(int)] < 0
    return admitted


def _stretches(tree: Tree, plane: Plane, feature: int | None, axis: Axis, unseen: bool) -> tuple[Ints, Floats, Floats]:
    """The stretches of one axis that each node covers, as (node, from, to)."""
    values = None if feature is None else plane.data.features[feature].values
    if feature is None or values is None:
        return np.arange(len(tree)), *tree.boxes(-2 if feature is None else feature, axis.low, axis.high)
    edges = np.diff(
        _admits(tree, feature, np.arange(len(values), dtype=float), unseen).astype(np.int8), prepend=0, append=0
    )
    node, start = np.nonzero(edges == 1)
    return node, start - 0.5, np.nonzero(edges == -1)[1] - 0.5


def _cuts(tree: Tree, plane: Plane, cells: Cells, unseen: Cells) -> tuple[Ints, Floats]:
    """The right and top sides of the parts that lie inside their parent: each cut's node, and (x0, y0, x1, y1)."""
    right, top = np.full((2, len(tree)), -np.inf)
    np.maximum.at(right, cells.node, cells.x1)
    np.maximum.at(top, cells.node, cells.y1)
    inner = cells[cells.node > 0]
    parent = tree.parent[inner.node]
    width, height = (np.bincount(cells.node, side, len(tree)) for side in (cells.x1 - cells.x0, cells.y1 - cells.y0))
    upright = (inner.x1 < right[parent]) & (width[inner.node] < width[parent])
    flat = (inner.y1 < top[parent]) & (height[inner.node] < height[parent])
    asked = tree.feature[unseen.node]
    a = replace(inner, node=parent)[upright] + unseen[(asked == plane.across) & (unseen.x1 < right[unseen.node])]
    b = replace(inner, node=parent)[flat] + unseen[(asked == plane.up) & (unseen.y1 < top[unseen.node])]
    return np.append(a.node, b.node), np.hstack([[a.x1, a.y0, a.x1, a.y1], [b.x0, b.y1, b.x1, b.y1]])
