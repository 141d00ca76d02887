"""Training and validation error along a slider: the plot, the sentence, and the button that chooses."""

from collections.abc import Sequence
from dataclasses import replace
from types import EllipsisType
from typing import Any

import numpy as np

from boundary_lab.datasets.dataset import Dataset
from boundary_lab.evaluation.scores import FRESH_ROWS, Scores
from boundary_lab.ml.arrays import Bools, Floats, Ints
from boundary_lab.picture.dials import VALIDATION, at, while_on
from boundary_lab.picture.layers import Labels, Layer, Marks
from boundary_lab.picture.page import Axis, Plot
from boundary_lab.picture.text import Pick, Text, button, figure, html, if_on, percent
from boundary_lab.plots.curves import Curve, close, curve_plot, error_axis, level

MOST_FOLDS_DRAWN = 20
MOST_ROOM_FOR_CONTEXT = 1.5  # a small fold's error swings far above the curves that matter


def error_plot(
    slider: str,
    axis: Axis,
    x: Floats,
    scores: Scores,
    data: Dataset,
    *,
    ends: tuple[str, str] | None = None,
    frames: tuple[Floats, Scores] | None = None,
    joined: Bools | None = None,
    behind: Sequence[Layer] = (),
    beside: tuple[str, Scores] | None = None,
    **more: Any,
) -> Plot:
    """`frames` gives each frame's x and scores, where the slider has more frames than there are x values.

    `beside` names other scores at the same x values, whose deciding error is drawn dotted for comparison.
    """
    at_frame, now = frames or (x, scores)
    revealed, joined = [while_on(VALIDATION)], close(x) if joined is None else joined
    curves = [Curve("training", scores.train_error, "train", now=now.train_error)]
    still = list(behind)
    if scores.validation_error is not None:
        color, dash = ("valid", ()) if scores.folds is None else ("accent", (2, 4))
        curves.append(Curve("validation", scores.validation_error, color, dash, revealed, now.validation_error))
    if scores.cv_error is not None:
        mean = _padded(scores.cv_error, x)
        on_curve = np.where(np.isin(at_frame, x), mean[np.searchsorted(x, at_frame).clip(max=len(x) - 1)], np.nan)
        on_curve = on_curve if now.cv_error is None else _padded(now.cv_error, at_frame)
        curves.append(Curve("all folds" if scores.squared else "mean of folds", mean, "valid", (), revealed, on_curve))
    context = [
        Curve("", _padded(fold, x), "valid", during=revealed, width=1, alpha=0.35)
        for fold in scores.fold_errors[:MOST_FOLDS_DRAWN]
    ]
    # Lone values at the far end, such as k = n, would flatten the part that matters.
    useful = 2 + int(np.flatnonzero(joined)[-1]) if joined.any() else len(x)
    if beside and (other := beside[1].deciding_error) is not None:
        other = _padded(other, x)
        context.append(Curve("", other, "valid", (2, 3), revealed, width=1.6, alpha=0.6))
        end = np.flatnonzero(~np.isnan(other[:useful]))[-1]
        still.append(
            Labels(
                x[end], other[end], [beside[0]], align="right", dx=-6, dy=-10, color="valid", size=12, during=revealed
            )
        )
    bayes = data.truth.bayes_error if data.truth else None
    if bayes:
        still += level(axis, bayes, f"Bayes error {percent(bayes)}")
    least = bayes or 0.0
    if scores.best is not None and scores.deciding_error is not None:
        spot = x[scores.best], scores.deciding_error[scores.best]
        still.append(Marks(*spot, color="valid", size=9, hollow=True, width=2, during=revealed))
        least = max(least, spot[1])
    top = _highest(curves, useful)
    top = max(least, min(_highest([*curves, *context], useful), MOST_ROOM_FOR_CONTEXT * top))
    if scores.squared:
        # A line through very few points can be wildly wrong.
        ceiling = 2 * max(float(data.train.y.std()), *(float(np.nanmedian(curve.values)) for curve in curves))
        top = 1.18 * min(top, ceiling) or 1.0
        y_axis, more = Axis(-0.025 * top, top, "RMSE"), {"show": figure} | more
    else:
        y_axis = error_axis(top)
    if ends:
        first = Labels(axis.low, y_axis.high, [f"← {ends[0]}"], align="left", dx=8, dy=11, color="muted")
        last = Labels(axis.high, y_axis.high, [f"{ends[1]} →"], align="right", dx=-26, dy=11, color="muted")
        # An end that turns out to be the best has not earned its name. Until then, a missing name would tell.
        for name, end in ((first, 0), (last, len(x) - 1)):
            still.append(replace(name, during=[at(VALIDATION.name, 0)] * (scores.best == end)))
    return curve_plot(
        slider, axis, y_axis, x, curves, joined=joined, at_frame=at_frame, context=context, behind=still, **more
    )


