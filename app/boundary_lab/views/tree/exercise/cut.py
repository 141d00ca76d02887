"""The cut being placed: on the plane, and as the class counts on its two sides."""

import numpy as np

from boundary_lab.evaluation.nodes import node_at
from boundary_lab.ml.impurity import impurity
from boundary_lab.picture.dials import at, one_each, runs
from boundary_lab.picture.layers import Boxes, Labels, Layer, Paths
from boundary_lab.picture.page import Axis, Plot, Scrub
from boundary_lab.picture.text import Text, count
from boundary_lab.plots.counts import count_bars
from boundary_lab.plots.drafts import pick_of_some
from boundary_lab.plots.plane import Plane
from boundary_lab.plots.questions import CRITERIA
from boundary_lab.plots.tree_frames import TreeFrames
from boundary_lab.plots.tree_plane import cells_of, tree_regions
from boundary_lab.views.tree.exercise.aim import SLIDER, Aim
from boundary_lab.views.tree.exercise.game import Round


def aim_plot(game: Round, frames: TreeFrames, plane: Plane, aim: Aim, description: Text) -> Plot:
    cells = cells_of(game.tree, plane, sliced=False)
    own = cells[cells.node == node_at(game.tree, game.data, game.leaf.path)]
    left, right, low, high = own.x0.min(), own.x1.max(), own.y0.min(), own.y1.max()
    drawn, upright = plane.train_drawn, aim.feature == plane.across
    here = np.isin(drawn, game.leaf.rows)
    layers: list[Layer] = [
        *tree_regions(frames, plane),
        plane.marks(game.data.train[drawn[~here]], alpha=0.4),
        Boxes(*own.sides, color="valid", width=3.5),
        plane.marks(game.data.train[drawn[here]]),
    ]
    if aim.found.branch is not None:
        value, span = runs(SLIDER, aim.found.branch == 0)
        x, y = ((value - 0.5, value + 0.5), (low, high)) if upright else ((left, right), (value - 0.5, value + 0.5))
        layers += [
            Boxes(*x, *y, width=3, dash=(7, 4), during=[span]),
            Labels((x[0] + x[1]) / 2, y[1], ["yes"] * len(value), dy=13, bold=True, during=[span]),
        ]
        return plane.plot(layers, description)
    cut, each = aim.found.threshold, [one_each(SLIDER, len(aim.found))]
    ends = (cut, low, cut, high) if upright else (left, cut, right, cut)
    sides = aim.found.rows(game.tree.rules.criterion).astype(int).tolist()
    yes, no = ([f"{n:,} {answer}" for n in rows] for rows, answer in zip(sides, ("yes", "no"), strict=True))
    layers.append(Paths.segments(*ends, width=3.2, dash=(8, 4), during=each))
    if upright:
        layers += [
            Labels(cut, high, [f"← {text}" for text in yes], "right", -7, 14, bold=True, flip=False, during=each),
            Labels(cut, high, [f"{text} →" for text in no], "left", 7, 14, bold=True, flip=False, during=each),
        ]
    else:
        layers += [
            Labels(left, cut, [f"↓ {text}" for text in yes], "left", 7, 13, bold=True, during=each),
            Labels(left, cut, [f"↑ {text}" for text in no], "left", 7, -13, bold=True, during=each),
        ]
    return plane.plot(layers, description, scrub=Scrub(SLIDER, cut) if upright else Scrub(SLIDER, left, cut))


def sides_plot(game: Round, aim: Aim, drawn: range) -> Plot:
    """One bar for the leaf and one for each side, each with its impurity."""
    criterion, sides = game.tree.rules.criterion, aim.found.sides[..., drawn].astype(int)
    counts = np.concatenate([sides.sum(axis=1, keepdims=True), sides], axis=1)  # (classes, bars, positions)
    names = ["before", "yes", "no"]
    texts = [
        [f"{name}, {count(n, 'row')}: {value:.3f}" for n, value in zip(rows, values, strict=True)]
        for name, rows, values in zip(names, counts.sum(axis=0).tolist(), impurity(counts, criterion), strict=True)
    ]
    bar, frame = np.divmod(np.arange(counts[0].size), len(drawn))
    frame += drawn.start
    top = 1 - bar / len(names)
    layers = [
        *count_bars(
            counts.reshape(len(counts), -1).T,
            0.005,
            0.99 / len(game.leaf.rows),
            top - 0.28,
            top - 0.17,
            SLIDER,
            frame,
            marked=False,
        ),
        Labels(
            0.005,
            top - 0.1,
            [text for row in texts for text in row],
            "left",
            size=14,
            avoid=False,
            during=[at(SLIDER, frame)],
        ),
    ]
    title, hidden = f"{CRITERIA[criterion]} of each side", Axis(0, 1, kind="hidden")
    return Plot(
        area="sides",
        title=title,
        x=hidden,
        y=hidden,
        layers=layers,
        description=[
            f"{title}. ",
            pick_of_some(SLIDER, [", ".join(now) for now in zip(*texts, strict=True)], drawn, len(aim.found)),
        ],
        numbers={f"{name} rows": [f"{n:,}" for n in row] for name, row in zip(names, counts.sum(axis=0), strict=True)},
        stacked_height=150,
    )
