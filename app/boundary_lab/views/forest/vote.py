"""Many trees: their vote on the plane, small pictures of the first few, and error against their number."""

from dataclasses import replace

import numpy as np

from boundary_lab.ml.arrays import Ints
from boundary_lab.ml.fast.tree import Tree
from boundary_lab.picture.dials import REGIONS, VALIDATION, Slider, Span, at, while_on
from boundary_lab.picture.layers import Boxes, Labels, Layer, Raster
from boundary_lab.picture.page import Axis, Layout, Picture, Plot
from boundary_lab.picture.stages import Stage
from boundary_lab.picture.text import Pick, Text, count, html, if_on, percent
from boundary_lab.plots.curves import TREND, Curve, close, curve_plot, error_axis, level, log_axis
from boundary_lab.plots.error_curves import error_sentence
from boundary_lab.plots.plane import Plane
from boundary_lab.plots.questions import Wording, tree_conventions
from boundary_lab.settings.zoom import WHOLE
from boundary_lab.views.forest.model import SIZES, Forest, validation_mistakes
from boundary_lab.views.forest.regions import tree_images, vote_images

CELLS = 300
AROUND, LEAST_SEEN = 4, 0.2  # the cells to each side that a point's marker covers, and the share that shows a colour
ACROSS, DOWN = 4, 2
TILE, MARGIN, HEADING = 130, 5, 24  # in cells


def draw_vote(forest: Forest, stage: Stage) -> Picture:
    data, sizes, plane = forest.data, forest.sizes.tolist(), Plane.of(forest.data)
    subjects = [f"A vote of {size} trees" if size > 1 else "One resampled tree" for size in sizes]
    sentence = error_sentence("trees", subjects, forest.scores)
    frames = stage.frames(len(sizes), forest.frame)
    # The grid is never coarser, since it decides which points get a patch, and so what the legend says.
    winners, strengths = vote_images(forest.groves, [sizes[frame] for frame in frames], plane, CELLS)
    patches, about_patches = _patches(forest, plane, winners, frames)
    layers = [
        Raster(winners, "trees", frames[0], fill=0.36, strength=strengths, width=2, during=[while_on(REGIONS)]),
        *patches,
        *plane.truth,
        *plane.points(),
        *plane.mistakes(
            "trees", forest.train_wrong[:, plane.train_drawn], forest.validation_wrong[:, plane.validation_drawn]
        ),
    ]
    hint = f"up to {sizes[-1]} for this much data" * (sizes[-1] < SIZES[-1])
    texts, values = [count(size, "tree") for size in sizes], [str(size) for size in sizes]
    return Picture(
        sentence=sentence,
        layout=Layout(["plane gallery", "plane curve"], "11fr 15.5fr", "1fr minmax(0, 0.85fr)"),
        blocks=[
            plane.plot(layers, ["The plane, coloured by the trees' vote. ", sentence], editable=True),
            _gallery(forest, Plane.of(replace(data, window=WHOLE))),
            _errors(forest),
        ],
        sliders=[Slider("trees", texts, forest.frame, {"trees": values}, hint=hint)],
        toggles=[REGIONS, *plane.toggles, *([VALIDATION] if len(data.validation) else [])],
        legend=[plane.legend(), about_patches],
        conventions=f"{tree_conventions(forest.single.rules, data)} A deeper tint is a stronger vote."
        " Tied votes go to the first class.",
        notes=plane.notes,
    )


def _patches(forest: Forest, plane: Plane, winners: Ints, frames: range) -> tuple[list[Layer], Text]:
    """A tile of its own predicted colour under each training point that seems to lie in another, and their key.

    Deep trees win a point with a sliver thinner than its marker, or with a feature that the plane does not show.
    """
    rows = forest.data.train[plane.train_drawn]
    in_sight = plane.in_sight(rows)
    rows, predicted = rows[in_sight], forest.tally.train_predicted[frames][:, plane.train_drawn][:, in_sight]
    (x, y), near = plane.positions(rows), np.arange(-AROUND, AROUND + 1)
    across, up = (
        ((share * CELLS).astype(int)[:, None] + near).clip(0, CELLS - 1)
        for share in (plane.seen_x.share(x), plane.seen_y.share(y))
    )
    same = winners[:, up[:, :, None], across[:, None, :]] == predicted[:, :, None, None]
    unseen = ~same[:, :, AROUND, AROUND] | (same.mean(axis=(2, 3)) < LEAST_SEEN)
    frame, which = np.nonzero(unseen)
    tile = {"shape": 2, "size": plane.mark_size + 4.5, "during": [at("trees", frames[0] + frame), while_on(REGIONS)]}
    layers: list[Layer] = [
        plane.marks(rows[which], color="paper", **tile),
        plane.marks(rows[which], color=predicted[unseen], alpha=0.4, **tile),
        plane.marks(rows[which], color="ink", hollow=True, width=1, **tile),
    ]
    why = "off this slice" if len(forest.data.features) > 2 else "whose region is too thin to see"
    meaning = html("<span><b>□</b> the vote at a point {}</span>", why)
    has_patches = np.zeros(len(forest.sizes), int)
    has_patches[frames] = unseen.any(axis=1)
    return layers, if_on(REGIONS, Pick("trees", ["", meaning], has_patches))


