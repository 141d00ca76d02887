"""What the split view computes and reports: every question at one node."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated

import numpy as np
from param import Field

from boundary_lab.datasets.dataset import Dataset, Rows
from boundary_lab.datasets.table import find_name
from boundary_lab.errors import Refusal, listed, out_of_range
from boundary_lab.evaluation.nodes import node_at
from boundary_lab.ml.arrays import Array, Bools, Floats, Ints
from boundary_lab.ml.cancellation import checked
from boundary_lab.ml.fast.choosing import best_candidate, candidates, standings, usable
from boundary_lab.ml.fast.growing import grow
from boundary_lab.ml.fast.splits import Candidates, TreeRules
from boundary_lab.ml.fast.tree import Tree
from boundary_lab.ml.impurity import first_best, gain_ratio, impurity
from boundary_lab.plots.questions import question_texts, yes_values
from boundary_lab.settings.scopes import PLACE_IN_ONE_VIEW, ROWS, Scope
from boundary_lab.settings.shared import GrowthSettings, NodeSettings, PointSettings
from boundary_lab.settings.text import written
from boundary_lab.view import Report

RANKED = 4
OF_THE_FEATURE = Scope("view", (*ROWS, "node", "feature"))


class Settings(GrowthSettings, NodeSettings, PointSettings):
    feature: Annotated[str | None, Scope("view", (*ROWS, "node"))] = Field(
        default=None, label="", doc="The feature that the question asks about. Default: the best."
    )
    threshold: Annotated[float | None, OF_THE_FEATURE] = Field(
        default=None, label="Exact threshold", doc="Any number. Default: the feature's best."
    )
    subset: Annotated[list[str] | None, OF_THE_FEATURE] = Field(
        default=None, label="", doc="For a category: the values that answer yes."
    )
    versus: Annotated[str | None, PLACE_IN_ONE_VIEW] = Field(
        default=None, label="", doc="A class to set against all the others."
    )


@dataclass(frozen=True)
class Node:
    """The rows at a node, and the questions that they offer."""

    data: Dataset  # with two classes, if one is set against the rest
    rules: TreeRules
    tree: Tree
    number: int
    inside: Ints  # positions among the training rows

    @cached_property
    def rows(self) -> Rows:
        return self.data.train[self.inside]

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.rows.y, minlength=self.data.n_classes)

    @cached_property
    def impurity(self) -> float:
        return float(impurity(self.counts, self.rules.criterion))

    @cached_property
    def candidates(self) -> list[Candidates]:
        return [self.ask(feature) for feature in checked(range(len(self.data.features)))]

    def ask(self, feature: int, only: Array | None = None) -> Candidates:
        return candidates(self.data.examples, self.rules, self.inside, feature, only)

    def questions(self, feature: int, found: Candidates) -> list[str]:
        return question_texts(self.data.features[feature], self.rows.x[:, feature], found, self.rules)

    def ratios(self, found: Candidates) -> Floats:
        return gain_ratio(found.gain, found.rows(self.rules.criterion))

    @cached_property
    def best_of_each(self) -> list[int | None]:
        return [best_candidate(found, self.rules) for found in checked(self.candidates)]

    @cached_property
    def ranking(self) -> list[tuple[int, int]]:
        """The top (feature, candidate) pairs. Under gain ratio, only each feature's best may compete."""
        entries = []
        for feature, (found, best) in enumerate(zip(checked(self.candidates), self.best_of_each, strict=True)):
            top = set() if best is None else {best}
            if self.rules.rank == "gain":
                allowed = np.flatnonzero(usable(found.rows(self.rules.criterion), self.rules))
                top.update(allowed[np.argsort(-found.gain[allowed], kind="stable")[:RANKED]].tolist())
            entries += [(feature, i) for i in sorted(top)]
        asked = [self.candidates[feature][[i]] for feature, i in entries]
        gains, ratios = np.array([(one.gain[0], self.ratios(one)[0]) for one in asked]).reshape(-1, 2).T
        scores = standings(gains, ratios, self.rules)
        ranked: list[tuple[int, int]] = []
        while np.isfinite(scores).any() and len(ranked) < RANKED:
            winner = int(first_best(scores))
            ranked.append(entries[winner])
            scores[winner] = -np.inf
        return ranked


