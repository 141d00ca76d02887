"""The knn view's picture: the plane on the left, and error on the right."""

from dataclasses import replace

import numpy as np

from boundary_lab.datasets.dataset import Rows
from boundary_lab.evaluation.knn import KnnFit
from boundary_lab.ml.arrays import Floats, Ints
from boundary_lab.ml.fast.knn import Knn
from boundary_lab.ml.validation import confusion
from boundary_lab.picture.dials import REGIONS, VALIDATION, at, one_each, while_on
from boundary_lab.picture.layers import Labels, Layer, Paths, Raster
from boundary_lab.picture.page import Card, Layout, Picture, Plot
from boundary_lab.picture.stages import Stage
from boundary_lab.picture.text import Pick, Text, button, count, if_on, inside, percent
from boundary_lab.plots import resamples
from boundary_lab.plots.curves import error_axis, level, log_axis
from boundary_lab.plots.error_curves import choose_button, confusion_table, error_plot, error_sentence, verdict_on_best
from boundary_lab.plots.knn_plane import CELLS, FEW_EXTRA, k_slider, knn_conventions, knn_mistakes, knn_regions
from boundary_lab.plots.knn_probe import POINTER, Probe, probe
from boundary_lab.plots.plane import Plane
from boundary_lab.views.knn.model import SIZES, Result


def draw(result: Result, stage: Stage = Stage.FINAL) -> Picture:
    fit, settings = result.fit, result.settings
    data, scores = fit.data, fit.scores
    plane = Plane.of(data).to_scale(fit.model.metric)
    slider = k_slider(fit.ks, fit.frame, len(data.train))
    subjects = [f"k = {k:,}" for k in fit.ks.tolist()]
    test = probe(fit, plane, settings.point, lattice=stage is not Stage.FRAME)
    fold_slider, fold_marks = plane.fold_marks(scores.folds)
    others, about_others = _resampled(result, plane, stage)
    layers = [
        *knn_regions(fit, plane, stage),
        *(_voronoi(fit.model, plane, stage) if settings.voronoi else []),
        *others,
        *plane.truth,
        test.fan,
        *plane.points(),
        *knn_mistakes(fit, plane),
        *fold_marks,
        *test.marker,
        *test.hotspots,
    ]
    sentence = error_sentence("k", subjects, scores)
    fresh_error = ... if data.truth and stage is Stage.FRAME else fit.fresh_error
    caption = [about_others, verdict_on_best(subjects, scores, fresh_error), _ties(fit)]
    if result.by_size is None:
        axis = log_axis(1, int(fit.ks[-1]), "k")
        beside = ("with equal votes", result.unweighted) if result.unweighted else None
        curve = error_plot(
            "k", axis, fit.ks, scores, data, ends=("overfitting", "underfitting"), beside=beside, caption=caption
        )
    else:
        curve = _size_plot(fit, result.by_size, about_others)
    unequal = plane.aspect is None and plane.up is not None and bool(fit.model.metric.varies[:2].all())
    return Picture(
        sentence=sentence,
        layout=Layout(["plane curve", "plane vote"], "1fr 1fr", "1fr auto"),
        blocks=[
            plane.plot(layers, ["The plane, coloured by the predicted class. ", sentence], pins="point", editable=True),
            Card("vote", _vote_card(test, pinned=bool(settings.point))),
            curve,
        ],
        sliders=[slider, *fold_slider],
        toggles=[
            REGIONS,
            *([VALIDATION] if scores.best is not None or result.by_size is not None else []),
            *plane.toggles,
        ],
        pointers=[test.pointer],
        actions=choose_button("k", scores, **slider.settings),
        legend=plane.legend(),
        details=[_confusion(fit)],
        conventions=knn_conventions(settings),
        notes=[*plane.notes, *([_unequal_axes(plane, fit.model)] if unequal else [])],
    )


def _vote_card(test: Probe, *, pinned: bool) -> Text:
    hint = inside("span", "Point at the plane to see a test point's neighbours vote. Click to pin it.", css="hint")
    tally = [
        inside("span", "Test point ", test.where, ":", css="votes"),
        test.tally,
        button("Unpin", "link", point="") if pinned else "",
    ]
    return inside("p", Pick(POINTER, [tally], np.zeros(len(test.spots), int), hint), css="readout")


def _ties(fit: KnnFit) -> Text:
    return Pick(
        "k", [f" A tie rule settled {count(n, 'prediction')} at this k." if n else "" for n in fit.tied.tolist()]
    )


