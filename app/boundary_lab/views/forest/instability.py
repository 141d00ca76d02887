"""One tree is unstable: the tree of all the rows, above the tree of a slightly smaller sample."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from boundary_lab.ml.fast.tree import Tree
from boundary_lab.ml.forest import groves_of
from boundary_lab.picture.dials import REGIONS, Slider, Span, at, while_on
from boundary_lab.picture.layers import Boxes, Hotspots, Layer, Raster
from boundary_lab.picture.page import Layout, Picture, Plot
from boundary_lab.picture.stages import Stage
from boundary_lab.picture.text import Pick, Text, count, html, if_on
from boundary_lab.plots.plane import VALIDATION_POINTS, Plane, key
from boundary_lab.plots.questions import tree_conventions
from boundary_lab.plots.tree_diagram import tree_diagram
from boundary_lab.plots.tree_frames import POINTER, TreeFrames
from boundary_lab.plots.tree_plane import cells_of
from boundary_lab.views.forest.model import Instability
from boundary_lab.views.forest.regions import tree_images
from boundary_lab.views.forest.vote import first_question

SLIDER = "sample"
LEVELS = 3  # of questions in a diagram
CELLS = 220


def draw_instability(result: Instability, stage: Stage) -> Picture:
    data, plane, total = result.data, Plane.of(result.data), len(result.trees)
    numbers = [str(number + 1) for number in range(total)]
    sentence = Pick(SLIDER, [_sentence(result, plane, frame) for frame in range(total)])
    points = plane.points(0.75)
    frames = stage.frames(total, result.frame)
    images = tree_images(groves_of([result.single, *(result.trees[i] for i in frames)]), 1 + len(frames), plane, CELLS)
    original = Raster(images[:1], width=1.2, during=[while_on(REGIONS)])
    changed: list[Layer] = [
        Raster(images[1:], SLIDER, frames[0], width=1.2, during=[while_on(REGIONS)]),
        *(layer for frame in frames for layer in _first_cut(result.trees[frame], plane, [at(SLIDER, frame)])),
        Raster(images[1:], SLIDER, frames[0], fill=0.12, versus=original, during=[while_on(REGIONS)]),
        *points,
        _left_out(result, plane),
    ]
    dropped = count(len(result.left_out[0]), "row")
    return Picture(
        sentence=sentence,
        layout=Layout(["plane diagram", "changed rival"], "1fr 2.3fr", "1fr 1fr"),
        blocks=[
            plane.plot(
                [original, *_first_cut(result.single, plane, []), *points],
                "The plane, cut by the tree of all the training rows.",
                title=f"All {count(len(data.train), 'training row')}",
                stacked_height=260,
            ),
            _diagram([result.single], range(1), plane, "diagram"),
            plane.plot(
                changed,
                ["The plane, cut by the tree of the changed sample. ", sentence],
                title=f"Without {dropped}",
                area="changed",
                stacked_height=260,
            ),
            _diagram(result.trees, frames, plane, "rival"),
        ],
        sliders=[Slider(SLIDER, [f"sample {n}" for n in numbers], result.frame, {"changed_sample": numbers})],
        toggles=[REGIONS, *[VALIDATION_POINTS] * bool(data.validation)],
        legend=[
            plane.legend(mistakes=False, truth=False),
            key("ring", "left out"),
            if_on(REGIONS, key("hatched", "the trees disagree")),
        ],
        conventions=tree_conventions(result.single.rules, data),
        notes=[f"The first question changes in {result.new_root.sum()} of these {total} samples.", *plane.notes],
    )


def _sentence(result: Instability, plane: Plane, frame: int) -> Text:
    tree = result.trees[frame]
    old, new = first_question(result.single, plane), first_question(tree, plane)
    root = html("<b>{}</b> becomes <b>{}</b>", old, new) if old != new else html("<b>{}</b> stays", old)
    differ, total = result.disagreements[frame], len(result.data.train) + len(result.data.validation)
    return html(
        "Leave out {}, and {} at the root. The two trees {}.",
        count(len(result.left_out[frame]), "row"),
        root,
        html("disagree on <b>{} of {}</b>", f"{differ:,}", count(total, "point")) if differ else "agree on every point",
    )


def _still(layers: Sequence[Layer], during: Sequence[Span]) -> list[Layer]:
    """Layers drawn for a single frame, without what follows the pointer, to show `during` other frames."""
    return [
        replace(layer, during=[*(span for span in layer.during if span.follows != SLIDER), *during])
        for layer in layers
        if not isinstance(layer, Hotspots) and all(span.follows != POINTER for span in layer.during)
    ]


def _first_cut(tree: Tree, plane: Plane, during: Sequence[Span]) -> list[Layer]:
    """An outline round each side of the first question."""
    cells = cells_of(tree, plane)
    sides = cells[tree.depth[cells.node] == 1].sides
    return [Boxes(*sides, color="valid", width=3.5, during=[*during, while_on(REGIONS)])]


def _left_out(result: Instability, plane: Plane) -> Layer:
    drawn = [np.intersect1d(rows, plane.train_drawn) for rows in result.left_out]
    frame = np.repeat(np.arange(len(drawn)), [len(rows) for rows in drawn])
    rows, size = result.data.train[np.concatenate(drawn)], 0.75 * plane.mark_size + 3.8
    return plane.marks(rows, color="wrong", shape=0, hollow=True, size=size, width=1.8, during=[at(SLIDER, frame)])


def _diagram(trees: Sequence[Tree], frames: range, plane: Plane, area: str) -> Plot:
    """One tree for every frame, or one a frame."""
    tops = [TreeFrames.shrinking(trees[i], plane.data, SLIDER, 1, trees[i].to_depth(LEVELS) - 1) for i in frames]
    plots = [tree_diagram(top, stands_out=np.zeros(1, int)) for top in tops]
    moves = len(trees) > 1
    layers = [
        layer for i, plot in zip(frames, plots, strict=True) for layer in _still(plot.layers, [at(SLIDER, i)] * moves)
    ]
    leaves = [int((~tree.asks).sum()) for tree in trees]
    titles = [
        f"Its tree has {count(n, 'leaf', 'leaves')}" + f", and is cut off here at depth {LEVELS}" * is_deep
        for n, is_deep in zip(leaves, (bool(tree.depth[-1] > LEVELS) for tree in trees), strict=True)
    ]
    title = Pick(SLIDER, titles) if moves else titles[0]
    numbers = {"first question": [first_question(tree, plane) for tree in trees], "leaves": list(map(str, leaves))}
    return replace(
        plots[0], area=area, layers=layers, title=title, description=title, numbers=numbers, stacked_height=240
    )
