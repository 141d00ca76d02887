"""The positions of a pruning path that the slider offers, and the words for each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, Context

import numpy as np

from boundary_lab.evaluation.scores import Scores
from boundary_lab.ml.arrays import Floats, Ints
from boundary_lab.ml.pruning import SAME, Trials
from boundary_lab.picture.dials import VALIDATION, Slider
from boundary_lab.picture.page import Axis
from boundary_lab.picture.text import Pick, Text, button, count, figure, html, if_on, worked
from boundary_lab.plots.curves import log_axis, whole_axis
from boundary_lab.plots.error_curves import choose_button, error_sentence
from boundary_lab.plots.questions import Wording
from boundary_lab.settings.text import written
from boundary_lab.views.prune.model import Result

MOST_POSITIONS, MOST_DRAWN = 150, 1_000  # on the slider, and on the curves


@dataclass(frozen=True)
class Track:
    """Everything here has one entry for each frame of the slider, but for `path_x`."""

    slider: Slider
    positions: Ints  # on the path
    scores: Scores
    axis: Axis
    x: Floats
    path_x: Floats  # for every position of the path
    sentence: Text
    working: Text  # the sum, or the place in the tree, behind the frame
    to_best: Text
    tried: Ints | None = None  # a node, or −1


def track_of(result: Result) -> Track:
    steps = result.steps
    return _along_trials(result, steps) if isinstance(steps, Trials) else _along_alphas(result, steps)


def thinned(result: Result, most: int) -> tuple[Ints, Scores]:
    """A long path is thinned out, least at its end, where each position changes much of the tree."""
    length, scores = result.path.length, result.scores
    if length <= most:
        return np.arange(length), scores
    from_end = np.rint(np.geomspace(1, length, most // 2)).astype(int)
    evenly = np.linspace(0, length - 1, most // 2).astype(int)
    kept = np.unique([*(length - from_end), *evenly, result.position, scores.best or 0])
    folds = scores.folds and replace(scores.folds, wrong=scores.folds.wrong[:, kept])
    return kept, replace(
        scores, train_wrong=scores.train_wrong[kept], validation_wrong=scores.validation_wrong[kept], folds=folds
    )


def _offered(result: Result) -> tuple[Ints, Scores, str]:
    kept, scores = thinned(result, MOST_POSITIONS)
    return kept, scores, f"{len(kept)} of {result.path.length:,}" * (len(kept) < result.path.length)


def short_alpha(alpha: float, following: float) -> float:
    """Rounded up, and never as far as the next α, so that typing it in gives the same tree."""
    for digits in range(3, 16):
        short = float(Context(digits, ROUND_CEILING).create_decimal(repr(alpha / SAME**0.5)))
        if short * SAME < following:
            return short
    return alpha


def _along_alphas(result: Result, alphas: Floats) -> Track:
    positions, scores, hint = _offered(result)
    frame = int(np.searchsorted(positions, result.position))
    following = np.append(alphas[1:], np.inf)
    shown = [short_alpha(float(alphas[i]), float(following[i])) for i in positions]
    if result.settings.alpha not in alphas:
        shown[frame] = result.settings.alpha
    values = [written(alpha) for alpha in shown]
    slider = Slider("alpha", [f"α = {value}" for value in values], frame, {"alpha": values}, hint=hint)
    leaves, impurity = result.leaves[positions].tolist(), result.impurity[positions].tolist()
    sums = [_cost(mix, alpha, n) for mix, alpha, n in zip(impurity, shown, leaves, strict=True)]
    axis = _alpha_axis(alphas)
    zero = min(axis.ticks or ())
    return Track(
        slider,
        positions,
        scores,
        axis,
        np.clip(shown, zero, axis.high),
        alphas.clip(min=zero),
        error_sentence("alpha", _subjects(leaves), scores),
        Pick("alpha", sums),
        choose_button("α", scores, alpha=values),
    )


def _cost(impurity: float, alpha: float, leaves: int) -> str:
    (term,), total = worked(lambda mix: mix + alpha * leaves, [impurity], impurity + alpha * leaves)
    return html("Cost = impurity + α × leaves = {} + {} × {} = <b>{}</b>", term, written(alpha), leaves, total)


def _alpha_axis(alphas: Floats) -> Axis:
    """A log axis has no zero, so zero is drawn a little before the first α."""
    least = float(alphas[1]) if len(alphas) > 1 else 1.0
    axis = log_axis(least / 1.6, float(alphas[-1]), "α")
    ticks = {tick: name for tick, name in (axis.ticks or {}).items() if tick > 1.3 * least}
    return replace(
        axis, ticks={least / 1.6: "0"} | (ticks or {alpha: figure(alpha) for alpha in alphas[1:][-1:].tolist()})
    )


def _along_trials(result: Result, trials: Trials) -> Track:
    positions, scores, hint = _offered(result)
    words, last = Wording(result.path.tree, result.data), result.path.length - 1
    texts = [f"step {step:,} of {last:,}" for step in positions.tolist()]
    frame = int(np.searchsorted(positions, result.position))
    slider = Slider("step", texts, frame, {"pruning_step": [str(step) for step in positions]}, hint=hint)
    steps = (positions[1:] - 1).tolist()
    opening = error_sentence("step", _subjects([int(result.leaves[0])] * len(positions)), scores)
    rule = "Each step tries one question, from the bottom up. It is pruned unless that adds validation mistakes."
    if not scores.n_validation:
        rule = "Reduced-error pruning needs validation rows. Hold some out in Settings."
    return Track(
        slider,
        positions,
        scores,
        whole_axis(0, last, "step"),
        positions.astype(float),
        np.arange(last + 1.0),
        Pick("step", [opening, *(_trial_sentence(trials, step, words) for step in steps)]),
        Pick("step", [rule, *(_trial_place(int(trials.node[step]), words) for step in steps)]),
        button("Prune to the end", "primary", pruning_step=str(last)) if last else "",
        np.append(-1, trials.node[steps]),
    )


def _subjects(leaves: Sequence[int]) -> list[str]:
    return [f"A tree with {count(n, 'leaf', 'leaves')}" for n in leaves]


def _trial_sentence(trials: Trials, step: int, words: Wording) -> Text:
    question, fate = f"“{words.question(int(trials.node[step]))}”", "pruned" if trials.pruned[step] else "kept"
    outcome = html(
        'Try <b>{}</b> as a leaf: <b class="valid">{}</b> before, <b class="valid">{}</b> after. It is <b>{}</b>.',
        question,
        count(int(trials.before[step]), "validation mistake"),
        f"{trials.as_leaf[step]:,}",
        fate,
    )
    # The tree shows the outcome, so only the counts behind it can be hidden.
    return if_on(VALIDATION, outcome, html("Try <b>{}</b> as a leaf. It is <b>{}</b>. Why?", question, fate))


def _trial_place(node: int, words: Wording) -> str:
    where = f"where {words.conditions(node)}" if node else "the root"
    return f"Tried: {where}. As a leaf it predicts {words.prediction(node)} ({words.support(node)})."
