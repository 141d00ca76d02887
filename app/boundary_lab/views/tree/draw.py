"""The tree view's picture: the plane, the diagram, a path read out, and error against depth."""

from dataclasses import replace

import numpy as np

from boundary_lab.datasets.dataset import Rows
from boundary_lab.evaluation.tree import first_depths, grow_on
from boundary_lab.ml.arrays import Ints
from boundary_lab.picture.dials import REGIONS, VALIDATION, Slider
from boundary_lab.picture.layers import Layer
from boundary_lab.picture.page import Card, Layout, Picture, Plot
from boundary_lab.picture.stages import Stage
from boundary_lab.picture.text import Text, button, count, inside
from boundary_lab.plots import resamples
from boundary_lab.plots.curves import whole_axis
from boundary_lab.plots.error_curves import choose_button, error_plot, error_sentence, verdict_on_best
from boundary_lab.plots.plane import Plane
from boundary_lab.plots.questions import tree_conventions
from boundary_lab.plots.tree_diagram import tree_diagram
from boundary_lab.plots.tree_frames import TreeFrames
from boundary_lab.plots.tree_plane import leaf_counts, tree_mistakes, tree_regions
from boundary_lab.settings.text import written
from boundary_lab.views.tree.exercise.links import START
from boundary_lab.views.tree.model import Result, Steps


def draw(result: Result, stage: Stage = Stage.FINAL) -> Picture:
    fit, steps, settings = result.fit, result.steps, result.settings
    data, tree = fit.data, fit.tree
    frames = TreeFrames.growing(tree, data, "depth", len(steps.depth), steps.asks_from)
    frames = replace(frames, only=result.frame if stage is Stage.FRAME else None)
    slider = _slider(steps, result.frame, fit.thinning)
    pruned = f", pruned at α = {written(settings.alpha)}," * bool(settings.alpha)
    subjects = [f"A tree with {count(n, 'leaf', 'leaves')}{pruned}" for n in result.leaves.tolist()]
    sentence = error_sentence("depth", subjects, result.scores)
    plane, point = Plane.of(data), data.pinned(settings.point)
    has_plane = data.has_numbers
    fold_slider, fold_marks = plane.fold_marks(fit.scores.folds if has_plane else None)
    if has_plane:
        others, about_others = _resampled(result, plane, stage)
        layers = [
            *tree_regions(frames, plane, newest=_newest(steps, fit.asks_from)),
            *others,
            *plane.truth,
            *plane.points(),
            *tree_mistakes(frames, plane),
            *fold_marks,
            *plane.test_point_at(point),
        ]
        described = ["The plane, cut into one rectangle a leaf. ", sentence]
        left = plane.plot(layers, described, pins="point", editable=True, caption=about_others)
    else:
        left = leaf_counts(frames, ["The training rows in each leaf. ", sentence])
    chosen = result.node if point is None else int(tree.leaf_of(point)[0])
    unpin = button("Unpin", "link", point="", node="") if point is not None or result.node else ""
    depths = [str(depth) for depth in range(fit.deepest + 1)]
    verdict = verdict_on_best([f"depth {depth}" for depth in depths], fit.scores, fit.fresh_error)
    diagram = tree_diagram(frames, chosen)
    play = button("You pick the split", "link valid", play=START, picks="", node="", point="", cuts="")
    return Picture(
        sentence=sentence,
        layout=Layout(["plane diagram diagram", "plane curve path"], "11fr 8.5fr 7fr", "1fr minmax(0, 0.52fr)"),
        blocks=[
            left,
            replace(diagram, title=[diagram.title, "\u2003", play]) if tree.asks[0] else diagram,
            Card("path", [frames.rule_of_pointer(), unpin, inside("p", verdict, css="aside")]),
            _curve(result),
        ],
        sliders=[slider, *fold_slider],
        toggles=[
            *([REGIONS, *plane.toggles] if has_plane else []),
            *([VALIDATION] if fit.scores.best is not None else []),
        ],
        pointers=[frames.pointer(point, result.node)],
        actions=choose_button("depth", fit.scores, depth=depths, cuts=[""] * len(depths)),
        legend=plane.legend(validation=has_plane, mistakes=has_plane),
        details=[frames.rules()],
        conventions=tree_conventions(tree.rules, data),
        notes=plane.notes if has_plane else [],
    )


def _slider(steps: Steps, frame: int, hint: str) -> Slider:
    rows = list(zip(steps.depth.tolist(), steps.cuts.tolist(), steps.of.tolist(), strict=True))
    texts = [f"depth {depth}" + f", cut {cuts} of {of}" * (cuts < of) for depth, cuts, of in rows]
    settings = {
        "depth": [str(depth) for depth, _, _ in rows],
        "cuts": [str(cuts) * (cuts < of) for _, cuts, of in rows],
    }
    return Slider("depth", texts, frame, settings, steps.stops.tolist(), hint=hint)


def _newest(steps: Steps, depths: Ints) -> tuple[Ints, Ints]:
    """A cut stands out until its depth is complete, and not at all if the slider skips that depth."""
    first = np.minimum(steps.asks_from, len(steps.depth))
    return first, np.where(np.isin(depths, steps.depth), steps.stop_at(depths), -1)


def _curve(result: Result) -> Plot:
    fit, steps = result.fit, result.steps
    depths = np.arange(fit.deepest + 1)
    at_frame = steps.depth - (steps.of - steps.cuts) / np.maximum(steps.of, 1)
    beside = ("unpruned", result.unpruned.scores) if result.settings.alpha else None
    axis = whole_axis(0, fit.deepest, "depth")
    return error_plot(
        "depth",
        axis,
        depths,
        fit.scores,
        fit.data,
        frames=(at_frame, result.scores),
        beside=beside,
        stacked_height=220,
    )


def _resampled(result: Result, plane: Plane, stage: Stage) -> tuple[list[Layer], Text]:
    fit, settings = result.fit, result.settings

    def regions(sample: Rows) -> Ints:
        rows, shape = plane.grid_rows(resamples.CELLS)
        tree = grow_on(fit.data, sample, fit.tree.rules)
        asks_from = np.searchsorted(fit.offered, first_depths(tree, settings.alpha))
        by_depth = tree.prediction.astype(np.uint8)[tree.leaves_along(rows, asks_from, len(fit.offered))]
        return np.asarray(by_depth[np.searchsorted(fit.offered, result.steps.depth)].reshape(-1, *shape))

    return resamples.resampled_boundaries("depth", plane, settings.resamples, settings.seed, regions, stage)
