"""The three fits to neighbours, and how each arrives at the test point's prediction."""

import numpy as np

from boundary_lab.evaluation.points import probe_row
from boundary_lab.ml.arrays import Floats
from boundary_lab.ml.fast.neighbours import Neighbours
from boundary_lab.ml.regression import REACH, NeighbourRegression
from boundary_lab.picture.dials import Span, at, one_each
from boundary_lab.picture.layers import Boxes, Layer, Marks, Paths
from boundary_lab.picture.stages import Stage
from boundary_lab.picture.text import Text, count, exact, figure, html, inside, worked
from boundary_lab.plots.drafts import pick_of_some
from boundary_lab.plots.knn_plane import FEW_EXTRA, SCALES
from boundary_lab.plots.plane import test_point
from boundary_lab.views.regression.canvas import Canvas, Parts
from boundary_lab.views.regression.model import Result

CURVE_SPOTS, SURFACE_CELLS, SHADES = 320, 40, 12
BLEND = 3  # cells drawn for each one computed, along each axis
MOST_TERMS = 3
SUBJECTS = {"mean": "The mean of", "weighted": "The weighted mean of", "local": "A line through"}


def neighbour_parts(result: Result, model: NeighbourRegression, canvas: Canvas, stage: Stage) -> Parts:
    plane, ks = canvas.plane, result.positions
    spots, shape = plane.grid_rows(CURVE_SPOTS if canvas.is_curve else SURFACE_CELLS)
    drawn = stage.frames(len(ks), result.frame)
    heights = model.predict(spots, ks[drawn])
    if canvas.is_curve:
        fit = canvas.curves("k", spots[:, 0], heights, drawn.start)
    else:
        fit = canvas.surfaces("k", _blended(heights.reshape(-1, *shape)), drawn.start, shades=SHADES, outline=0.8)
    row = probe_row(result.data, result.settings.point, result.data.typical)
    found, predicted = model.knn.nearest(row, int(ks[-1])), model.predict(row, ks)[:, 0]
    slopes = model.lines(row, found, ks).slope[:, 0] if model.shape == "line" else np.zeros((len(ks), row.shape[1]))
    digits = canvas.label.digits
    sums = [
        (_line_sum(result, k, slope), figure(value, digits))
        if model.shape == "line"
        else _mean_sum(model, found, k, value, digits)
        for k, slope, value in zip(ks[drawn].tolist(), slopes[drawn], predicted[drawn].tolist(), strict=True)
    ]
    formulas = [html('{} <b class="accent">{}</b>', text, total) for text, total in sums]
    subjects = [f"{SUBJECTS[result.name]} {count(k, 'neighbour')}" for k in ks.tolist()]
    if canvas.is_curve:
        band, marks = _on_curve(result, model, canvas, found, row, predicted, slopes[:, 0])
        behind, in_front = [band], [fit, *marks]
    else:
        behind, in_front = [fit], _on_surface(result, model, found, row)
    working = [_where(canvas, row), inside("p", pick_of_some("k", formulas, drawn, len(ks)))]
    return Parts(behind, in_front, subjects, working, _rules(model))


def _blended(heights: Floats) -> Floats:
    """Linear interpolation onto a finer grid, so that contours are lines and not steps."""
    cells = np.arange(SURFACE_CELLS)
    between = (np.arange(BLEND * SURFACE_CELLS) + 0.5) / BLEND - 0.5
    mix = np.maximum(0, 1 - np.abs(between.clip(0, cells[-1])[:, None] - cells))
    return np.asarray(mix @ heights @ mix.T)


def _while_counted(result: Result) -> Span:
    """The frames in which each of the nearest few is a neighbour. A crowd of them is not marked."""
    ks = result.positions[result.positions <= FEW_EXTRA]
    return Span("k", np.searchsorted(ks, np.arange(1, ks[-1] + 1)), len(ks) - 1)