def _padded(values: Floats, x: Floats) -> Floats:
    """One value for each x. Folds cannot serve the last few."""
    return np.append(values, np.full(len(x) - len(values), np.nan))


def _highest(curves: Sequence[Curve], count: int) -> float:
    return max(float(np.nanmax(curve.values[:count], initial=0)) for curve in curves)


def error_sentence(slider: str, subjects: Sequence[str], scores: Scores) -> Text:
    """Such as: k = 1 gets every training point right and 11.8% of new points wrong."""
    trained = [
        html("<b>{}</b> gets {}", subject, _verdict(wrong, scores.n_train, "training point", "train"))
        for subject, wrong in zip(subjects, scores.train_wrong.tolist(), strict=True)
    ]
    if not scores.n_validation:
        return [Pick(slider, trained), ". No rows are held out."]
    tested = [
        html(" and {}.", _verdict(wrong, scores.n_validation, "new point", "valid"))
        for wrong in scores.validation_wrong.tolist()
    ]
    return [Pick(slider, trained), if_on(VALIDATION, Pick(slider, tested), ". And new points?")]


def choose_button(name: str, scores: Scores, **settings: Sequence[str]) -> Text:
    """Moves the slider to the best position. `settings` lists each position's values."""
    if scores.best is None:
        return ""
    best = {setting: values[scores.best] for setting, values in settings.items()}
    return if_on(VALIDATION, button(f"Choose {name} by {scores.method}", "primary", **best))


def verdict_on_best(subjects: Sequence[str], scores: Scores, fresh_error: float | EllipsisType | None = None) -> Text:
    """The best position's score and, for generated data, how it holds up on fresh rows: `...` if that is to come."""
    if scores.best is None or scores.deciding_error is None:
        return ""
    score = scores.deciding_error[scores.best]
    amount = f"off by {figure(score)}" if scores.squared else f"with {percent(score)} wrong"
    text = f"Best by {scores.method} (ringed): {subjects[scores.best]}, {amount}."
    if fresh_error is not None:
        text += f" On {FRESH_ROWS:,} fresh points it gets {'…' if fresh_error is ... else percent(fresh_error)} wrong."
    return if_on(VALIDATION, text)


def confusion_table(slider: str, counts: Ints, names: Sequence[str], rows_are: str) -> Text:
    """From counts as (frames, true class, predicted class)."""
    heads = [html('<th scope="col">{}</th>', name) for name in names]
    table: list[Text] = [
        html("<table><caption>{}: true class down, predicted class across</caption><tr><td></td>", rows_are),
        heads,
    ]
    for truth, name in enumerate(names):
        cells = [
            html("".join(f"<td class={'right' if guess == truth else 'off'}>{n}</td>" for guess, n in enumerate(frame)))
            for frame in counts[:, truth].tolist()
        ]
        table += [html('</tr><tr><th scope="row">{}</th>', name), Pick(slider, cells)]
    return [*table, html("</tr></table>")]


def _verdict(wrong: int, total: int, noun: str, css: str) -> str:
    if not wrong:
        return html('<b class="{}">every {}</b> right', css, noun)
    return html('<b class="{}">{} of {}s</b> wrong', css, percent(wrong / total), noun)
