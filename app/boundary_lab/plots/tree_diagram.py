"""The tree as a diagram, laid out afresh for each frame."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from boundary_lab.evaluation.nodes import has_a_branch_for_each, path_of, paths_of
from boundary_lab.ml.arrays import Bools, Floats, Ints
from boundary_lab.ml.cancellation import checked
from boundary_lab.picture.dials import Span, at
from boundary_lab.picture.layers import Boxes, Hotspots, Labels, Layer, Marks, Paths
from boundary_lab.picture.page import Axis, Numbers, Plot
from boundary_lab.picture.text import Text, button, count, figure
from boundary_lab.plots.counts import count_bars
from boundary_lab.plots.tree_frames import POINTER, TreeFrames
from boundary_lab.plots.tree_layout import MOST_ENDS, MOST_LEVELS, lay_out, widened

LEAST_WIDTH = 3.6  # in question boxes, so that a small tree's boxes are not huge
MOST_LISTED = 100
PIXELS_A_LETTER, MOST_LETTERS, LETTERS_IN_A_BOX = 5.4, 24, 12


@dataclass(frozen=True)
class _Nodes:
    """One row for each node in each frame, on a unit square."""

    frame: Ints
    node: Ints
    x: Floats
    top: Floats
    width: Floats
    height: Floats
    above: Ints  # the parent's row, or −1
    is_open: Bools
    folded: Ints  # leaves hidden below
    more: Ints

    def __getitem__(self, which: Any) -> "_Nodes":
        return _Nodes(*(column[which] for column in vars(self).values()))

    @property
    def sides(self) -> tuple[Floats, Floats, Floats, Floats]:
        return self.x - self.width / 2, self.x + self.width / 2, self.top - self.height, self.top


def tree_diagram(frames: TreeFrames, chosen: int = 0, *, stands_out: Ints | None = None, **more: Any) -> Plot:
    """`chosen` is kept in sight however deep it lies. `stands_out` is one node a frame to outline, or −1."""
    tree, slider = frames.tree, frames.slider
    focus = np.full(frames.count, chosen) if stands_out is None else np.where(stands_out < 0, chosen, stands_out)
    nodes = _lay_out_frames(frames, focus)
    now, number = at(slider, nodes.frame), tree.preorder[0][nodes.node]
    path = cache(lambda node: path_of(tree, frames.data, node))
    layers = [*_edges(frames, nodes), *_boxes(frames, nodes), *_texts(frames, nodes)]
    if stands_out is not None:
        tried = nodes[nodes.node == stands_out[nodes.frame]]
        layers.append(Boxes(*tried.sides, color="valid", width=3.5, radius=6, during=[at(slider, tried.frame)]))
    layers += [
        Boxes(*nodes.sides, color="accent", width=3.5, radius=6, during=[now, at(POINTER, number)]),
        Hotspots(
            POINTER,
            *nodes.sides,
            number,
            [{"node": path(n), "point": ""} for n in checked(nodes.node.tolist())],
            during=[now],
        ),
    ]
    hidden = Axis(0, 1, kind="hidden")
    sizes = [int(tree.leaves(frames.asks(frame)).sum()) for frame in checked(frames.drawn)]
    described = [f"A tree diagram with {count(n, 'leaf', 'leaves')}. The Rules button reads it out." for n in sizes]
    options: dict[str, Any] = {
        "area": "diagram",
        "stacked_height": 340,
        "least_width": _least_width(frames, nodes),
        "title": _title(frames, nodes),
    } | more
    return Plot(
        x=hidden, y=hidden, layers=layers, description=frames.pick(described), numbers=_numbers(frames), **options
    )


def _lay_out_frames(frames: TreeFrames, focus: Ints) -> _Nodes:
    tree = frames.tree
    rows: list[tuple[Any, ...]] = []
    number, last = tree.preorder
    by_number = tree.left_to_right
    for frame in checked(frames.drawn):
        asks = frames.asks(frame)
        placed = lay_out(tree, asks, int(focus[frame]))
        leaves_before = np.append(0, np.cumsum(tree.leaves(asks)[by_number]))
        left, right = min(p.x - p.width / 2 for p in placed), max(p.x + p.width / 2 for p in placed)
        unit, levels = 0.985 / max(right - left, LEAST_WIDTH), max(p.level for p in placed)
        height = min(0.155, 0.98 / (1.55 * levels + 1))
        step = min(0.31, (0.98 - height) / max(levels, 1))
        row_of = {p.node: len(rows) + i for i, p in enumerate(placed)}
        widths = widened(placed, lambda node: len(frames.words.question(node)) / LETTERS_IN_A_BOX, 0.5 / unit)
        for p, width in zip(placed, widths, strict=True):
            folded = (
                leaves_before[last[p.node] + 1] - leaves_before[number[p.node]] if asks[p.node] and not p.is_open else 0
            )
            x, above = 0.5 + (p.x - (left + right) / 2) * unit, row_of.get(int(tree.parent[p.node]), -1)
            rows.append(
                (frame, p.node, x, 0.99 - p.level * step, width * unit, height, above, p.is_open, folded, p.more)
            )
    return _Nodes(*map(np.array, zip(*rows, strict=True)))


def _edges(frames: TreeFrames, nodes: _Nodes) -> list[Layer]:
    tree = frames.tree
    child = nodes[nodes.above >= 0]
    parent = nodes[child.above]
    start_x = parent.x + np.clip(child.x - parent.x, -parent.width / 4, parent.width / 4)
    ends = start_x, parent.top - parent.height / 1.1, child.x, child.top - child.height / 10
    width = np.rint(2 + 22 * tree.rows[child.node] / tree.rows[0]) / 2
    now = at(frames.slider, child.frame)
    answers = [
        frames.words.answer(n) + (f" (+{more})" if more else "")
        for n, more in zip(child.node.tolist(), child.more, strict=True)
    ]
    many = tree.n_children[parent.node] > 2
    label_x, label_y = (
        np.where(many, child.x, (start_x + child.x) / 2),
        np.where(many, child.top + 0.025, (parent.sides[2] + child.top) / 2),
    )
    return [
        Paths.segments(*ends, color="muted", alpha=0.5, width=width, during=[now]),
        Paths.segments(*ends, color="accent", width=width + 1, during=[now, frames.on_the_way(child.node)]),
        Labels(label_x, label_y, answers, size=11.5, avoid=False, fit=np.where(many, child.width, 1), during=[now]),
    ]


def _boxes(frames: TreeFrames, nodes: _Nodes) -> list[Layer]:
    tree = frames.tree

    def during(some: _Nodes) -> list[Span]:
        return [at(frames.slider, some.frame)]

    folded, leaves = nodes[nodes.folded > 0], nodes[~nodes.is_open & (nodes.folded == 0)]
    layers: list[Layer] = [
        Boxes(*nodes.sides, color="paper", fill=1, width=0, radius=6, during=during(nodes)),
        Boxes(*nodes[nodes.is_open].sides, color="muted", width=1.2, radius=6, during=during(nodes[nodes.is_open])),
        Boxes(*folded.sides, color="muted", dash=(4, 3), width=1.2, radius=6, during=during(folded)),
    ]
    if not frames.data.classes:
        return [*layers, Boxes(*leaves.sides, color="accent", fill=0.15, width=1.2, radius=6, during=during(leaves))]
    left, _, bottom, _ = nodes.sides
    per_row = 0.88 * nodes.width / tree.rows[nodes.node]
    bar = bottom + 0.08 * nodes.height, bottom + 0.19 * nodes.height
    predicted = tree.prediction[leaves.node]
    mark_x, mark_y = leaves.x - leaves.width / 2 + 0.017, leaves.top - 0.22 * leaves.height
    return [
        *layers,
        Boxes(*leaves.sides, color=predicted, fill=0.16, width=1.4, radius=6, during=during(leaves)),
        *count_bars(
            tree.counts[nodes.node], left + 0.06 * nodes.width, per_row, *bar, frames.slider, nodes.frame, marked=False
        ),
        Marks(mark_x, mark_y, color=predicted, shape=predicted, size=4.2, during=during(leaves)),
    ]


def _texts(frames: TreeFrames, nodes: _Nodes) -> list[Layer]:
    tree, words = frames.tree, frames.words
    heads, tails = [], []
    for node, is_open, folded in zip(nodes.node.tolist(), nodes.is_open, nodes.folded.tolist(), strict=True):
        heads.append(words.feature(node) if is_open else f"{folded:,} leaves" if folded else words.prediction(node))
        tails.append("" if not is_open else "?" if has_a_branch_for_each(tree, node) else words.comparison(node) + "?")
        if node in tree.branch:  # a long list of values is what should be cut
            heads[-1], tails[-1] = heads[-1] + tails[-1], ""
    beside_mark = 0.026 * (~nodes.is_open & (nodes.folded == 0) & bool(frames.data.classes))
    style: dict[str, Any] = {"avoid": False, "halo": False, "during": [at(frames.slider, nodes.frame)]}
    rows = [count(n, "row") for n in tree.rows[nodes.node].tolist()]
    return [
        Labels(
            nodes.x + beside_mark / 2,
            nodes.top - 0.23 * nodes.height,
            heads,
            tail=tails,
            bold=True,
            size=14,
            fit=0.94 * nodes.width - beside_mark,
            tall=0.38 * nodes.height,
            **style,
        ),
        Labels(
            nodes.x,
            nodes.top - 0.62 * nodes.height,
            rows,
            color="muted",
            size=12,
            fit=0.94 * nodes.width,
            tall=0.33 * nodes.height,
            **style,
        ),
    ]


def _least_width(frames: TreeFrames, nodes: _Nodes) -> Text:
    """Room for each frame's longest question, in small type."""
    asking = nodes[nodes.is_open]
    letters = np.array([min(len(frames.words.question(node)), MOST_LETTERS) for node in asking.node.tolist()])
    widths = np.zeros(frames.count)
    np.maximum.at(widths, asking.frame, PIXELS_A_LETTER * letters / asking.width)
    texts = [f"{width:.0f}" for width in widths[frames.drawn]]
    return frames.pick(texts) if len(set(texts)) > 1 else texts[0]


