"""What the regression view computes and reports. Errors are root mean squares, in the label's own units."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from param import Field

from boundary_lab.datasets.dataset import Dataset, Rows
from boundary_lab.errors import Refusal
from boundary_lab.evaluation.knn import K_CAP, chosen_k, offered_ks
from boundary_lab.evaluation.nodes import node_at, report_nodes, report_walks
from boundary_lab.ml.arrays import Floats, Ints
from boundary_lab.ml.fast.growing import grow
from boundary_lab.ml.fast.tree import Tree
from boundary_lab.ml.regression import NeighbourRegression, predictions_by_depth
from boundary_lab.ml.validation import fewest_mistakes
from boundary_lab.settings.shared import KnnSettings, NodeSettings, PointSettings, TreeSettings
from boundary_lab.view import Report

MOST_ROWS_ALL_WEIGHED = 1_000  # weighing every row for every row is quadratic
ROWS_AT_ONCE = 20_000


class Settings(KnnSettings, TreeSettings, PointSettings, NodeSettings):
    model: Literal["auto", "mean", "weighted", "local", "tree"] = Field(
        default="auto",
        label="",
        doc="The neighbours' mean, their weighted mean (1/d unless `weights` is `gaussian`), a locally weighted line, "
        "or a regression tree. `auto` is `tree` with a category, `weighted` if `weights` is set, and else `mean`.",
    )


@dataclass(frozen=True)
class Result:
    settings: Settings
    data: Dataset
    name: str  # of the model in force
    model: NeighbourRegression | Tree
    positions: Ints  # the slider's values of k, or of depth
    frame: int
    train_error: Floats
    validation_error: Floats | None
    node: int = 0

    @property
    def slider(self) -> str:
        return "depth" if self.name == "tree" else "k"

    @property
    def best(self) -> int | None:
        if self.validation_error is None:
            return None
        # Errors that differ by rounding alone are tied.
        error = np.maximum(self.validation_error, self.validation_error.min() * (1 + 1e-12))
        return fewest_mistakes(error, simplest_last=self.slider == "k")


def categories(data: Dataset) -> list[str]:
    return [feature.name for feature in data.features if feature.values is not None]


def compute(settings: Settings, data: Dataset) -> Result:
    data.pinned(settings.point)
    name: str = settings.model
    if name == "auto":
        name = "tree" if categories(data) else "mean" if settings.weights == "uniform" else "weighted"
    if name == "tree":
        return _tree(settings, data)
    if found := categories(data):
        cause = f"{found[0]} is a category, and model={name} needs numbers: there is no distance between its values."
        raise Refusal(f"{cause} model=tree can use it.", "model")
    return _neighbours(settings, data, name)


def _neighbours(settings: Settings, data: Dataset, name: str) -> Result:
    train, rows = data.train, len(data.train)
    rules = replace(settings.knn_rules(), weights="uniform")
    if name == "weighted":
        rules = replace(rules, weights="gaussian" if settings.weights == "gaussian" else "inverse")
    model = NeighbourRegression(train.x, train.y, rules, "line" if name == "local" else "level")
    k = chosen_k(settings.k, rows)
    ks = offered_ks(k, rows if name == "mean" or rows <= MOST_ROWS_ALL_WEIGHED else K_CAP)
    errors = _errors(data, lambda x: model.predict(x, ks))
    return Result(settings, data, name, model, ks, int(np.searchsorted(ks, k)), *errors)


def _tree(settings: Settings, data: Dataset) -> Result:
    tree = grow(data.examples, replace(settings.tree_rules(), criterion="variance", rank="gain"))
    depths, node = np.arange(len(tree.levels)), node_at(tree, data, settings.node or "")
    errors = _errors(data, lambda x: predictions_by_depth(tree, x))
    return Result(settings, data, "tree", tree, depths, min(settings.depth, len(depths) - 1), *errors, node)


def _errors(data: Dataset, predict: Callable[[Floats], Floats]) -> tuple[Floats, Floats | None]:
    """On the training and the validation rows. `predict` answers for every position of the slider."""

    def error(rows: Rows) -> Floats:
        parts = (rows[start : start + ROWS_AT_ONCE] for start in range(0, len(rows), ROWS_AT_ONCE))
        return np.asarray(np.sqrt(sum(np.square(predict(part.x) - part.y).sum(axis=1) for part in parts) / len(rows)))

    return error(data.train), error(data.validation) if len(data.validation) else None


def leaves_by_depth(tree: Tree) -> Ints:
    return tree.along(tree.depth + 1, np.ones(len(tree), int), len(tree.levels))


def report(result: Result) -> Report:
    model, best, validation = result.model, result.best, result.validation_error
    curve = [
        {result.slider: position, "train_rmse": train, "validation_rmse": None if validation is None else validation[i]}
        for i, (position, train) in enumerate(zip(result.positions, result.train_error, strict=True))
    ]
    numbers: Report = {
        "settings": {"model": result.name},
        "curve": curve,
        "best": None if best is None else {result.slider: result.positions[best]},
        "fit": curve[result.frame],
    }
    if isinstance(model, Tree):
        for entry, leaves in zip(curve, leaves_by_depth(model), strict=True):
            entry["leaves"] = leaves
        return numbers | {"nodes": report_nodes(model, result.data, model.to_depth(result.frame))}
    numbers["settings"] |= {"k": result.positions[result.frame], "weights": model.knn.rules.weights}
    return numbers


def answer(result: Result, queries: Floats) -> list[Report]:
    if isinstance(result.model, Tree):
        return report_walks(result.model, result.data, result.model.to_depth(result.frame), queries)
    return [{"prediction": value} for value in result.model.predict(queries, result.positions[[result.frame]])[0]]
