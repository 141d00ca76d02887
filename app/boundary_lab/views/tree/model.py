"""What the tree view computes and reports."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated

import numpy as np
from param import Field

from boundary_lab.datasets.dataset import Dataset
from boundary_lab.errors import out_of_range
from boundary_lab.evaluation.nodes import node_at, report_nodes, report_walks
from boundary_lab.evaluation.scores import Scores
from boundary_lab.evaluation.tree import TreeFit, fit_tree
from boundary_lab.ml.arrays import Bools, Floats, Ints
from boundary_lab.settings.scopes import ONE_VIEW, ROWS, Scope
from boundary_lab.settings.shared import (
    FULL,
    FoldSettings,
    NodeSettings,
    PointSettings,
    PruneSettings,
    ResampleSettings,
)
from boundary_lab.view import Report

MOST_SINGLE_CUTS = 63  # later levels arrive whole


class Settings(PruneSettings, FoldSettings, ResampleSettings, PointSettings, NodeSettings):
    cuts: Annotated[int | None, Scope("view", (*ROWS, "depth"))] = Field(
        default=None,
        bounds=(1, None),
        label="",
        doc="Stop after this many of the last level's cuts, as Next and Back do.",
    )
    play: Annotated[str | None, ONE_VIEW] = Field(
        default=None,
        label="",
        doc="You pick the split: `1` starts, `0:2.5` aims a cut at the first feature, and `done` compares with greedy.",
    )
    picks: Annotated[list[str] | None, Scope("view", ROWS, is_work=True)] = Field(
        default=None,
        label="",
        doc="The cuts made in that exercise, each as path:feature:threshold, such as `yn:0:2.5`.",
    )


@dataclass(frozen=True)
class Steps:
    """The frames of the depth slider: one for each cut at first, and then one for each depth on offer."""

    depth: Ints
    cuts: Ints  # how many of that depth's cuts are made
    of: Ints  # how many it has
    asks_from: Ints  # for each node

    @property
    def stops(self) -> Ints:
        return np.flatnonzero(self.cuts == self.of)

    def stop_at(self, depth: Ints | int) -> Ints:
        """The frame in which a depth is complete."""
        return np.asarray(np.searchsorted(self.depth, depth, side="right") - 1)


@dataclass(frozen=True)
class Result:
    settings: Settings
    fit: TreeFit
    unpruned: TreeFit
    steps: Steps
    frame: int
    scores: Scores  # for each frame
    leaves: Ints
    node: int

    @property
    def asks(self) -> Bools:
        return np.asarray(self.steps.asks_from <= self.frame)


def compute(settings: Settings, data: Dataset) -> Result:
    data.pinned(settings.point)
    unpruned = fit_tree(data, settings, settings.folds)
    fit = fit_tree(data, settings, settings.folds, settings.alpha) if settings.alpha else unpruned
    steps, tree = _steps(fit), fit.tree
    frame = int(steps.stop_at(fit.depth))
    if settings.cuts is not None:
        offered = (steps.depth == fit.depth) & (steps.cuts > 0)
        if settings.cuts not in steps.cuts[offered]:
            choices = ", ".join(map(str, steps.cuts[offered])) or "left out"
            raise out_of_range("cuts", settings.cuts, f"{choices} at depth {fit.depth}")
        frame = int(np.argmax(offered & (steps.cuts == settings.cuts)))
    amounts = tree.training_mistakes, fit.validation_mistakes, np.ones(len(tree), int)
    train, validation, leaves = (tree.along(steps.asks_from, amount, len(steps.depth)) for amount in amounts)
    scores = Scores(len(data.train), len(data.validation), train, validation, None, simplest_last=False)
    return Result(settings, fit, unpruned, steps, frame, scores, leaves, node_at(tree, data, settings.node or ""))


def _steps(fit: TreeFit) -> Steps:
    frames, asks_from = [(0, 0, 0)], np.full(len(fit.tree), FULL)
    made = 0
    for before, depth in pairwise(fit.offered.tolist()):
        nodes = np.flatnonzero((before < fit.asks_from) & (fit.asks_from <= depth))
        made += len(nodes)
        singly = len(nodes) > 0 and made <= MOST_SINGLE_CUTS and depth == before + 1
        asks_from[nodes] = len(frames) + np.arange(len(nodes)) * singly
        frames += [(depth, cuts, len(nodes)) for cuts in (range(1, len(nodes) + 1) if singly else [len(nodes)])]
    depths, cuts, of = np.array(frames).T
    return Steps(depths, cuts, of, asks_from)


def report(result: Result) -> Report:
    fit, frame, data = result.fit, result.frame, result.fit.data
    numbers = _by_depth(result.unpruned) | {
        "tree": {
            "depth": fit.tree.depth[fit.tree.present(result.asks)].max(),
            "leaves": result.leaves[frame],
            "train_wrong": result.scores.train_wrong[frame],
            "validation_wrong": result.scores.validation_wrong[frame] if len(data.validation) else None,
        },
        "nodes": report_nodes(fit.tree, data, result.asks),
    }
    return numbers | ({"pruned": _by_depth(fit)} if result.settings.alpha else {})


def _by_depth(fit: TreeFit) -> Report:
    scores = fit.scores
    numbers: Report = {
        "curve": scores.curve(depth=range(fit.deepest + 1), leaves=fit.leaves),
        "best": None if scores.best is None else {"depth": scores.best},
    }
    if scores.folds:
        numbers["folds"] = scores.folds.report()
    if fit.data.truth:
        numbers |= {"bayes_error": fit.data.truth.bayes_error, "best_on_fresh_rows": fit.fresh_error}
    return numbers


def answer(result: Result, queries: Floats) -> list[Report]:
    return report_walks(result.fit.tree, result.fit.data, result.asks, queries)
