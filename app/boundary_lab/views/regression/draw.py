"""The regression view's picture: the fit on the left, and its error on the right."""

from collections.abc import Mapping

import numpy as np

from boundary_lab.evaluation.knn import K_CAP
from boundary_lab.ml.arrays import Floats
from boundary_lab.ml.fast.tree import Tree
from boundary_lab.picture.dials import VALIDATION, Slider, while_on
from boundary_lab.picture.layers import Labels, Layer, Marks
from boundary_lab.picture.page import Axis, Card, Layout, Picture, Plot
from boundary_lab.picture.text import Pick, Text, button, figure, html, if_on, inside
from boundary_lab.plots.curves import Curve, curve_plot, log_axis, whole_axis
from boundary_lab.plots.knn_plane import k_slider
from boundary_lab.plots.plane import VALIDATION_POINTS
from boundary_lab.plots.tree_diagram import tree_diagram
from boundary_lab.plots.tree_frames import TreeFrames
from boundary_lab.settings.shared import FULL
from boundary_lab.views.regression.canvas import FIT, Canvas, Parts, probe_row
from boundary_lab.views.regression.model import MOST_ROWS_ALL_WEIGHED, Result, categories
from boundary_lab.views.regression.neighbours import neighbour_parts
from boundary_lab.views.regression.steps import step_parts

MODELS = {"mean": "Mean", "weighted": "Weighted", "local": "Local line", "tree": "Tree"}
MOST_CELLS_DRAWN_AHEAD = 6_000  # in a larger table, nobody should wait for models that they did not ask for


def siblings(result: Result) -> list[Mapping[str, str]]:
    data = result.data
    small = data.train.x.size + data.validation.x.size <= MOST_CELLS_DRAWN_AHEAD
    small &= (result.settings.k or 1) <= MOST_ROWS_ALL_WEIGHED
    # A setting that only another model reads has not been checked, and could be refused.
    sound = (result.settings.k or 1) <= len(data.train) and (result.name == "tree" or not result.settings.node)
    others = [name for name in MODELS if name != result.name] if small and sound and not categories(data) else []
    return [{"model": name} for name in (result.name, *others)]


def draw(result: Result) -> Picture:
    data, model, canvas = result.data, result.model, Canvas.of(result.data)
    positions = [str(position) for position in result.positions.tolist()]
    diagram, pointers, details = [], [], []
    if isinstance(model, Tree):
        frames = TreeFrames.growing(model, data, "depth", len(positions), np.where(model.asks, model.depth + 1, FULL))
        row = None if result.node and not result.settings.point else probe_row(data, result.settings.point)
        chosen = result.node if row is None else int(model.leaf_of(row)[0])
        parts = step_parts(result, frames, canvas, chosen, row)
        slider = Slider("depth", [f"depth {depth}" for depth in positions], result.frame, {"depth": positions})
        diagram = [tree_diagram(frames, chosen if result.node or result.settings.point else 0)]
        pointers, details = [frames.pointer(row, result.node)], [frames.rules()]
        working = parts.working
    else:
        parts, slider = (
            neighbour_parts(result, model, canvas),
            k_slider(result.positions, result.frame, len(data.train)),
        )
        working = inside("div", inside("div", parts.working), css="readout")
    sentence, best = _sentence(result, parts), result.best
    described = [f"The predicted {data.label.name}, as a {'curve' if canvas.is_curve else 'surface'}. ", sentence]
    choose = {} if best is None else {slider.name: positions[best]}
    return Picture(
        sentence=sentence,
        layout=_layout(is_tree=bool(diagram), is_curve=canvas.is_curve),
        blocks=[
            *canvas.plots([*parts.behind, *canvas.points(), *parts.in_front], described),
            Card("working", working),
            *diagram,
            _error_plot(result),
        ],
        sliders=[slider],
        toggles=[FIT, *([VALIDATION, VALIDATION_POINTS] if len(data.validation) else [])],
        pointers=pointers,
        actions=[
            _model_buttons(result),
            button(f"Choose {slider.name} by validation", "primary", **choose) if choose else "",
        ],
        legend=canvas.legend(),
        details=details,
        conventions=f"{parts.conventions} Error is the root mean square (RMSE).",
        notes=canvas.plane.notes,
    )