def first_question(tree: Tree, plane: Plane) -> str:
    return Wording(tree, plane.data).question(0) if tree.asks[0] else "no question"


def _gallery(forest: Forest, plane: Plane) -> Plot:
    """One image holds all the tiles, and paper is laid over the gaps between them."""
    trees = forest.trees[: ACROSS * DOWN]
    wide, tall = TILE + 2 * MARGIN, TILE + MARGIN + HEADING
    tiles = list(
        np.pad(
            tree_images(forest.groves, len(trees), plane, TILE), ((0, 0), (MARGIN, HEADING), (MARGIN, MARGIN)), "edge"
        )
    )
    image = np.block([tiles[row * ACROSS : (row + 1) * ACROSS] for row in reversed(range(DOWN))])
    row, column = np.divmod(np.arange(len(trees)), ACROSS)
    left, bottom = column * wide + MARGIN, (DOWN - 1 - row) * tall + MARGIN
    sides = left, left + TILE, bottom, bottom + TILE
    across, up = np.arange(ACROSS + 1) * wide, np.arange(DOWN + 1) * tall
    questions = [first_question(tree, plane) for tree in trees]
    waiting = Span("trees", 0, np.searchsorted(forest.sizes, np.arange(len(trees)) + 1) - 1)
    layers: list[Layer] = [
        Raster(image[None], fill=0.36, width=1.1, during=[while_on(REGIONS)]),
        Boxes(across - MARGIN, across + MARGIN, 0, up[-1], color="paper", fill=1, width=0),
        Boxes(0, across[-1], up - HEADING, up + MARGIN, color="paper", fill=1, width=0),
        Boxes(*sides, color="paper", fill=0.82, width=0, during=[waiting]),
        Boxes(*sides, color="muted", width=0.8),
        Labels(left + TILE / 2, bottom + TILE + HEADING / 2, questions, avoid=False, fit=0.95 / ACROSS),
    ]
    features = len(plane.data.features)
    drawn = f", {forest.max_features} of {features} features a node" * (forest.max_features < features)
    return Plot(
        area="gallery",
        title=f"The first {len(trees)} trees: a bootstrap sample each{drawn}",
        x=Axis(0, int(across[-1]), kind="hidden"),
        y=Axis(0, int(up[-1]), kind="hidden"),
        layers=layers,
        description=f"Small pictures of {len(trees)} trees, which begin with: {' '.join(questions)}",
        numbers={
            "tree": [str(number + 1) for number in range(len(trees))],
            "first question": questions,
            "leaves": [f"{(~tree.asks).sum():,}" for tree in trees],
        },
        stacked_height=210,
    )


def _errors(forest: Forest) -> Plot:
    data, scores, revealed = forest.data, forest.scores, [while_on(VALIDATION)]
    axis = log_axis(1, int(forest.sizes[-1]), "trees")
    out_of_bag = forest.tally.oob_wrong / np.where(forest.tally.oob_rows, forest.tally.oob_rows, np.nan)
    curves = [
        Curve("training", scores.train_error, "train"),
        Curve("out-of-bag", out_of_bag, "accent", (6, 3), revealed),
    ]
    behind: list[Layer] = []
    alone = (validation_mistakes(forest.single, data) or 0) / max(len(data.validation), 1)
    if scores.validation_error is not None:
        curves.append(Curve("validation", scores.validation_error, "valid", during=revealed))
        behind += level(axis, alone, f"one tree on all rows {percent(alone)}", revealed, rival="valid")
    bayes = data.truth.bayes_error if data.truth else None
    if bayes:
        behind += level(axis, bayes, f"Bayes error {percent(bayes)}")
    judged = [f" ({rows:,} of {len(data.train):,} rows so far)." for rows in forest.tally.oob_rows.tolist()]
    return curve_plot(
        "trees",
        axis,
        error_axis(*(curve.values for curve in curves), alone, bayes or 0),
        forest.sizes.astype(float),
        curves,
        joined=close(forest.sizes, TREND),
        behind=behind,
        caption=["Out-of-bag: a training row is judged by the trees that never saw it", Pick("trees", judged)],
    )
