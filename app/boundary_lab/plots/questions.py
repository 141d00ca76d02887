"""Questions, answers and whole trees in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from boundary_lab.datasets.dataset import Dataset, Feature
from boundary_lab.evaluation.nodes import branch_values, has_a_branch_for_each
from boundary_lab.ml.arrays import Floats
from boundary_lab.ml.cancellation import checkpoint
from boundary_lab.ml.fast.splits import Candidates, TreeRules
from boundary_lab.ml.fast.tree import Tree
from boundary_lab.picture.text import count, figure

SIGNS = {"le": ("≤", ">"), "lt": ("<", "≥")}
CRITERIA = {"entropy": "Entropy", "gini": "Gini impurity", "error": "Misclassification", "variance": "Variance"}
THRESHOLDS = {
    "midpoints": "at midpoints",
    "observed": "at observed values",
    "grid": "on an 11-point grid",
    "changes": "at midpoints where the class changes",
}


def threshold_text(threshold: float, below: float, above: float) -> str:
    """With enough digits to lie between the nearest training values, as the real threshold does."""
    exact = float(f"{threshold:.4g}") == threshold
    for digits in range(4 if exact else 3, 17):
        text = figure(threshold, digits)
        shown = float(text.replace("−", "-"))
        if shown == threshold or (below < shown < above and abs(shown - threshold) <= (above - below) / 20):
            return text
    return repr(threshold).replace("-", "−", threshold < 0)


def subset_text(values: Sequence[str], *, negated: bool = False) -> str:
    """What follows a category's name."""
    if len(values) == 1:
        return f" is {'not ' * negated}{values[0]}"
    return f" is {'not ' * negated}in {{{', '.join(values)}}}"


def yes_values(found: Candidates, values: Sequence[str], branch: int = 0) -> list[list[str]]:
    """For each question on a category, the values that take one branch."""
    assert found.branch is not None
    return [[values[code] for code in np.flatnonzero(row == branch).tolist()] for row in found.branch]


def question_texts(feature: Feature, column: Floats, found: Candidates, rules: TreeRules) -> list[str]:
    """Each candidate in words. `column` holds the feature's values at the node."""
    if feature.values is not None:
        each = rules.branches == "each"
        return [feature.shown + ("" if each else subset_text(yes)) + "?" for yes in yes_values(found, feature.values)]
    values = np.concatenate([[-np.inf], np.sort(column), [np.inf]])
    yes = found.rows(rules.criterion)[0].astype(int)
    gaps = zip(found.threshold.tolist(), values[yes].tolist(), values[yes + 1].tolist(), strict=True)
    return [f"{feature.shown} {SIGNS[rules.test][0]} {threshold_text(*gap)}?" for gap in gaps]


def tree_conventions(rules: TreeRules, data: Dataset) -> str:
    text = (
        CRITERIA[rules.criterion]
        + " in bits" * (rules.criterion == "entropy")
        + ", by gain ratio among gains of at least the mean" * (rules.rank == "ratio")
    )
    if data.has_numbers:
        text += f". Questions read x {SIGNS[rules.test][0]} θ, {THRESHOLDS[rules.thresholds]}"
    if data.has_categories:
        fate = "gets the node's own majority" if rules.branches == "each" else "follows its larger branch"
        text += f". A value that a node never saw {fate}"
    return text + "."


@dataclass(frozen=True)
class Wording:
    tree: Tree
    data: Dataset

    @cached_property
    def _thresholds(self) -> dict[int, str]:
        return {}

    def feature(self, node: int) -> str:
        return self.data.features[int(self.tree.feature[node])].shown

    def comparison(self, node: int, answer: int = 0) -> str:
        """What follows the feature's name, for one of a node's branches."""
        tree = self.tree
        if node in tree.branch:
            each = has_a_branch_for_each(tree, node)
            values = branch_values(tree, self.data, tree.first_child[node] + (answer if each else 0))
            return subset_text(values, negated=bool(answer) and not each)
        if node not in self._thresholds:
            self._thresholds[node] = threshold_text(float(tree.threshold[node]), *tree.gap[node].tolist())
        return f" {SIGNS[tree.rules.test][answer]} {self._thresholds[node]}"

    def question(self, node: int) -> str:
        return self.feature(node) + ("" if has_a_branch_for_each(self.tree, node) else self.comparison(node)) + "?"

    def answer(self, child: int) -> str:
        """The label on the edge into a node."""
        parent = int(self.tree.parent[child])
        if has_a_branch_for_each(self.tree, parent):
            return branch_values(self.tree, self.data, child)[0]
        return "yes" if child == self.tree.first_child[parent] else "no"

    def condition(self, child: int) -> str:
        """What is true of the rows that take the edge into a node."""
        parent = self.tree.parent.item(child)
        return self.feature(parent) + self.comparison(parent, child - self.tree.first_child.item(parent))

    def conditions(self, node: int) -> str:
        """All that is true of a node's rows. A bound that a later one tightens is left out."""
        checkpoint()
        tree, known, below = self.tree, self._bounds, []
        while node not in known:
            below.append(node)
            node = tree.parent.item(node)
        for child in reversed(below):
            side = tree.feature.item(node), child - tree.first_child.item(node)
            known[child], node = known[node] | {child if node in tree.branch else side: child}, child
        return " and ".join(self.condition(child) for child in known[node].values())

    @cached_property
    def _bounds(self) -> dict[int, dict[object, int]]:
        """For the nodes worded so far: the latest edge on the way there that bounds each side of each feature."""
        return {0: {}}

    def prediction(self, node: int) -> str:
        value = self.tree.prediction[node]
        return self.data.shown_classes[int(value)] if self.data.classes else figure(float(value))

    def support(self, node: int) -> str:
        rows = count(int(self.tree.rows[node]), "row")
        return f"{max(self.tree.counts[node].tolist()):,} of {rows}" if self.data.classes else f"mean of {rows}"

    def rule(self, leaf: int) -> str:
        start = f"If {self.conditions(leaf)}, then" if leaf else "Always"
        return f"{start} predict {self.prediction(leaf)} ({self.support(leaf)})."
