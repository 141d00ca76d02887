"""The prune view's picture: the plane, the tree, and its errors and leaves along the path."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from boundary_lab.picture.dials import REGIONS, VALIDATION, at, while_on
from boundary_lab.picture.layers import Boxes, Layer
from boundary_lab.picture.page import Axis, Card, Layout, Picture, Plot
from boundary_lab.picture.text import Pick, Text, button, count, html, if_on, inside, percent
from boundary_lab.plots.curves import Curve, curve_plot, level
from boundary_lab.plots.error_curves import error_plot
from boundary_lab.plots.plane import Plane
from boundary_lab.plots.questions import tree_conventions
from boundary_lab.plots.tree_frames import POINTER, TreeFrames
from boundary_lab.plots.tree_plane import cells_of, leaf_counts, tree_mistakes, tree_regions
from boundary_lab.views.prune.branches import branches_plot
from boundary_lab.views.prune.model import Result
from boundary_lab.views.prune.track import MOST_DRAWN, Track, thinned, track_of

METHODS = {"cost-complexity": "Cost-complexity", "reduced-error": "Reduced error"}
MOST_ROWS_AHEAD = 5_000  # with more, the other method waits until it is asked for


def siblings(result: Result) -> list[Mapping[str, str]]:
    own = result.settings.method
    others = [method for method in METHODS if method != own and len(result.data.train) <= MOST_ROWS_AHEAD]
    return [{"method": method} for method in (own, *others)]


def draw(result: Result) -> Picture:
    data, tree, settings, track = result.data, result.path.tree, result.settings, track_of(result)
    asks_until = np.searchsorted(track.positions, result.path.falls_at) - 1
    frames = TreeFrames.shrinking(tree, data, track.slider.name, len(track.positions), asks_until)
    plane, point = Plane.of(data), data.pinned(settings.point)
    has_plane = data.has_numbers
    if has_plane:
        layers = [
            *tree_regions(frames, plane),
            *_just_changed(frames, plane, track),
            *plane.truth,
            *plane.points(),
            *tree_mistakes(frames, plane),
            *plane.test_point_at(point),
        ]
        left = plane.plot(layers, ["The plane, one rectangle a leaf. ", track.sentence], pins="point", editable=True)
    else:
        left = leaf_counts(frames, ["The training rows in each leaf. ", track.sentence])
    methods = [button(name, "chosen" * (method == settings.method), method=method) for method, name in METHODS.items()]
    unpin = button("Unpin", "link", point="", node="") if point is not None or result.node else ""
    outlined = html('<span><b class="valid">▭</b> {}</span>', "just merged" if track.tried is None else "node tried")
    return Picture(
        sentence=track.sentence,
        layout=Layout(
            ["plane diagram diagram", "plane curve leaves", "path path path"],
            "10.5fr 10fr 6.5fr",
            "1fr minmax(0, 0.68fr) 2.9em",
        ),
        blocks=[
            left,
            branches_plot(frames, result.leaves[track.positions], track.tried),
            *_curves(result, track),
            Card("path", _working(result, frames, track)),
        ],
        sliders=[track.slider],
        toggles=[
            *([REGIONS, *plane.toggles] if has_plane else []),
            *([VALIDATION] if track.scores.best is not None else []),
        ],
        pointers=[frames.pointer(point, result.node)],
        actions=[unpin, inside("span", methods, css="segments"), track.to_best],
        legend=[plane.legend(validation=has_plane, mistakes=has_plane), if_on(REGIONS, outlined) if has_plane else ""],
        details=[frames.rules()],
        conventions=tree_conventions(tree.rules, data),
        notes=[*(plane.notes if has_plane else []), *_notes(result, track)],
    )


def _just_changed(frames: TreeFrames, plane: Plane, track: Track) -> list[Layer]:
    """An outline round the rectangles that have just merged, or round the node that was tried."""
    cells = cells_of(frames.tree, plane)
    if track.tried is None:
        frame = np.where(frames.as_leaf[0] <= frames.as_leaf[1], frames.as_leaf[0], 0)
    else:
        frame = np.zeros(len(frames.tree), int)
        frame[track.tried[1:]] = np.arange(1, frames.count)
    cells = cells[frame[cells.node] > 0]
    during = [at(frames.slider, frame[cells.node]), while_on(REGIONS)]
    return [Boxes(*cells.sides, color="valid", width=3.5, during=during)]


def _depth_level(result: Result, axis: Axis, value: float, text: str) -> list[Layer]:
    """Where the best depth-limited tree lies on one of the plots."""
    return level(axis, value, f"depth {result.by_depth.scores.best}: {text}", [while_on(VALIDATION)], rival="ink")


def _curves(result: Result, track: Track) -> list[Plot]:
    """Error and leaves. A tree stays as it is from one position of the path to the next, so both are steps."""
    fit, axis, (drawn, scores) = result.by_depth, track.axis, thinned(result, MOST_DRAWN)
    depth, rival, beside_errors, beside_leaves = fit.scores.best, 0, [], []
    if depth is not None and fit.scores.deciding_error is not None:
        error, rival = fit.scores.deciding_error[depth], int(fit.leaves[depth])
        beside_errors = _depth_level(result, axis, error, percent(error))
        beside_leaves = _depth_level(result, axis, rival, f"{rival:,}")
    name, x, frames = track.slider.name, track.path_x[drawn], (track.x, track.scores)
    path: dict[str, Any] = {"joined": np.diff(drawn) == 1, "steps": True}
    leaves = result.leaves.astype(float)
    plots = [
        error_plot(name, axis, x, scores, result.data, frames=frames, behind=beside_errors, stacked_height=240, **path),
        curve_plot(
            name,
            axis,
            Axis(0, 1.2 * max(leaves[0], rival), "leaves", "whole"),
            x,
            [Curve("leaves", leaves[drawn], "ink", now=leaves[track.positions])],
            at_frame=track.x,
            show="{:,.0f}".format,
            behind=beside_leaves,
            area="leaves",
            stacked_height=170,
            **path,
        ),
    ]
    # The first position is 0, wherever a log axis has to draw it.
    return [replace(p, numbers={**p.numbers, axis.label: ["0", *p.numbers[axis.label][1:]]}) for p in plots]


def _working(result: Result, frames: TreeFrames, track: Track) -> Text:
    """The frame's own working, until the pointer asks for a node's rule."""
    depth = result.settings.depth
    limit = [f" Grown to depth {depth} only. ", button("Grow it in full", "link", depth="", pruning_step="")]
    working = [
        inside("p", track.working, limit if depth < result.by_depth.deepest else ""),
        inside("p", _verdict(result, track), css="aside"),
    ]
    return Pick(POINTER, [frames.rule_of_pointer(explain=False)], np.zeros(len(frames.tree), int), working)


def _verdict(result: Result, track: Track) -> Text:
    """The best pruned tree beside the best depth limit."""
    scores, fit = track.scores, result.by_depth
    best, depth = scores.best, fit.scores.best
    if best is None or depth is None or scores.deciding_error is None or fit.scores.deciding_error is None:
        return ""

    def summary(leaves: int, error: float, fresh: float | None) -> str:
        on_fresh = "" if fresh is None else f" ({percent(fresh)} on fresh points)"
        return f"{count(leaves, 'leaf', 'leaves')}, {percent(error)} wrong{on_fresh}"

    text = html(
        "Best by {} (ringed): {}. Best depth limit, {} (dotted): {}.",
        scores.method,
        summary(int(result.leaves[track.positions[best]]), scores.deciding_error[best], result.fresh_error),
        depth,
        summary(int(fit.leaves[depth]), fit.scores.deciding_error[depth], fit.fresh_error),
    )
    return if_on(VALIDATION, text)


def _notes(result: Result, track: Track) -> list[str]:
    notes, truth = [], result.data.truth
    if truth and truth.bayes_error and truth.generator.noise_is == "flips":
        notes.append(f"{percent(truth.noise)} of the labels are flipped: a floor under any tree's expected error.")
    if track.tried is not None and len(result.data.validation):
        notes.append("The validation rows do the pruning, so their error is optimistic.")
    if track.slider.hint:
        notes.append(f"The slider offers {track.slider.hint} positions. The report lists them all.")
    return notes