def _title(frames: TreeFrames, nodes: _Nodes) -> Text:
    """Says so when the diagram is not the whole tree."""
    roots = nodes.node[nodes.above < 0].tolist()
    folds = np.bincount(nodes.frame, nodes.folded + nodes.more)[frames.drawn] > 0
    cap = f"Dashed boxes are folded, to fit {MOST_LEVELS} levels and {MOST_ENDS} ends."
    titles: list[Text] = [
        [f"Where {frames.words.conditions(root)} ", button("Back to the root", "link", node="", point="")]
        if root
        else cap
        if folded
        else "The tree"
        for root, folded in zip(roots, folds, strict=True)
    ]
    return frames.pick(titles)


def _numbers(frames: TreeFrames) -> Numbers:
    tree, words = frames.tree, frames.words
    nodes = range(min(len(tree), MOST_LISTED))
    paths = paths_of(tree, frames.data, tree.asks & (tree.first_child < MOST_LISTED))
    return {
        "node": [paths[node] or "root" for node in nodes],
        "rows": [f"{tree.rows[node]:,}" for node in nodes],
        "predicts": [words.prediction(node) for node in nodes],
        "question": [words.question(node) if tree.asks[node] else "" for node in nodes],
        "gain": [figure(tree.gain[node]) if tree.asks[node] else "" for node in nodes],
    }
