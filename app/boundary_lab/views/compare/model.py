"""What the compare view computes and reports."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated

import numpy as np
from param import Field

from boundary_lab.datasets.dataset import Dataset, Rows
from boundary_lab.evaluation.knn import KnnFit, chosen_k, fit_knn
from boundary_lab.evaluation.nodes import report_walks
from boundary_lab.evaluation.points import probe_row
from boundary_lab.evaluation.tree import TreeFit, fit_tree
from boundary_lab.ml.arrays import Bools, Floats, Ints, random_stream
from boundary_lab.ml.cancellation import checked
from boundary_lab.settings.scopes import ONE_VIEW, PLACE_IN_ONE_VIEW
from boundary_lab.settings.shared import KnnSettings, PointSettings, TreeSettings
from boundary_lab.view import Report
from boundary_lab.views.compare.warp import Kind, Warp


class Settings(KnnSettings, TreeSettings, PointSettings):
    warp: Annotated[Kind, ONE_VIEW] = Field(
        default="none", label="", doc="Stretch one feature, or take its logarithm, before both models."
    )
    warp_feature: Annotated[str | None, PLACE_IN_ONE_VIEW] = Field(
        default=None, label="Feature to stretch", doc="The feature that `warp` changes. Default: the first."
    )
    stretch: Annotated[float, ONE_VIEW] = Field(
        default=10.0, bounds=(0.001, 1000), label="Stretch by", doc="The factor of `warp=stretch`."
    )


@dataclass(frozen=True)
class Change:
    """What a warp did to each model."""

    knn: Bools  # (ks, training rows and then validation rows): the answer is not what it was
    same_division: Bools  # for each depth: the leaves hold the same groups of training rows as before


@dataclass(frozen=True)
class Disputes:
    """Counts for each k and depth."""

    judged: Rows  # the validation rows, or the training rows if there are none
    disagree: Ints
    knn_right: Ints  # among those
    tree_right: Ints


@dataclass(frozen=True)
class Result:
    """The models are fitted on first use, which for a sibling comes after the picture on screen."""

    settings: Settings
    plain: Dataset  # before the warp
    warp: Warp

    @cached_property
    def _before(self) -> tuple[KnnFit, TreeFit]:
        return fit_knn(self.plain, self.settings), fit_tree(self.plain, self.settings)

    @cached_property
    def knn(self) -> KnnFit:
        return self._before[0] if self.warp.kind == "none" else fit_knn(self.warp.dataset(self.plain), self.settings)

    @cached_property
    def tree(self) -> TreeFit:
        return self._before[1] if self.warp.kind == "none" else fit_tree(self.knn.data, self.settings)

    @cached_property
    def change(self) -> Change | None:
        if self.warp.kind == "none":
            return None
        knn, tree = self._before
        return Change(_knn_answers(self.knn) != _knn_answers(knn), _same_division(tree, self.tree))

    @cached_property
    def spot(self) -> Floats:
        """The test point as one whole row, in the units of the plane as it is drawn."""
        # Chosen before the warp, so that the same point is explained before and after.
        return probe_row(self.knn.data, self.settings.point, self.warp.rows(_telling_row(*self._before))[0])

    @cached_property
    def disputes(self) -> Disputes:
        (judged, by_knn), tree = _judged(self.knn), self.tree
        ends = tree.tree.leaf_of(judged.x)

        def differing(rows: Bools | slice, answers: Ints) -> Ints:
            """At each depth, on how many of some rows the tree gives another answer."""
            return tree.tree.along(tree.asks_from, tree.tree.mistakes_at(ends[rows], answers[rows]), tree.deepest + 1)

        disagree = np.array([differing(slice(None), answers) for answers in checked(by_knn)])
        knn_right = np.array([differing(answers == judged.y, answers) for answers in checked(by_knn)])
        # Where they agree, they are right or wrong together.
        tree_right = knn_right + (by_knn != judged.y).sum(axis=1)[:, None] - differing(slice(None), judged.y)
        return Disputes(judged, disagree, knn_right, tree_right)


def compute(settings: Settings, data: Dataset) -> Result:
    data.pinned(settings.point)
    feature = data.feature_number(settings.warp_feature, "warp_feature") if settings.warp_feature else 0
    chosen_k(settings.k, len(data.train))
    return Result(settings, replace(data, truth=None), Warp.of(data, settings.warp, feature, settings.stretch))


def tree_answers(fit: TreeFit, x: Floats, depths: Ints | None = None) -> Ints:
    """(depths, rows), at every depth or at some."""
    depths = np.arange(fit.deepest + 1) if depths is None else depths
    answers = fit.tree.prediction.astype(np.uint8)
    return fit.tree.leaves_along(x, np.searchsorted(depths, fit.asks_from), len(depths), answers)


def _same_division(before: TreeFit, after: TreeFit) -> Bools:
    """For each depth. Rows get random tags, and a group of rows is known by the sum of its tags."""
    tags = random_stream(0, "tags").randint(2**62, size=len(before.data.train), dtype=np.int64)
    sums = []
    for fit in (before, after):
        arrived = np.zeros(len(fit.tree), np.int64)
        np.add.at(arrived, fit.tree.leaf_of(fit.data.train.x), tags)
        sums.append(fit.tree.totals(arrived))
    # A group that both trees have is a leaf of both over a range of depths.
    _, old, new = np.intersect1d(sums[0], sums[1], return_indices=True)
    depths = after.deepest + 1
    since = np.maximum(before.tree.depth[old], after.tree.depth[new]).clip(max=depths)
    until = np.minimum(before.asks_from[old], after.asks_from[new]).clip(since, depths)
    shared = np.cumsum(np.bincount(since, minlength=depths + 1) - np.bincount(until, minlength=depths + 1))
    return np.asarray(shared[:depths] == after.leaves)


def _knn_answers(fit: KnnFit) -> Ints:
    return np.hstack([fit.train_predicted, fit.validation_predicted])


def _judged(fit: KnnFit) -> tuple[Rows, Ints]:
    return (
        (fit.data.validation, fit.validation_predicted)
        if len(fit.data.validation)
        else (fit.data.train, fit.train_predicted)
    )


def _telling_row(knn: KnnFit, tree: TreeFit) -> Floats:
    """The most central row on which the two disagree, or of all rows if they never do."""
    rows, by_knn = _judged(knn)
    agree = by_knn[knn.frame] == tree.tree.predict(rows.x, tree.asks(tree.depth))
    sizes = [feature.high - feature.low for feature in knn.data.features]
    off_centre = (((rows.x - knn.data.typical) / sizes) ** 2).sum(axis=1)
    return np.asarray(rows.x[np.lexsort((off_centre, agree))[:1]])


def report(result: Result) -> Report:
    knn, tree, change, data = result.knn, result.tree, result.change, result.knn.data
    now = knn.frame, tree.depth
    by_k = knn.scores.curve(k=knn.ks)
    by_depth = tree.scores.curve(depth=range(tree.deepest + 1), leaves=tree.leaves, questions=tree.leaves - 1)
    numbers: Report = {
        "settings": {"k": knn.k, "warp_feature": data.names[result.warp.feature]},
        "knn": by_k[knn.frame] | {"rows_stored": len(data.train), "curve": by_k},
        "tree": by_depth[tree.depth] | {"curve": by_depth},
        "disagreement": {
            "on": "validation" if len(data.validation) else "train",
            "rows": len(result.disputes.judged),
            "disagree": result.disputes.disagree[now],
            "knn_right": result.disputes.knn_right[now],
            "tree_right": result.disputes.tree_right[now],
            "by_k_and_depth": result.disputes.disagree,
        },
        "test_point": {"at": result.spot[0], **_explain(result, result.spot)[0]},
        "warp": None,
    }
    if change:
        numbers["warp"] = {
            "feature": result.warp.label,
            "knn_answers_changed": change.knn[knn.frame].sum(),
            "tree_division_unchanged": change.same_division[tree.depth],
        }
    return numbers


def answer(result: Result, queries: Floats) -> list[Report]:
    """Queries come in the data's own units."""
    return _explain(result, result.warp.rows(queries))


def _explain(result: Result, rows: Floats) -> list[Report]:
    knn, tree, data = result.knn, result.tree, result.knn.data
    vote = knn.model.vote(rows, knn.ks[knn.frame : knn.frame + 1])
    walks = report_walks(tree.tree, data, tree.asks(tree.depth), rows)
    return [
        {
            "knn": {"prediction": data.classes[winner], "shares": data.by_class(shares), "settled_by_tie": tied},
            "tree": walk,
            "agree": data.classes[winner] == walk["prediction"],
        }
        for winner, shares, tied, walk in zip(vote.winner[0], vote.shares()[0].T, vote.tied[0], walks, strict=True)
    ]
