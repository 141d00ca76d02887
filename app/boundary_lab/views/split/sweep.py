"""The positions of the threshold slider, and each position's question in words."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from boundary_lab.ml.arrays import Floats, Ints, thinned
from boundary_lab.ml.fast.splits import Candidates
from boundary_lab.ml.impurity import impurity
from boundary_lab.picture.dials import Slider
from boundary_lab.plots.questions import SIGNS, subset_text, threshold_text
from boundary_lab.settings.text import written
from boundary_lab.views.split.model import Node, Result, yes_values

SLIDER = "threshold"
MOST_POSITIONS = 250


@dataclass(frozen=True)
class Sweep:
    node: Node
    feature: int
    found: Candidates  # one for each position
    frame: int

    def __len__(self) -> int:
        return len(self.found)

    @property
    def is_category(self) -> bool:
        return self.found.branch is not None

    @property
    def is_binary(self) -> bool:
        return not (self.is_category and self.node.rules.branches == "each")

    @cached_property
    def rows(self) -> Ints:
        """(branches, positions)"""
        return self.found.rows(self.node.rules.criterion).astype(int)

    @cached_property
    def shares(self) -> Floats:
        return self.rows / len(self.node.rows)

    @cached_property
    def impurities(self) -> Floats:
        return impurity(self.found.sides, self.node.rules.criterion)

    @cached_property
    def questions(self) -> list[str]:
        return question_texts(self.node, self.feature, self.found)

    @cached_property
    def branch_names(self) -> list[str]:
        values = self.node.data.features[self.feature].values
        if self.is_binary or values is None:
            return ["yes", "no"]
        return [yes_values(self.found, values, branch)[0][0] for branch in range(len(self.rows))]

    def slider(self) -> Slider:
        total = len(self.node.candidates[self.feature])
        hint = f"thinned from {total:,} candidates" if total > len(self) else ""
        return Slider(
            SLIDER, self.questions, self.frame, question_settings(self.node, self.feature, self.found), hint=hint
        )


def sweep_of(result: Result) -> Sweep | None:
    """Evenly chosen candidates, with the best, the ranked and the one that is set. None if there are none."""
    node, feature, question = result.node, result.feature, result.question
    every = node.candidates[feature]
    wanted = [i for f, i in [*node.ranking, (feature, node.best_of_each[feature])] if f == feature and i is not None]
    positions = MOST_POSITIONS if len(every) > 1.5 * MOST_POSITIONS else len(every)
    found = every[thinned(len(every), positions, wanted)]
    if question is None:
        return Sweep(node, feature, found, 0) if len(found) else None
    same = (
        found.threshold == question.threshold
        if question.branch is None
        else np.all(found.branch == question.branch, axis=1)
    )
    if same.any():
        return Sweep(node, feature, found, int(same.argmax()))
    found += question
    order = np.argsort(found.threshold, kind="stable")
    return Sweep(node, feature, found[order], int(order.argmax()))


def question_texts(node: Node, feature: int, found: Candidates) -> list[str]:
    about = node.data.features[feature]
    if about.values is not None:
        each = node.rules.branches == "each"
        return [about.shown + ("" if each else subset_text(values)) + "?" for values in yes_values(found, about.values)]
    values = np.concatenate([[-np.inf], np.sort(node.rows.x[:, feature]), [np.inf]])
    yes = found.rows(node.rules.criterion)[0].astype(int)
    gaps = zip(found.threshold.tolist(), values[yes].tolist(), values[yes + 1].tolist(), strict=True)
    return [f"{about.shown} {SIGNS[node.rules.test][0]} {threshold_text(*gap)}?" for gap in gaps]


def question_settings(node: Node, feature: int, found: Candidates) -> dict[str, list[str]]:
    """What a link says for each question."""
    about, blank = node.data.features[feature], [""] * len(found)
    settings = {"feature": [about.name] * len(found), "threshold": blank, "subset": blank}
    if about.values is None:
        return settings | {"threshold": [written(threshold) for threshold in found.threshold.tolist()]}
    if node.rules.branches == "subset":
        return settings | {"subset": [written(values) for values in yes_values(found, about.values)]}
    return settings
