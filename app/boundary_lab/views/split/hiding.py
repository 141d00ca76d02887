"""Where the split view goes while the best question is hidden."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from boundary_lab.ml.impurity import TIE
from boundary_lab.picture.dials import BEST, Toggle
from boundary_lab.views.split.model import Result
from boundary_lab.views.split.sweep import question_settings, sweep_of


def best_toggle(result: Result) -> Toggle:
    """A feature that the reader chose stays. One that was chosen for being the best does not."""
    anywhere = _neutral(result, range(len(result.node.data.features)))
    opening = anywhere if result.settings.feature is None else _neutral(result, [result.feature])
    return replace(BEST, hiding_sets=anywhere, hidden_opens=opening)


def _neutral(result: Result, features: Iterable[int]) -> dict[str, str] | None:
    """The first question on a slider that is not its feature's best, or else a lesser feature's only question."""
    node = result.node
    for feature in features:
        best, sweep = node.best_of_each[feature], sweep_of(replace(result, feature=feature, question=None))
        if best is None or sweep is None:
            continue
        lesser = sweep.found.gain < node.candidates[feature].gain[best] - TIE
        if lesser.any() or feature != node.ranking[0][0]:
            frame = int(np.argmax(lesser * (1 + sweep.rows.all(axis=0))))  # one that divides the rows, if any does
            settings = question_settings(node, feature, sweep.found[[frame]])
            return {name: values[0] for name, values in settings.items()}
    return None