def _unequal_axes(plane: Plane, model: Knn) -> str:
    spans = np.array([plane.x.high - plane.x.low, plane.y.high - plane.y.low]) / model.metric.spread[:2]
    wide, narrow = (plane.x, plane.y) if spans[0] > spans[1] else (plane.y, plane.x)
    ratio = f"{wide.label} spans {spans.max() / spans.min():,.0f} times the distance that {narrow.label} does"
    return f"{ratio}, so a round neighbourhood looks stretched."


def _confusion(fit: KnnFit) -> Card:
    data = fit.data
    rows, predicted, name = (
        (data.validation, fit.validation_predicted, "Validation rows")
        if len(data.validation)
        else (data.train, fit.train_predicted, "Training rows")
    )
    table = confusion_table("k", confusion(rows.y, predicted, data.n_classes), data.shown_classes, name)
    return Card("confusion", if_on(VALIDATION, table, "Hidden with the validation error."), "Confusion matrix")


def _voronoi(model: Knn, plane: Plane, stage: Stage) -> list[Layer]:
    rows, shape = plane.grid_rows(stage.cells(CELLS))
    nearest = model.nearest(rows, 1).index.reshape(1, *shape)
    return [Raster(nearest, fill=0, color="muted", width=0.8, during=[at("k", 0), while_on(REGIONS)])]


def _resampled(result: Result, plane: Plane, stage: Stage) -> tuple[list[Layer], Text]:
    fit = result.fit
    rows = len(fit.data.train)
    ks = fit.ks[(fit.ks <= FEW_EXTRA) | (rows <= 1_000)]

    def regions(sample: Rows) -> Ints:
        return (
            Knn(sample.x, sample.y, fit.data.n_classes, fit.model.rules).regions(plane.grid(resamples.CELLS), ks).winner
        )

    return resamples.resampled_boundaries("k", plane, result.settings.resamples, result.settings.seed, regions, stage)


def _size_plot(fit: KnnFit, error: Floats, about_others: Text) -> Plot:
    """Error against the number of rows, for 1-NN and for the slider's k."""
    sizes, truth = np.array(SIZES, float), fit.data.truth
    bayes = truth.bayes_error if truth else None
    x, y = (
        log_axis(sizes[0], sizes[-1], "training rows"),
        error_axis(error, 2 * (bayes or 0), label="error on fresh points"),
    )
    each = one_each("k", len(fit.ks))
    ends = [
        "" if np.isnan(last) or k == 1 else f"k = {k}: {percent(last)}"
        for k, last in zip(fit.ks, error[-1], strict=True)
    ]
    layers: list[Layer] = [
        Paths(sizes, error[:, 0], color="train", width=2.6),
        Paths.of(
            ((sizes, column) for column in error.T[1:]),
            color="valid",
            width=2.6,
            during=[at("k", np.arange(1, len(fit.ks)))],
        ),
        Labels(
            sizes[-1],
            error[-1, 0],
            [f"k = 1: {percent(error[-1, 0])}"],
            align="right",
            dy=-13,
            color="train",
            bold=True,
        ),
        Labels(
            sizes[-1], np.nan_to_num(error[-1]), ends, align="right", dy=-13, color="valid", bold=True, during=[each]
        ),
    ]
    layers = [replace(layer, during=[*layer.during, while_on(VALIDATION)]) for layer in layers]
    caption: list[Text] = ["Each point trains on fresh rows, and is tested on other fresh rows."]
    if bayes:
        layers += [
            *level(x, bayes, f"Bayes error {percent(bayes)}"),
            *level(x, 2 * bayes, f"twice that, {percent(2 * bayes)}"),
        ]
        caption.append(if_on(VALIDATION, " Given enough rows, 1-NN ends between the two dashed lines."))
    numbers = {"training rows": [f"{size:,}" for size in SIZES]}
    for frame in sorted({0, fit.frame}):
        numbers[f"k = {fit.ks[frame]}"] = ["" if np.isnan(value) else percent(value) for value in error[:, frame]]
    last: Text = [f"With {SIZES[-1]:,} rows, k = 1: {percent(error[-1, 0])}. ", Pick("k", ends)]
    description: Text = ["Error against training rows. ", if_on(VALIDATION, last)]
    plot = Plot(area="curve", x=x, y=y, layers=layers, description=description, numbers=numbers)
    return replace(plot, caption=[about_others, caption])
