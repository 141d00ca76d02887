"""The tree as it is pruned: every branch as a line while it is large, and the usual diagram once that fits."""

from dataclasses import replace

import numpy as np

from boundary_lab.ml.arrays import Bools, Floats, Ints
from boundary_lab.ml.fast.tree import Tree
from boundary_lab.picture.dials import Span, at
from boundary_lab.picture.layers import Hotspots, Labels, Layer, Marks, Paths
from boundary_lab.picture.page import Plot
from boundary_lab.picture.text import Pick, count
from boundary_lab.plots.tree_diagram import tree_diagram
from boundary_lab.plots.tree_frames import POINTER, TreeFrames
from boundary_lab.plots.tree_layout import MOST_ENDS

MOST_QUESTIONS = 400
MOST_LEVELS = 5  # of boxes with questions. With more, their type would be too small


def branches_plot(frames: TreeFrames, leaves: Ints, tried: Ints | None) -> Plot:
    tree, slider = frames.tree, frames.slider
    deep = frames.last[tree.depth >= MOST_LEVELS].max(initial=-1)
    fits_from = max(int((leaves > MOST_ENDS).sum()), int(deep) + 1)
    # The diagram is laid out only for the frames that show it.
    plot = tree_diagram(replace(frames, first=np.full(len(tree), fits_from)), stands_out=tried)
    layers = _during(list(plot.layers), Span(slider, fits_from, frames.count))
    titles = ["The tree"] * frames.count
    if fits_from:
        asking = np.flatnonzero(frames.asks(0))
        drawn = np.zeros(len(tree), bool)
        drawn[asking[np.argsort(-tree.rows[asking], kind="stable")[:MOST_QUESTIONS]]] = True
        layers += _during(_skeleton(frames, drawn, tried), Span(slider, 0, fits_from - 1))
        part = "The whole tree" if len(asking) <= MOST_QUESTIONS else f"The {MOST_QUESTIONS} largest nodes"
        titles[:fits_from] = [f"{part}. Pruned branches are faint."] * fits_from
    described = [f"A tree with {count(n, 'leaf', 'leaves')}. The Rules button reads it out." for n in leaves.tolist()]
    return replace(plot, layers=layers, title=Pick(slider, titles), description=Pick(slider, described))


def _during(layers: list[Layer], span: Span) -> list[Layer]:
    return [replace(layer, during=[*layer.during, span]) for layer in layers]


def _places(tree: Tree, drawn: Bools) -> tuple[Floats, Floats]:
    """Ends are evenly spaced, and each other node lies midway above its children. Nothing moves when one falls."""
    ends = np.flatnonzero(tree.leaves(drawn))
    x = np.zeros(len(tree))
    x[ends[np.argsort(tree.preorder[0][ends])]] = np.linspace(0.015, 0.985, len(ends))
    for node in np.flatnonzero(drawn)[::-1].tolist():
        x[node] = x[tree.children(node)].mean()
    # The upper levels last longest, and so get more of the height.
    return x, 0.92 - 0.89 * (tree.depth / max(tree.depth[ends].max(), 3)) ** 0.8


def _skeleton(frames: TreeFrames, drawn: Bools, tried: Ints | None) -> list[Layer]:
    tree, slider = frames.tree, frames.slider
    x, y = _places(tree, drawn)
    nodes = np.flatnonzero(tree.present(drawn))
    child, number = nodes[1:], tree.preorder[0][nodes]
    above = tree.parent[child]
    elbows = Paths.of(zip(np.c_[x[above], x[child], x[child]], np.c_[y[above], y[above], y[child]], strict=True))
    width = np.rint(3 + 9 * tree.rows[child] / tree.rows[0]) / 2
    standing, predicted = frames.span(frames.present, child), tree.prediction[nodes]
    size = 5.0 if len(nodes) < 200 else 3.0
    here = x[nodes], y[nodes]
    layers: list[Layer] = [
        replace(elbows, color="faint", width=1.5),
        replace(elbows, color="muted", width=width, during=[standing]),
        replace(elbows, color="valid", width=2.5, during=[at(slider, frames.present[1][child] + 1)]),
        replace(elbows, color="accent", width=width + 1.5, during=[standing, frames.on_the_way(child)]),
        Marks(*here, color=predicted, shape=predicted, size=size, during=[frames.span(frames.as_leaf, nodes)]),
        Marks(*here, color="accent", size=9, hollow=True, width=2.5, during=[at(POINTER, number)]),
        Hotspots(
            POINTER,
            x[nodes] - 0.012,
            x[nodes] + 0.012,
            y[nodes] - 0.025,
            y[nodes] + 0.025,
            number,
            during=[frames.span(frames.present, nodes)],
        ),
    ]
    if tried is not None:
        when = np.flatnonzero((tried >= 0) & drawn[tried])
        node = tried[when]
        layers.append(Marks(x[node], y[node], color="valid", size=11, hollow=True, width=3, during=[at(slider, when)]))
    return [*layers, Labels(x[0], y[0], [frames.words.question(0)], dy=-12, bold=True, flip=False, fit=0.6)]
