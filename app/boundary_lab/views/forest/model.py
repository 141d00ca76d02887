"""What the forest view computes and reports."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Annotated, Literal, NamedTuple

import numpy as np
from param import Field

from boundary_lab.datasets.dataset import Dataset
from boundary_lab.errors import out_of_range
from boundary_lab.evaluation.nodes import report_nodes, report_walks
from boundary_lab.evaluation.scores import Scores
from boundary_lab.ml.arrays import Bools, Floats, Ints, random_stream
from boundary_lab.ml.fast.growing import grow, grow_many
from boundary_lab.ml.fast.tree import Tree
from boundary_lab.ml.forest import Ballot, Grove, Member, at_once, groves_of, grow_forest, predictions, vote
from boundary_lab.settings.scopes import ONE_VIEW, PLACE_IN_ONE_VIEW
from boundary_lab.settings.shared import TreeSettings
from boundary_lab.view import Report

SIZES = (1, 3, 5, 7, 9, 13, 17, 25, 35, 51, 75)  # odd, so that two classes never tie
OPENS_ON, FEWEST_TREES, MOST_TREES = 25, 9, 500
# Training rows times features times trees: what is grown unasked, and what may be asked for.
USUAL_WORK, MOST_WORK = 1_000_000, 20_000_000
SAMPLES, FEWEST_SAMPLES, SHARE_LEFT_OUT = 12, 3, 0.05


class Settings(TreeSettings):
    ensemble: Annotated[Literal["bagging", "random-forest", "none"], ONE_VIEW] = Field(
        default="bagging",
        label="",
        doc="In a random forest each question may use only some features. `none` shows how unstable one tree is.",
    )
    trees: Annotated[int | None, ONE_VIEW] = Field(
        default=None, bounds=(1, MOST_TREES), label="Exact trees", doc=f"How many trees vote. Default: {OPENS_ON}."
    )
    max_features: Annotated[int | None, PLACE_IN_ONE_VIEW] = Field(
        default=None,
        bounds=(1, None),
        label="Random features",
        doc="How many features each node of a random forest draws. Default: the square root of their number.",
    )
    changed_sample: Annotated[int | None, PLACE_IN_ONE_VIEW] = Field(
        default=None,
        bounds=(1, SAMPLES),
        label="",
        doc="Which slightly changed sample is shown. Default: the one that changes the first question most.",
    )


@dataclass(frozen=True)
class Ensemble:
    """Its trees are grown on first use, which for a sibling comes after the picture on screen."""

    settings: Settings
    data: Dataset

    @cached_property
    def single(self) -> Tree:
        """Grown on all the training rows."""
        return grow(self.data.examples, replace(self.settings.tree_rules(), max_depth=self.settings.depth))

    @cached_property
    def x(self) -> Floats:
        return np.vstack([self.data.train.x, self.data.validation.x])


class Tally(NamedTuple):
    """One row or number for each frame."""

    train_predicted: Ints
    validation_predicted: Ints
    oob_wrong: Ints
    oob_rows: Ints  # the training rows that some tree has missed, and so have an out-of-bag vote


@dataclass(frozen=True)
class Forest(Ensemble):
    max_features: int
    usual: int  # how many trees are grown unasked
    sizes: Ints  # how many trees vote in each frame
    frame: int

    @cached_property
    def members(self) -> list[Member]:
        endless = grow_forest(self.data.examples, self.single.rules, self.max_features, self.settings.seed, self.usual)
        return list(islice(endless, int(self.sizes[-1])))

    @property
    def trees(self) -> list[Tree]:
        return [member.tree for member in self.members]

    @cached_property
    def groves(self) -> list[Grove]:
        return groves_of(self.trees)

    @cached_property
    def tally(self) -> Tally:
        train, n_classes, sizes = self.data.train, self.data.n_classes, self.sizes.tolist()
        everyone, out_of_bag = Ballot(len(self.x), n_classes), Ballot(len(train), n_classes)
        winners, oob = [], []
        for size, predicted in enumerate(predictions(self.groves, self.x), 1):
            everyone.add(predicted)
            out_of_bag.add(predicted[: len(train)], self.members[size - 1].out_of_bag)
            if size in sizes:
                winners.append(everyone.winner)
                judged = out_of_bag.has_votes
                oob.append(((out_of_bag.winner != train.y)[judged].sum(), judged.sum()))
        return Tally(*np.hsplit(np.array(winners), [len(train)]), *np.array(oob).T)

    @property
    def train_wrong(self) -> Bools:
        return np.asarray(self.tally.train_predicted != self.data.train.y)

    @property
    def validation_wrong(self) -> Bools:
        return np.asarray(self.tally.validation_predicted != self.data.validation.y)

    @cached_property
    def scores(self) -> Scores:
        train, validation = self.train_wrong.sum(axis=1), self.validation_wrong.sum(axis=1)
        return Scores(len(self.data.train), len(self.data.validation), train, validation, None, simplest_last=False)


@dataclass(frozen=True)
class Instability(Ensemble):
    samples: int
    dropped: int  # training rows, from each sample

    @cached_property
    def _orders(self) -> list[Ints]:
        rows = len(self.data.train)
        return [random_stream(self.settings.seed, f"leave out {i}").permutation(rows) for i in range(self.samples)]

    @property
    def left_out(self) -> list[Ints]:
        return [order[: self.dropped] for order in self._orders]

    @cached_property
    def trees(self) -> list[Tree]:
        kept, step = [order[self.dropped :] for order in self._orders], at_once(len(self.data.train), self.samples)
        batches = (kept[first : first + step] for first in range(0, self.samples, step))
        return [tree for batch in batches for tree in grow_many(self.data.examples, self.single.rules, batch)]

    @cached_property
    def new_root(self) -> Bools:
        return np.array([_root(tree) != _root(self.single) for tree in self.trees])

    @cached_property
    def frame(self) -> int:
        if self.settings.changed_sample:
            return self.settings.changed_sample - 1
        single, rows = self.single, len(self.data.train)
        new_feature = np.array([tree.feature[0] != single.feature[0] for tree in self.trees])
        moved = np.array([tree.rows[1:2].sum() for tree in self.trees]) + self.dropped / 2 - single.rows[1:2].sum()
        return int(np.argmax(self.new_root * (1 + new_feature + np.abs(moved) / rows)))

    @cached_property
    def disagreements(self) -> list[int]:
        """For each tree, the training and validation rows on which it differs from the tree of all the rows."""
        original = self.single.predict(self.x)
        return [int((predicted != original).sum()) for predicted in predictions(groves_of(self.trees), self.x)]


Result = Forest | Instability


def compute(settings: Settings, data: Dataset) -> Result:
    if (settings.max_features or 0) > len(data.features):
        raise out_of_range("max_features", settings.max_features, f"from 1 to the {len(data.features)} features")
    return (_instability if settings.ensemble == "none" else _forest)(settings, data)


def _affordable(data: Dataset, work: int, fewest: int, most: int) -> int:
    return max(fewest, min(work // data.train.x.size, most))


def _forest(settings: Settings, data: Dataset) -> Forest:
    most = _affordable(data, MOST_WORK, FEWEST_TREES, MOST_TREES)
    if (settings.trees or 0) > most:
        raise out_of_range("trees", settings.trees, f"from 1 to {most} for a table of this size")
    usual = [size for size in SIZES if size <= _affordable(data, USUAL_WORK, FEWEST_TREES, MOST_TREES)]
    chosen = settings.trees or min(OPENS_ON, usual[-1])
    sizes = np.unique([*usual, chosen])
    features = len(data.features)
    if settings.ensemble == "random-forest":
        features = settings.max_features or math.isqrt(features)
    return Forest(settings, data, features, usual[-1], sizes, int(np.searchsorted(sizes, chosen)))


def _instability(settings: Settings, data: Dataset) -> Instability:
    rows = len(data.train)
    samples = max(_affordable(data, USUAL_WORK // 4, FEWEST_SAMPLES, SAMPLES), settings.changed_sample or 0)
    return Instability(settings, data, samples, min(max(1, round(SHARE_LEFT_OUT * rows)), rows - 1))


def _root(tree: Tree) -> tuple[int, object]:
    """What a tree asks first. Where every value has a branch, the question is just the feature."""
    if 0 in tree.branch:
        return int(tree.feature[0]), tree.rules.branches == "subset" and (tree.branch[0] == 0).tolist()
    return int(tree.feature[0]), tree.asks[0] and float(tree.threshold[0])


def validation_mistakes(tree: Tree, data: Dataset) -> int | None:
    return int((tree.predict(data.validation.x) != data.validation.y).sum()) if len(data.validation) else None


def report(result: Result) -> Report:
    data = result.data
    numbers = {"single_tree": _report_tree(result.single, data)}
    if isinstance(result, Instability):
        samples = [
            {"left_out": len(rows), "new_root": new, "disagreements": differ} | _report_tree(tree, data)
            for tree, rows, new, differ in zip(
                result.trees, result.left_out, result.new_root, result.disagreements, strict=True
            )
        ]
        return {"settings": {"changed_sample": result.frame + 1}, **numbers, "samples": samples}
    curve = result.scores.curve(trees=result.sizes, oob_wrong=result.tally.oob_wrong, oob_rows=result.tally.oob_rows)
    size = result.sizes[result.frame]
    return {
        "settings": {"trees": size, "max_features": result.max_features},
        "curve": curve,
        "forest": curve[result.frame],
        "members": [_report_tree(tree, data) for tree in result.trees[:size]],
        **numbers,
    } | ({"bayes_error": data.truth.bayes_error} if data.truth else {})


def _report_tree(tree: Tree, data: Dataset) -> Report:
    return {
        "root": report_nodes(tree, data, tree.to_depth(1))[0],
        "leaves": (~tree.asks).sum(),
        "validation_wrong": validation_mistakes(tree, data),
    }


def answer(result: Result, queries: Floats) -> list[Report]:
    data = result.data
    if isinstance(result, Instability):
        tree = result.trees[result.frame]
        return report_walks(tree, data, tree.asks, queries)
    size = result.sizes[result.frame]
    ballot = vote(result.trees[:size], queries, data.n_classes)
    return [
        {"prediction": data.classes[winner], "votes": data.by_class(votes), "shares": data.by_class(votes / size)}
        for winner, votes in zip(ballot.winner, ballot.votes, strict=True)
    ]
