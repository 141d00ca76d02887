"""The compare view's picture: k-NN's plane, the tree's plane, and a third that hatches where they differ."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import get_args

import numpy as np

from boundary_lab.ml.arrays import Ints
from boundary_lab.ml.distance import Metric
from boundary_lab.picture.dials import REGIONS, VALIDATION, Pointer, Slider, runs, while_on
from boundary_lab.picture.layers import Boxes, Hotspots, Layer, Raster
from boundary_lab.picture.page import Card, Layout, Picture, Plot
from boundary_lab.picture.stages import Stage
from boundary_lab.picture.text import Text, button, figure, if_on, inside
from boundary_lab.plots import knn_probe, tree_frames
from boundary_lab.plots.knn_plane import k_slider, knn_conventions, knn_mistakes, knn_regions
from boundary_lab.plots.plane import MISTAKES, VALIDATION_POINTS, Plane, feature_axis, key
from boundary_lab.plots.questions import tree_conventions
from boundary_lab.plots.tree_plane import tree_mistakes, tree_regions
from boundary_lab.views.compare import words
from boundary_lab.views.compare.model import Result, tree_answers
from boundary_lab.views.compare.warp import Kind

CELLS = 180  # each plane has a third of the screen
MOST_ROWS_AHEAD = 2_000  # with more, the other warps wait until they are asked for
LONGEST_NAME = 10  # on a button


def siblings(result: Result) -> list[Mapping[str, str]]:
    kinds = sorted(get_args(Kind), key=lambda kind: kind != result.warp.kind)
    few = len(result.plain.train) + len(result.plain.validation) <= MOST_ROWS_AHEAD
    return [_warp_change(kind) for kind in (kinds if few else kinds[:1])]


def draw(result: Result, stage: Stage = Stage.FINAL) -> Picture:
    knn, tree, data = result.knn, result.tree, result.knn.data
    plane, depths = _plane(result), [str(depth) for depth in range(tree.deepest + 1)]
    frames = tree_frames.TreeFrames.growing(tree.tree, data, "depth", len(depths), tree.asks_from)
    test = knn_probe.probe(knn, plane, result.spot[0, :2].tolist(), lattice=stage is not Stage.FRAME)
    # The tree's pointer follows the test point, so that one spot is explained by both models.
    leaves = frames.leaves_of(test.spots)
    leaf = Pointer(
        tree_frames.POINTER, len(tree.tree), tree.tree.preorder[0][leaves].ravel(), ("depth", knn_probe.POINTER)
    )
    regions, points = knn_regions(knn, plane, stage, CELLS), plane.points()
    rectangles = _rectangles(frames, plane)
    neighbours = [*regions, test.fan, *points, *knn_mistakes(knn, plane), *_moved(result, plane)]
    # Rings would crowd planes this small, so they start hidden.
    toggles = [replace(toggle, on=False) if toggle is MISTAKES else toggle for toggle in plane.toggles]
    sliders = [
        k_slider(knn.ks, knn.frame, len(data.train)),
        Slider("depth", [f"depth {depth}" for depth in depths], tree.depth, {"depth": depths}),
    ]
    sentence = words.sentence(result)

    def plot(area: str, title: Text, layers: Sequence[Layer]) -> Plot:
        layers = [*layers, *test.marker, *test.hotspots]
        return plane.plot(layers, [title, ". ", sentence], area=area, title=title, pins="point")

    return Picture(
        sentence=sentence,
        layout=Layout(["knn tree both", "vote path verdict"], "1fr 1fr 1fr", "minmax(0, 1fr) 6.6em"),
        blocks=[
            plot("knn", words.knn_title(result), neighbours),
            Card("vote", words.knn_card(result, test)),
            plot("tree", words.tree_title(result), [*rectangles, *points, *tree_mistakes(frames, plane)]),
            Card("path", words.tree_card(result, frames, leaves)),
            plot("both", "Where they disagree", [_hatching(result, plane, regions, stage), *points]),
            Card("verdict", words.verdict_card(result, test)),
        ],
        sliders=sliders,
        toggles=[REGIONS, *([VALIDATION] if len(data.validation) else []), *toggles],
        pointers=[test.pointer, leaf],
        actions=_warp_buttons(result),
        legend=[
            plane.legend(),
            if_on(REGIONS, key("hatched", "the two disagree")),
            words.CHANGED if result.change else "",
        ],
        conventions=f"{knn_conventions(result.settings)} {tree_conventions(tree.tree.rules, data)}",
        notes=plane.notes,
    )


def _plane(result: Result) -> Plane:
    """A warp changes one axis and nothing else, so that the pictures before and after can be compared."""
    warp, data = result.warp, result.knn.data
    plane = Plane.of(result.plain).to_scale(Metric.fit(result.plain.train.x, "euclidean", result.settings.scale), 1.0)
    axes = [plane.x, plane.y]
    if warp.kind != "none" and warp.feature < 2:
        old = axes[warp.feature]
        stretched = replace(old, low=old.low * warp.factor, high=old.high * warp.factor, label=warp.label)
        axes[warp.feature] = stretched if warp.kind == "stretch" else feature_axis(data.features[warp.feature])
    return replace(plane, data=data, x=axes[0], y=axes[1])


def _rectangles(frames: tree_frames.TreeFrames, plane: Plane) -> list[Layer]:
    """The test point's leaf is always lit here, so it gets an outline alone and keeps its class's colour."""
    layers = [layer for layer in tree_regions(frames, plane) if not isinstance(layer, Hotspots)]
    return [replace(layer, fill=0) if isinstance(layer, Boxes) and np.any(layer.width) else layer for layer in layers]


def _hatching(result: Result, plane: Plane, regions: Sequence[Raster], stage: Stage) -> Raster:
    spots, shape = plane.grid_rows(stage.cells(CELLS))
    by_tree = Raster(tree_answers(result.tree, spots).reshape(-1, *shape), "depth")
    by_knn = np.concatenate([_resized(raster.cells, shape) for raster in regions])
    return Raster(by_knn, "k", regions[0].first, fill=0.1, versus=by_tree, during=[while_on(REGIONS)])


def _resized(images: Ints, shape: tuple[int, ...]) -> Ints:
    """A very large k has a coarser grid."""
    rows, columns = (np.arange(new) * old // new for new, old in zip(shape, images.shape[1:], strict=True))
    return images if images.shape[1:] == shape else np.asarray(images[:, rows][:, :, columns])


def _moved(result: Result, plane: Plane) -> list[Layer]:
    """Boxes on the points for which the warp changed k-NN's answer."""
    if not result.change:
        return []
    data, layers = plane.data, []
    for rows, drawn, first, spans in (
        (data.train, plane.train_drawn, 0, []),
        (data.validation, plane.validation_drawn, len(data.train), [while_on(VALIDATION_POINTS)]),
    ):
        which, span = runs("k", result.change.knn[:, first + drawn])
        style = {"color": "accent", "shape": 2, "hollow": True, "size": plane.mark_size + 2, "width": 1.4}
        layers.append(plane.marks(rows[drawn[which]], during=[span, *spans], **style))
    return list(layers)


def _warp_buttons(result: Result) -> Text:
    warp = result.warp
    name = warp.name if len(warp.name) <= LONGEST_NAME else "axis"
    labels: dict[Kind, str] = {
        "none": "As it is",
        "stretch": f"Stretch {name} × {figure(warp.factor)}",
        "log": f"Log {name}",
    }
    buttons = [button(label, "chosen" * (kind == warp.kind), **_warp_change(kind)) for kind, label in labels.items()]
    return inside("span", buttons, css="segments")


def _warp_change(kind: Kind) -> dict[str, str]:
    """A pinned point is in the units of the plane, so it cannot outlast them."""
    return {"warp": kind, "point": ""}