def _on_curve(
    result: Result,
    model: NeighbourRegression,
    canvas: Canvas,
    found: Neighbours,
    row: Floats,
    predicted: Floats,
    slope: Floats,
) -> tuple[Layer, list[Layer]]:
    """The stretch that the neighbours cover, rings on them, and the level or line fitted to them."""
    ks, index, span = result.positions, found.index[:, 0], _while_counted(result)
    x, here, each = model.x[index, 0], row[0, 0], [one_each("k", len(ks))]
    low, high = np.minimum.accumulate(x)[ks - 1].clip(max=here), np.maximum.accumulate(x)[ks - 1].clip(min=here)
    near, size = index[: np.size(span.first)], canvas.plane.mark_size + 2
    ends = (low, predicted + slope * (low - here), high, predicted + slope * (high - here))
    band = Boxes(low, high, canvas.label.low, canvas.label.high, color="accent", fill=0.09, width=0, during=each)
    return band, [
        Marks(model.x[near, 0], model.y[near], size, hollow=True, color="accent", during=[span]),
        Paths.segments(*ends, color="accent", width=2.6, during=each),
        *test_point(np.full(len(ks), here), predicted, [at("k", np.arange(len(ks)))]),
    ]


def _on_surface(result: Result, model: NeighbourRegression, found: Neighbours, row: Floats) -> list[Layer]:
    span = _while_counted(result)
    near = model.x[found.index[: np.size(span.first), 0]]
    spokes = Paths.segments(row[0, 0], row[0, 1], near[:, 0], near[:, 1], color="paper", width=1.4, during=[span])
    rings = Marks(near[:, 0], near[:, 1], 5.5, hollow=True, color="paper", width=2, during=[span])
    return [spokes, rings, *test_point(row[:, 0], row[:, 1])]


def _where(canvas: Canvas, row: Floats) -> Text:
    plane = canvas.plane
    axes = [plane.x] if canvas.is_curve else [plane.x, plane.y]
    place = ", ".join(f"{axis.label} = {exact(row[0, f])}" for f, axis in enumerate(axes))
    return html('<p><b>Test point: {}.</b> <span class="hint" data-needs-python>Click to move it.</span></p>', place)


def _mean_sum(model: NeighbourRegression, found: Neighbours, k: int, mean: float, digits: int) -> tuple[str, str]:
    """The nearest few one by one and the others as one term, and then what they come to."""
    y, few = model.y[found.index[:k, 0]], k if k <= MOST_TERMS + 1 else MOST_TERMS
    mean = mean if abs(mean) > 1e-12 * np.abs(y).max() else 0.0
    others = f" from {k - few:,} more" * (k > few)
    if model.knn.rules.weights == "uniform":
        terms, total = worked(lambda *terms: sum(terms) / k, [*y[:few], *[y[few:].sum()] * (k > few)], mean, digits)
        return f"ŷ = ({' + '.join(terms)}{others}) / {k:,} =".replace("+ −", "− "), total
    shares = model.weights(found.distance[:k, 0]).round(15)
    numbers = [*shares[:few], *y[:few], *[float(shares[few:] @ y[few:])] * (k > few)]
    terms, total = worked(lambda *n: np.dot(n[:few], n[few : 2 * few]) + sum(n[2 * few :]), numbers, mean, digits)
    products = [f"{share} × {value}" for share, value in zip(terms[:few], terms[few:], strict=False)]
    return f"ŷ = {' + '.join([*products, *terms[2 * few :]])}{others} =".replace("+ −", "− "), total


def _line_sum(result: Result, k: int, slope: Floats) -> str:
    if not slope.any():
        return "The neighbours give no slope, so the line is flat: ŷ ="
    features = result.data.features
    rates = [f"{figure(rate)} per unit of {f.shown}" for rate, f in zip(slope[:2].tolist(), features, strict=False)]
    return f"Fitted to the nearest {k:,}, the slope is {' and '.join(rates)}. Here ŷ ="


def _rules(model: NeighbourRegression) -> str:
    rules = model.knn.rules
    weights = {
        "uniform": "",
        "inverse": ", weights 1/d",
        "gaussian": f", Gaussian weights with σ = {figure(rules.bandwidth)}",
    }[rules.weights]
    if model.shape == "line":
        weights = f". Least squares with weights 1 − (d/h)², where h is {REACH} times the k-th distance"
    return f"{rules.metric.capitalize()} distance, {SCALES[rules.scale]}{weights}."
