"""Training and validation error along a slider: the plot, the sentence, and the button that chooses."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from boundary_lab.datasets.dataset import Dataset
from boundary_lab.evaluation.scores import FRESH_ROWS, Scores
from boundary_lab.ml.arrays import Floats, Ints
from boundary_lab.picture.dials import VALIDATION, while_on
from boundary_lab.picture.layers import Labels, Layer, Marks, Paths
from boundary_lab.picture.page import Axis, Plot
from boundary_lab.picture.text import Pick, Text, button, html, if_on, percent
from boundary_lab.plots.curves import Curve, curve_plot, error_axis, level

MOST_FOLDS_DRAWN = 20


def error_plot(
    slider: str,
    axis: Axis,
    x: Floats,
    scores: Scores,
    data: Dataset,
    *,
    ends: tuple[str, str] | None = None,
    frames: tuple[Floats, Scores] | None = None,
    behind: Sequence[Layer] = (),
    beside: tuple[str, Scores] | None = None,
    **more: Any,
) -> Plot:
    """`frames` gives each frame's x and scores, where the slider has more frames than there are x values.

    `beside` names other scores at the same x values, whose deciding error is drawn dotted for comparison.
    """
    at_frame, now = frames or (x, scores)
    revealed = [while_on(VALIDATION)]
    curves = [Curve("training", scores.train_error, "train", now=now.train_error)]
    still = list(behind)
    if scores.validation_error is not None:
        color, dash = ("valid", ()) if scores.folds is None else ("accent", (2, 4))
        curves.append(Curve("validation", scores.validation_error, color, dash, revealed, now.validation_error))
    heights = [curve.values for curve in curves]
    if scores.folds is not None and scores.cv_error is not None:
        by_fold = (scores.folds.wrong / scores.folds.sizes[:, None])[:MOST_FOLDS_DRAWN]
        mean = np.append(scores.cv_error, np.full(len(x) - len(scores.cv_error), np.nan))
        on_curve = np.where(np.isin(at_frame, x), mean[np.searchsorted(x, at_frame).clip(max=len(x) - 1)], np.nan)
        curves.append(Curve("mean of folds", mean, "valid", during=revealed, now=on_curve))
        still.append(
            Paths.of(((x[: len(fold)], fold) for fold in by_fold), color="valid", alpha=0.35, width=1, during=revealed)
        )
        heights += [by_fold, mean]
    if beside and (other := beside[1].deciding_error) is not None:
        still.append(Paths(x[: len(other)], other, color="valid", alpha=0.6, width=1.6, dash=(2, 3), during=revealed))
        end = x[len(other) - 1], other[-1]
        still.append(Labels(*end, [beside[0]], align="right", dx=-6, dy=-10, color="valid", size=12, during=revealed))
        heights.append(other)
    bayes = data.truth.bayes_error if data.truth else None
    y_axis = error_axis(*heights, bayes or 0)
    if bayes:
        still += level(axis, bayes, f"Bayes error {percent(bayes)}")
    if scores.best is not None and scores.deciding_error is not None:
        spot = x[scores.best], scores.deciding_error[scores.best]
        still.append(Marks(*spot, color="valid", size=9, hollow=True, width=2, during=revealed))
    if ends:
        for side, text, align, dx in ((axis.low, f"← {ends[0]}", "left", 8), (axis.high, f"{ends[1]} →", "right", -8)):
            still.append(Labels(side, y_axis.high, [text], align=align, dx=dx, dy=11, color="muted"))  # type: ignore[arg-type]
    return curve_plot(slider, axis, y_axis, x, curves, at_frame=at_frame, behind=still, **more)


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
    return button(f"Choose {name} by {scores.method}", "primary", **best)


def verdict_on_best(subjects: Sequence[str], scores: Scores, fresh_error: float | None) -> Text:
    """The best position's score and, for generated data, how it holds up on fresh rows."""
    if scores.best is None or scores.deciding_error is None:
        return ""
    score = scores.deciding_error[scores.best]
    text = f"Best by {scores.method} (ringed): {subjects[scores.best]}, with {percent(score)} wrong."
    if fresh_error is not None:
        text += f" On {FRESH_ROWS:,} fresh points it gets {percent(fresh_error)} wrong."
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
