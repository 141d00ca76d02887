"""The positions of the threshold slider, and each position's question in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from boundary_lab.ml.arrays import Floats, Ints, thinned
from boundary_lab.ml.fast.splits import Candidates
from boundary_lab.ml.impurity import impurity
from boundary_lab.picture.dials import Slider, Span, at
from boundary_lab.picture.text import Pick, Text
from boundary_lab.plots.drafts import pick_of_some
from boundary_lab.plots.questions import yes_values
from boundary_lab.settings.text import written
from boundary_lab.views.split.model import Node, Result

SLIDER = "threshold"
MOST_POSITIONS = 250


@dataclass(frozen=True)
class Sweep:
    node: Node
    feature: int
    found: Candidates  # one for each position
    frame: int
    first: int = 0  # where it begins on the slider, if it is only a part
    of: int = 0  # and then, how many positions the slider has

    def __len__(self) -> int:
        return len(self.found)

    def on_screen(self) -> "Sweep":
        """The part that is the slider's own position."""
        return Sweep(self.node, self.feature, self.found[[self.frame]], 0, self.frame, len(self))

    def during(self, positions: Ints | None = None) -> Span:
        """For a layer with a row for each position, or for each of some."""
        return at(SLIDER, self.first + (np.arange(len(self)) if positions is None else positions))

    def pick(self, texts: Sequence[Text]) -> Pick:
        """One text for each position. The rest of the slider gets none."""
        return pick_of_some(SLIDER, texts, range(self.first, self.first + len(self)), self.of or len(self))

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
        return self.node.questions(self.feature, self.found)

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


def question_settings(node: Node, feature: int, found: Candidates) -> dict[str, list[str]]:
    """What a link says for each question."""
    about, blank = node.data.features[feature], [""] * len(found)
    settings = {"feature": [about.name] * len(found), "threshold": blank, "subset": blank}
    if about.values is None:
        return settings | {"threshold": [written(threshold) for threshold in found.threshold.tolist()]}
    if node.rules.branches == "subset":
        return settings | {"subset": [written(values) for values in yes_values(found, about.values)]}
    return settings
