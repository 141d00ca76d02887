"""What the prune view computes and reports."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal

import numpy as np
from param import Field

from boundary_lab.datasets.dataset import Dataset, Rows
from boundary_lab.errors import out_of_range
from boundary_lab.evaluation.nodes import node_at, paths_of, report_nodes, report_walks
from boundary_lab.evaluation.scores import Folds, Scores, best_on_fresh_rows, cross_validate, deal
from boundary_lab.evaluation.tree import TreeFit, fit_tree, grow_on
from boundary_lab.ml.arrays import Bools, Floats, Ints
from boundary_lab.ml.pruning import (
    Path,
    Trials,
    collapse_alphas,
    cost_complexity_path,
    critical_alphas,
    reduced_error_path,
    survives,
)
from boundary_lab.settings.scopes import ONE_VIEW, PLACE_IN_ONE_VIEW
from boundary_lab.settings.shared import FoldSettings, NodeSettings, PointSettings, PruneSettings
from boundary_lab.view import Report


class Settings(PruneSettings, FoldSettings, PointSettings, NodeSettings):
    method: Annotated[Literal["cost-complexity", "reduced-error"], ONE_VIEW] = Field(
        default="cost-complexity",
        label="",
        doc="Prune by a price `alpha` on each leaf, or node by node on the validation rows.",
    )
    pruning_step: Annotated[int, PLACE_IN_ONE_VIEW] = Field(
        default=0, bounds=(0, None), label="", doc="How many nodes reduced-error pruning has tried."
    )


@dataclass(frozen=True)
class Result:
    settings: Settings
    by_depth: TreeFit  # the same tree cut off at each depth, to compare with
    path: Path
    steps: Floats | Trials  # each position's α, or the trials between the positions
    position: int
    folds: Folds | None
    node: int

    @property
    def data(self) -> Dataset:
        return self.by_depth.data

    @property
    def asks(self) -> Bools:
        return self.path.asks(self.position)

    @cached_property
    def scores(self) -> Scores:
        train, validation = map(self.path.total, (self.path.tree.training_mistakes, self.by_depth.validation_mistakes))
        return Scores(
            len(self.data.train), len(self.data.validation), train, validation, self.folds, simplest_last=True
        )

    @cached_property
    def leaves(self) -> Ints:
        return self.path.total(np.ones(len(self.path.tree), int))

    @cached_property
    def impurity(self) -> Floats:
        """Of the leaves, each weighted by its share of the rows."""
        tree = self.path.tree
        return np.asarray(self.path.total(tree.impurity * tree.rows / tree.rows[0]).round(14).clip(min=0))

    @cached_property
    def fresh_error(self) -> float | None:
        """The best tree's error on rows that had no say in choosing it."""
        return best_on_fresh_rows(
            self.data, self.settings.seed, self.scores, lambda x, best: self.path.tree.predict(x, self.path.asks(best))
        )


def compute(settings: Settings, data: Dataset) -> Result:
    data.pinned(settings.point)
    return (_by_alpha if settings.method == "cost-complexity" else _by_trials)(settings, data)


def _by_alpha(settings: Settings, data: Dataset) -> Result:
    fit = fit_tree(data, settings, settings.folds)
    tree = fit.tree
    collapse = collapse_alphas(tree, tree.to_depth(settings.depth))
    alphas = critical_alphas(collapse)
    path = cost_complexity_path(tree, collapse, alphas)
    position = int(path.falls_at[~survives(collapse, settings.alpha)].max())

    def mistakes(train: Rows, test: Rows) -> Ints:
        other = grow_on(data, train, tree.rules)
        its_path = cost_complexity_path(other, collapse_alphas(other, other.to_depth(settings.depth)), alphas)
        return its_path.total(other.mistakes(test.x, test.y))

    folds = cross_validate(data.train, deal(data, settings.folds, settings.seed), mistakes)
    return Result(settings, fit, path, alphas, position, folds, node_at(tree, data, settings.node or ""))


def _by_trials(settings: Settings, data: Dataset) -> Result:
    fit = fit_tree(data, settings)
    tree, asks = fit.tree, fit.tree.to_depth(settings.depth)
    if len(data.validation):
        path, trials = reduced_error_path(tree, asks, fit.validation_mistakes)
    else:  # every trial would be a tie at no mistakes, and the whole tree would go
        path, trials = Path(tree, asks.astype(int), 1), Trials(*np.zeros((3, 0), int))
    if settings.pruning_step >= path.length:
        raise out_of_range("pruning_step", settings.pruning_step, f"from 0 to {path.length - 1}")
    return Result(settings, fit, path, trials, settings.pruning_step, None, node_at(tree, data, settings.node or ""))


def report(result: Result) -> Report:
    tree, data, scores, steps = result.path.tree, result.data, result.scores, result.steps
    if isinstance(steps, Trials):
        curve = scores.curve(step=range(result.path.length), leaves=result.leaves, tried=_report_trials(result, steps))
    else:
        curve = scores.curve(alpha=steps, leaves=result.leaves, impurity=result.impurity)
    chosen = "step" if isinstance(steps, Trials) else "alpha"
    fit, now = result.by_depth, curve[result.position]
    depths = fit.scores.curve(depth=range(fit.deepest + 1), leaves=fit.leaves)
    numbers: Report = {
        "curve": curve,
        "best": None if scores.best is None else {chosen: curve[scores.best][chosen]},
        "best_depth": None if fit.scores.best is None else depths[fit.scores.best],
        "tree": {"depth": tree.depth[tree.present(result.asks)].max()}
        | {name: now[name] for name in ("leaves", "train_wrong", "validation_wrong")},
        "nodes": report_nodes(tree, data, result.asks),
    }
    if scores.folds:
        numbers["folds"] = scores.folds.report()
    if data.truth:
        numbers |= {
            "bayes_error": data.truth.bayes_error,
            "best_on_fresh_rows": result.fresh_error,
            "best_depth_on_fresh_rows": fit.fresh_error,
        }
    return numbers


def _report_trials(result: Result, trials: Trials) -> list[Report | None]:
    paths = paths_of(result.path.tree, result.data, result.path.asks(0))
    rows = zip(trials.node.tolist(), trials.before, trials.as_leaf, trials.pruned, strict=True)
    return [
        None,
        *(
            {"path": paths[node], "before": before, "as_leaf": after, "pruned": pruned}
            for node, before, after, pruned in rows
        ),
    ]


def answer(result: Result, queries: Floats) -> list[Report]:
    return report_walks(result.path.tree, result.data, result.asks, queries)