def _layout(*, is_tree: bool, is_curve: bool) -> Layout:
    """A surface gives the foot of its column to the scale of colours."""
    foot = "plane" if is_curve else "scale"
    if is_tree:
        areas = ["plane diagram diagram", "plane curve working", f"{foot} curve working"]
        return Layout(areas, "11fr 8fr 7.5fr", "1fr minmax(0, 0.38fr) 3.9rem")
    return Layout(["plane curve", "plane working", f"{foot} working"], "1.15fr 1fr", "1fr auto 3.9rem")


def _model_buttons(result: Result) -> Text:
    def buttons(**kept: str) -> Text:
        return [
            button(
                label, "chosen" * (name == result.name), model=name, **({} if name in ("tree", result.name) else kept)
            )
            for name, label in MODELS.items()
        ]

    if categories(result.data):
        return ""
    # The neighbours' models hand k on to each other, so that they compare like with like.
    # Only the plain mean can afford k = n on a large table.
    ks = np.where(result.positions > MOST_ROWS_ALL_WEIGHED, K_CAP, result.positions).tolist()
    each = buttons() if result.name == "tree" else Pick("k", [buttons(k=str(k)) for k in ks])
    return inside("span", each, css="segments")


def _sentence(result: Result, parts: Parts) -> Text:
    trained = [
        html('<b>{}</b> is off by <b class="train">{} on training points</b>', subject, figure(float(error)))
        for subject, error in zip(parts.subjects, _shown(result, result.train_error), strict=True)
    ]
    if result.validation_error is None:
        return [Pick(result.slider, trained), ". No rows are held out."]
    tested = [
        html(' and <b class="valid">{} on new points</b>.', figure(float(e)))
        for e in _shown(result, result.validation_error)
    ]
    return [Pick(result.slider, trained), if_on(VALIDATION, Pick(result.slider, tested), ". And on new points?")]


def _shown(result: Result, errors: Floats) -> Floats:
    """What rounding leaves of an exact fit is zero."""
    return np.where(errors > 1e-6 * result.data.train.y.std(), errors, 0.0)


def _error_plot(result: Result) -> Plot:
    x, validation, best, revealed = result.positions, result.validation_error, result.best, [while_on(VALIDATION)]
    is_tree, caption = result.name == "tree", ""
    axis = whole_axis(0, int(x[-1]), "depth") if is_tree else log_axis(1, int(x[-1]), "k")
    curves = [Curve("training", _shown(result, result.train_error), "train")]
    if validation is not None:
        curves.append(Curve("validation", _shown(result, validation), "valid", during=revealed))
    # A line through very few points can be wildly wrong, and must not flatten the rest of the curve.
    ceiling = 2 * max(float(result.data.train.y.std()), *(float(np.median(curve.values)) for curve in curves))
    top = 1.18 * min(max(float(curve.values.max()) for curve in curves), ceiling) or 1.0
    still: list[Layer] = []
    if validation is not None and best is not None:
        still.append(Marks(x[best], validation[best], color="valid", size=9, hollow=True, width=2, during=revealed))
        caption = f"Best by validation (ringed): {result.slider}{' ' if is_tree else ' = '}{x[best]:,}"
        caption += f", off by {figure(float(curves[1].values[best]))}."
    # An end where validation is at its best has not earned its name.
    if not is_tree and best != 0:
        still.append(Labels(axis.low, top, ["← overfitting"], align="left", dx=8, dy=11, color="muted"))
    if not is_tree and best != len(x) - 1:
        still.append(Labels(axis.high, top, ["underfitting →"], align="right", dx=-8, dy=11, color="muted"))
    return curve_plot(
        result.slider,
        axis,
        Axis(-0.025 * top, top, "RMSE"),
        x,
        curves,
        show=figure,
        behind=still,
        caption=if_on(VALIDATION, caption) if caption else "",
        stacked_height=240,
    )
