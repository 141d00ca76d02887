"""The regression view's picture: the fit on the left, and its error on the right."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from boundary_lab.evaluation.knn import K_CAP
from boundary_lab.evaluation.points import probe_row
from boundary_lab.picture.dials import VALIDATION, Slider
from boundary_lab.picture.page import Card, Layout, Picture, Plot
from boundary_lab.picture.stages import Stage
from boundary_lab.picture.text import Pick, Text, button, figure, html, if_on, inside
from boundary_lab.plots.curves import log_axis, whole_axis
from boundary_lab.plots.drafts import pick_of_some
from boundary_lab.plots.error_curves import choose_button, error_plot, verdict_on_best
from boundary_lab.plots.knn_plane import k_slider
from boundary_lab.plots.plane import VALIDATION_POINTS
from boundary_lab.plots.tree_diagram import tree_diagram
from boundary_lab.plots.tree_frames import TreeFrames
from boundary_lab.views.regression.canvas import FIT, Canvas, Parts
from boundary_lab.views.regression.model import MOST_ROWS_ALL_WEIGHED, Result, Steps, categories
from boundary_lab.views.regression.neighbours import neighbour_parts
from boundary_lab.views.regression.steps import step_parts

MODELS = {"mean": "Mean", "weighted": "Weighted", "local": "Local line", "tree": "Tree"}
MOST_CELLS_DRAWN_AHEAD = 6_000  # in a larger table, nobody should wait for models that they did not ask for
MOST_FOLDS_DRAWN_AHEAD = 10


def siblings(result: Result) -> list[Mapping[str, str]]:
    data = result.data
    small = data.train.x.size + data.validation.x.size <= MOST_CELLS_DRAWN_AHEAD
    small &= (result.settings.k or 1) <= MOST_ROWS_ALL_WEIGHED and result.settings.folds <= MOST_FOLDS_DRAWN_AHEAD
    # A setting that only another model reads has not been checked, and could be refused.
    sound = (result.settings.k or 1) <= len(data.train) and (result.name == "tree" or not result.settings.node)
    others = [name for name in MODELS if name != result.name] if small and sound and not categories(data) else []
    return [{"model": name} for name in (result.name, *others)]


def draw(result: Result, stage: Stage = Stage.FINAL) -> Picture:
    data, model, canvas = result.data, result.model, Canvas.of(result.data)
    positions = [str(position) for position in result.positions.tolist()]
    diagram, pointers, details = [], [], []
    if isinstance(model, Steps):
        frames = TreeFrames.growing(model.tree, data, "depth", model.depths, model.asks_from)
        frames = replace(frames, only=result.frame if stage is Stage.FRAME else None)
        row = (
            None if result.node and not result.settings.point else probe_row(data, result.settings.point, data.typical)
        )
        chosen = result.node if row is None else int(model.tree.leaf_of(row)[0])
        parts = step_parts(model, frames, canvas, chosen, row, stage)
        slider = Slider("depth", [f"depth {depth}" for depth in positions], result.frame, {"depth": positions})
        diagram = [tree_diagram(frames, chosen if result.node or result.settings.point else 0)]
        pointers, details = [frames.pointer(row, result.node)], [frames.rules()]
        working = parts.working
    else:
        parts, slider = (
            neighbour_parts(result, model, canvas, stage),
            k_slider(result.positions, result.frame, len(data.train)),
        )
        working = inside("div", inside("div", parts.working), css="readout")
    sentence = _sentence(result, parts)
    described = [f"The predicted {data.label.name}, as a {'curve' if canvas.is_curve else 'surface'}. ", sentence]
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
        toggles=[FIT, *[VALIDATION] * (result.scores.best is not None), *[VALIDATION_POINTS] * bool(data.validation)],
        pointers=pointers,
        actions=[_model_buttons(result, stage), choose_button(slider.name, result.scores, **slider.settings)],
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
        return Layout(areas, "11fr 8fr 7.5fr", "1fr minmax(0, 0.38fr) 3.9em")
    return Layout(["plane curve", "plane working", f"{foot} working"], "1.15fr 1fr", "1fr auto 3.9em")


def _model_buttons(result: Result, stage: Stage) -> Text:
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
    if result.name == "tree":
        return inside("span", buttons(), css="segments")
    drawn = stage.frames(len(ks), result.frame)
    each = pick_of_some("k", [buttons(k=str(ks[frame])) for frame in drawn], drawn, len(ks))
    return inside("span", each, css="segments")


def _sentence(result: Result, parts: Parts) -> Text:
    scores = result.scores
    trained = [
        html('<b>{}</b> is off by <b class="train">{} on training points</b>', subject, figure(error))
        for subject, error in zip(parts.subjects, scores.train_error.tolist(), strict=True)
    ]
    if scores.validation_error is None:
        return [Pick(result.slider, trained), ". No rows are held out."]
    tested = [html(' and <b class="valid">{} on new points</b>.', figure(e)) for e in scores.validation_error.tolist()]
    return [Pick(result.slider, trained), if_on(VALIDATION, Pick(result.slider, tested), ". And on new points?")]


def _error_plot(result: Result) -> Plot:
    x, is_tree = result.positions, result.name == "tree"
    subjects = [f"depth {position}" if is_tree else f"k = {position:,}" for position in x.tolist()]
    return error_plot(
        result.slider,
        whole_axis(0, int(x[-1]), "depth") if is_tree else log_axis(1, int(x[-1]), "k"),
        x,
        result.scores,
        result.data,
        ends=None if is_tree else ("overfitting", "underfitting"),
        caption=verdict_on_best(subjects, result.scores),
        stacked_height=240,
    )