@dataclass(frozen=True)
class Result:
    settings: Settings
    node: Node
    all_classes: Dataset
    feature: int
    question: Candidates | None  # holds one question
    point: Floats | None  # the test point, as one whole row


def compute(settings: Settings, data: Dataset) -> Result:
    rules, path = settings.tree_rules(), settings.node or ""
    tree = grow(data.examples, replace(rules, max_depth=len(path)))
    number = node_at(tree, data, path)
    inside = np.flatnonzero(reach(tree, number, data.train.x))
    node = Node(_against_the_rest(data, settings.versus), rules, tree, number, inside)
    if settings.feature is not None:
        feature = data.feature_number(settings.feature, "feature")
    else:
        feature = node.ranking[0][0] if node.ranking else 0
    return Result(settings, node, data, feature, _question(node, feature, settings), data.pinned(settings.point))


def reach(tree: Tree, node: int, x: Floats) -> Bools:
    """Which rows come to a node."""
    return np.asarray(tree.leaf_of(x, tree.to_depth(int(tree.depth[node]))) == node)


def _against_the_rest(data: Dataset, versus: str | None) -> Dataset:
    if versus is None:
        return data
    chosen = find_name(versus, list(data.classes), "versus", "there is no class")
    train, validation = (replace(rows, y=(rows.y == chosen).astype(np.intp)) for rows in (data.train, data.validation))
    classes, shown = ([f"not {names[chosen]}", names[chosen]] for names in (data.classes, data.shown_classes))
    return replace(data, classes=classes, shown_classes=shown, train=train, validation=validation)


def _question(node: Node, feature: int, settings: Settings) -> Candidates | None:
    about = node.data.features[feature]
    if settings.threshold is not None:
        if about.values is not None:
            raise Refusal(f"threshold needs a numeric feature, and {about.name} is a category.", "threshold")
        return node.ask(feature, np.array([settings.threshold]))
    if settings.subset:
        if about.values is None or node.rules.branches == "each" or not set(settings.subset) <= set(about.values):
            wanted = (
                f"some of: {listed(list(about.values))}, with branches=subset"
                if about.values
                else "left out for a number"
            )
            raise out_of_range("subset", written(settings.subset), wanted)
        return node.ask(feature, np.array([about.values.index(value) for value in settings.subset]))
    found = node.ask(feature)  # and no other feature, for the sake of a sibling that is not drawn yet
    best = best_candidate(found, node.rules)
    return None if best is None else found[[best]]


def report(result: Result) -> Report:
    node = result.node
    best = (
        _entries(node, node.ranking[0][0], node.candidates[node.ranking[0][0]][[node.ranking[0][1]]])[0]
        if node.ranking
        else None
    )
    question = _entries(node, result.feature, result.question)[0] if result.question else None
    return {
        "settings": {name: question[name] for name in ("feature", "threshold")} if question else {},
        "rows": len(node.rows),
        "counts": node.data.by_class(node.counts),
        "impurity": node.impurity,
        "candidates": [
            entry for feature, found in enumerate(checked(node.candidates)) for entry in _entries(node, feature, found)
        ],
        "best": best,
        "question": question,
    }


def _entries(node: Node, feature: int, found: Candidates) -> list[Report]:
    about, criterion = node.data.features[feature], node.rules.criterion
    rows, impurities = (found.rows(criterion).astype(int).T.tolist(), impurity(found.sides, criterion).T.tolist())
    columns = zip(
        found.threshold.tolist(), rows, impurities, found.gain.tolist(), node.ratios(found).tolist(), strict=True
    )
    entries = [
        {
            "feature": about.name,
            "threshold": threshold,
            "yes": n[0],
            "no": n[1],
            "impurity_yes": mixed[0],
            "impurity_no": mixed[1],
            "gain": gain,
            "gain_ratio": ratio,
        }
        for threshold, n, mixed, gain, ratio in checked(columns)
    ]
    if about.values is not None and node.rules.branches == "subset":
        for entry, values in zip(entries, yes_values(found, about.values), strict=True):
            entry["subset"] = values
    elif about.values is not None:
        for entry, n, mixed in zip(entries, rows, impurities, strict=True):
            entry |= dict.fromkeys(("yes", "no", "impurity_yes", "impurity_no"))
            entry["branches"] = [
                {"value": yes_values(found, about.values, b)[0][0], "rows": n[b], "impurity": mixed[b]}
                for b in range(len(n))
            ]
    return entries
