"""What the regression view computes and reports. Errors are root mean squares, in the label's own units."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Annotated, Literal

import numpy as np
from param import Field

from boundary_lab.datasets.dataset import Dataset, Rows
from boundary_lab.errors import Refusal
from boundary_lab.evaluation.knn import offered_ks
from boundary_lab.evaluation.nodes import node_at, report_nodes, report_walks
from boundary_lab.evaluation.scores import Scores, cross_validate, deal
from boundary_lab.evaluation.tree import first_depths, grow_on
from boundary_lab.ml.arrays import Floats, Ints
from boundary_lab.ml.fast.tree import Tree
from boundary_lab.ml.regression import NeighbourRegression
from boundary_lab.settings.scopes import ONE_VIEW
from boundary_lab.settings.shared import FoldSettings, KnnSettings, NodeSettings, PointSettings, PruneSettings
from boundary_lab.settings.text import own_names
from boundary_lab.view import Report

MOST_ROWS_ALL_WEIGHED = 1_000  # weighing every row for every row is quadratic
ROWS_AT_ONCE = 20_000

Predict = Callable[[Floats], Floats]  # from rows to (positions of the slider, rows)


class Settings(KnnSettings, PruneSettings, FoldSettings, PointSettings, NodeSettings):
    model: Annotated[Literal["auto", "mean", "weighted", "local", "tree"], ONE_VIEW] = Field(
        default="auto",
        label="",
        doc="The neighbours' mean, their weighted mean (1/d unless `weights` is `gaussian`), a locally weighted line, "
        "or a regression tree. `auto` is `tree` with a category or an `alpha`, `weighted` if `weights` is set, "
        "and else `mean`.",
    )


@dataclass(frozen=True)
class Steps:
    """A regression tree under each depth limit, pruned at `alpha`."""

    tree: Tree
    alpha: float
    depths: int

    @cached_property
    def asks_from(self) -> Ints:
        return first_depths(self.tree, self.alpha)

    @property
    def leaves(self) -> Ints:
        return self.tree.along(self.asks_from, np.ones(len(self.tree), int), self.depths)

    def predict(self, x: Floats) -> Floats:
        """(depths, rows)"""
        return np.asarray(self.tree.prediction[self.tree.leaves_along(x, self.asks_from, self.depths)])


@dataclass(frozen=True)
class Result:
    settings: Settings
    data: Dataset
    name: str  # of the model in force
    model: NeighbourRegression | Steps
    positions: Ints  # the slider's values of k, or of depth
    frame: int
    score: Callable[[], Scores]
    node: int = 0

    @cached_property
    def scores(self) -> Scores:
        """Worked out on first use, which for a sibling comes after the picture on screen."""
        return self.score()

    @property
    def slider(self) -> str:
        return "depth" if self.name == "tree" else "k"


def categories(data: Dataset) -> list[str]:
    return [feature.name for feature in data.features if feature.values is not None]


def compute(settings: Settings, data: Dataset) -> Result:
    data.pinned(settings.point)
    name: str = settings.model
    if name == "auto":
        name = "tree" if categories(data) or settings.alpha else "mean" if settings.weights == "uniform" else "weighted"
    if name == "tree":
        return _tree(settings, data)
    if found := categories(data):
        cause = f"{found[0]} is a category, and model={name} needs numbers: there is no distance between its values."
        raise Refusal(f"{cause} model=tree can use it.", "model")
    return _neighbours(settings, data, name)


def _neighbours(settings: Settings, data: Dataset, name: str) -> Result:
    rules = replace(settings.knn_rules(), weights="uniform")
    if name == "weighted":
        rules = replace(rules, weights="gaussian" if settings.weights == "gaussian" else "inverse")

    def fitted(rows: Rows) -> NeighbourRegression:
        return NeighbourRegression(rows.x, rows.y, rules, "line" if name == "local" else "level")

    model, fold_of = fitted(data.train), deal(data, settings.folds, settings.seed)
    affordable = np.inf if name == "mean" else MOST_ROWS_ALL_WEIGHED
    ks, frame, fold_ks = offered_ks(settings.k, len(data.train), fold_of, affordable)
    score = partial(
        _scores, data, partial(model.predict, ks=ks), fold_of, lambda rows: partial(fitted(rows).predict, ks=fold_ks)
    )
    return Result(settings, data, name, model, ks, frame, lambda: replace(score(), simplest_last=True))


def _tree(settings: Settings, data: Dataset) -> Result:
    fold_of = deal(data, settings.folds, settings.seed)
    rules = replace(settings.tree_rules(), criterion="variance", rank="gain")
    tree = grow_on(data, data.train, rules)
    model, node = Steps(tree, settings.alpha, len(tree.levels)), node_at(tree, data, settings.node or "")
    score = partial(
        _scores, data, model.predict, fold_of, lambda rows: replace(model, tree=grow_on(data, rows, rules)).predict
    )
    depths = np.arange(model.depths)
    return Result(settings, data, "tree", model, depths, min(settings.depth, model.depths - 1), score, node)


def _scores(data: Dataset, predict: Predict, fold_of: Ints | None, refit: Callable[[Rows], Predict]) -> Scores:
    dust = (1e-6 * data.train.y.std()) ** 2

    def squares(predict: Predict, rows: Rows) -> Floats:
        parts = (rows[start : start + ROWS_AT_ONCE] for start in range(0, len(rows), ROWS_AT_ONCE))
        total = np.asarray(sum(np.square(predict(part.x) - part.y).sum(axis=1) for part in parts))
        return np.where(total > dust * len(rows), total, 0.0)  # what rounding leaves of an exact fit is zero

    train, validation = data.train, data.validation
    folds = cross_validate(train, fold_of, lambda fit, test: squares(refit(fit), test))
    wrong = squares(predict, train), squares(predict, validation)
    return Scores(len(train), len(validation), *wrong, folds, simplest_last=False, squared=True)


def idle(result: Result) -> set[str]:
    if result.name == "tree":
        return own_names(KnnSettings)
    # Under `auto`, `weights` chooses the model, so it keeps its control.
    ignores_weights = result.name != "weighted" and result.settings.model != "auto"
    return {"node", *own_names(PruneSettings), *(("weights", "bandwidth") if ignores_weights else ())}


def report(result: Result) -> Report:
    model, scores = result.model, result.scores
    leaves = {"leaves": model.leaves} if isinstance(model, Steps) else {}
    curve = scores.curve(**{result.slider: result.positions}, **leaves)
    numbers: Report = {
        "settings": {"model": result.name},
        "curve": curve,
        "best": None if scores.best is None else {result.slider: result.positions[scores.best]},
        "fit": curve[result.frame],
    }
    if scores.folds:
        each = zip(scores.folds.sizes, scores.fold_errors, strict=True)
        numbers["folds"] = [{"rows": rows, "rmse": errors} for rows, errors in each]
    if isinstance(model, Steps):
        return numbers | {"nodes": report_nodes(model.tree, result.data, model.asks_from <= result.frame)}
    numbers["settings"] |= {"k": result.positions[result.frame], "weights": model.knn.rules.weights}
    return numbers


def answer(result: Result, queries: Floats) -> list[Report]:
    model = result.model
    if isinstance(model, Steps):
        return report_walks(model.tree, result.data, model.asks_from <= result.frame, queries)
    return [{"prediction": value} for value in model.predict(queries, result.positions[[result.frame]])[0]]
