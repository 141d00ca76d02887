"""The regression tree: its steps, and the variance that each cut removes."""

import numpy as np

from boundary_lab.ml.arrays import Floats, Ints
from boundary_lab.picture.dials import at, one_each, while_on
from boundary_lab.picture.layers import Boxes, Hotspots, Layer
from boundary_lab.picture.stages import Stage
from boundary_lab.picture.text import Pick, Text, count, exact, figure, gain_sum, html, inside
from boundary_lab.plots.plane import test_point
from boundary_lab.plots.questions import tree_conventions
from boundary_lab.plots.tree_frames import POINTER, TreeFrames
from boundary_lab.plots.tree_plane import cells_of
from boundary_lab.views.regression.canvas import FIT, Canvas, Parts
from boundary_lab.views.regression.model import Steps

CURVE_SPOTS, SURFACE_CELLS = 800, 200
MOST_EXPLAINED = 600


def step_parts(
    model: Steps, frames: TreeFrames, canvas: Canvas, chosen: int, row: Floats | None, stage: Stage
) -> Parts:
    """`chosen` is the node that the diagram keeps in sight, and `row` is the test point."""
    tree, plane = frames.tree, canvas.plane
    spots, shape = plane.grid_rows(CURVE_SPOTS if canvas.is_curve else stage.cells(SURFACE_CELLS))
    heights = model.predict(spots)
    line = tree.ancestry(chosen)
    hovered = 1 if stage is Stage.FRAME else MOST_EXPLAINED
    explained = np.unique([*range(min(len(tree), hovered)), *(n for up in line for n in tree.children(up))])
    cells = cells_of(tree, plane)
    cells = cells[np.isin(cells.node, explained)]
    number = tree.preorder[0][cells.node]
    tint = 0.09 if canvas.is_curve else 0.0
    behind: list[Layer] = (
        [] if canvas.is_curve else [canvas.surfaces("depth", heights.reshape(-1, *shape), outline=1.2)]
    )
    in_front: list[Layer] = [canvas.curves("depth", plane.seen_x.centres(shape[1]), heights)] if canvas.is_curve else []
    in_front += [
        Boxes(
            *cells.sides,
            color="accent" if canvas.is_curve else "paper",
            fill=tint,
            width=0 if tint else 3.5,
            during=[at(POINTER, number), while_on(FIT)],
        ),
        Hotspots(POINTER, *cells.sides, number, during=[frames.span(frames.as_leaf, cells.node)]),
    ]
    if row is not None:
        up = model.predict(row)[:, 0] if canvas.is_curve else np.full(frames.count, row[0, 1])
        in_front += test_point(np.full(frames.count, row[0, 0]), up, [one_each("depth", frames.count)])
    pruned = f", pruned at α = {exact(model.alpha)}," * bool(model.alpha)
    subjects = [f"A tree with {count(n, 'leaf', 'leaves')}{pruned}" for n in model.leaves.tolist()]
    return Parts(behind, in_front, subjects, _working(frames, explained), tree_conventions(tree.rules, plane.data))


def _working(frames: TreeFrames, explained: Ints) -> Text:
    """For the node under the pointer: its mean, and the sum for the cut that made it."""
    tree, words = frames.tree, frames.words
    texts: list[Text] = [
        html(
            '<p>Predict <b class="accent">{}</b>, the {}.</p><p class="formula">{}</p>',
            words.prediction(node),
            words.support(node),
            _reduction(frames, int(tree.parent[node]))
            if node
            else f"Their variance is {figure(float(tree.impurity[0]))}.",
        )
        for node in explained.tolist()
    ]
    codes = np.full(len(tree), len(texts))
    codes[tree.preorder[0][explained]] = np.arange(len(texts))
    hint = inside("p", "Click a node or the plot to see the variance that its cut removed.", css="hint")
    return Pick(POINTER, [*texts, hint], codes, hint)


def _reduction(frames: TreeFrames, node: int) -> str:
    tree, children = frames.tree, frames.tree.children(node)
    gain = tree.gain[node] if tree.gain[node] > 1e-12 * tree.impurity[node] else 0.0
    terms, total = gain_sum(tree.impurity[node], tree.rows[children], tree.impurity[children], gain, places=False)
    question = frames.words.question(node).removesuffix("?")
    return html('The cut <b>{}</b> reduced the variance by<br>{} = <b class="valid">{}</b>', question, terms, total)
