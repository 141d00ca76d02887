"""What the knn view computes and reports."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from param import Field

from boundary_lab.datasets.dataset import Dataset
from boundary_lab.errors import Refusal
from boundary_lab.evaluation.knn import K_CAP, KnnFit, fit_knn
from boundary_lab.evaluation.scores import Scores, fresh_rows
from boundary_lab.ml.arrays import Floats, Ints
from boundary_lab.ml.fast.knn import Knn
from boundary_lab.settings.scopes import ONE_VIEW
from boundary_lab.settings.shared import FoldSettings, KnnSettings, PointSettings, ResampleSettings
from boundary_lab.view import Report

SIZES = (10, 20, 50, 100, 200, 500, 1_000, 2_000, 5_000, 10_000)
TEST_ROWS = 4_000  # for each size, shared out among its training samples


class Settings(KnnSettings, FoldSettings, ResampleSettings, PointSettings):
    voronoi: Annotated[bool, ONE_VIEW] = Field(
        default=False, label="Voronoi cells at k = 1", doc="Outline each point's own cell."
    )
    against: Annotated[Literal["k", "rows"], ONE_VIEW] = Field(
        default="k", label="Error against", doc="`rows` plots error against the amount of generated data."
    )


@dataclass(frozen=True)
class Result:
    settings: Settings
    fit: KnnFit
    unweighted: Scores | None  # what equal votes would score, when they are weighted
    by_size: Floats | None  # (sizes, ks): error on fresh rows, NaN where k is too large


def compute(settings: Settings, data: Dataset) -> Result:
    data.pinned(settings.point)
    fit = fit_knn(data, settings, settings.folds)
    unweighted = None
    if settings.weights != "uniform":
        equal_votes = Settings(**{**settings.param.values(), "weights": "uniform"})
        unweighted = fit_knn(data, equal_votes, settings.folds).scores
    return Result(settings, fit, unweighted, _error_by_size(fit) if settings.against == "rows" else None)


def _error_by_size(fit: KnnFit) -> Floats:
    if fit.data.truth is None:
        raise Refusal("against=rows needs generated data, unedited: only that can supply more rows.", "against")
    error = np.full((len(SIZES), len(fit.ks)), np.nan)
    for i, size in enumerate(SIZES):
        ks = fit.ks[fit.ks <= min(size, K_CAP)]
        repeats = int(np.clip(1_000 // size, 1, 16))  # small samples vary most, and cost least
        error[i, : len(ks)] = np.mean(
            [_fresh_error(fit, size, repeat, TEST_ROWS // repeats, ks) for repeat in range(repeats)], axis=0
        )
    return error


def _fresh_error(fit: KnnFit, size: int, repeat: int, tests: int, ks: Ints) -> Floats:
    train = fresh_rows(fit.data, fit.settings.seed, size, f"train {repeat}")
    test = fresh_rows(fit.data, fit.settings.seed, tests, f"test {repeat}")
    assert train and test
    predicted, _ = Knn(train.x, train.y, fit.data.n_classes, fit.model.rules).predict(test.x, ks)
    return np.asarray((predicted != test.y).mean(axis=1))


def report(result: Result) -> Report:
    fit, scores = result.fit, result.fit.scores
    numbers: Report = {
        "settings": {"k": fit.k},
        "curve": scores.curve(k=fit.ks, settled_by_tie=fit.tied),
        "best": None if scores.best is None else {"k": fit.ks[scores.best]},
    }
    if scores.folds:
        numbers["folds"] = scores.folds.report()
    if fit.data.truth:
        numbers |= {"bayes_error": fit.data.truth.bayes_error, "best_on_fresh_rows": fit.fresh_error}
    if result.unweighted:
        numbers["curve_with_equal_votes"] = result.unweighted.curve(k=fit.ks)
    if result.by_size is not None:
        numbers["by_rows"] = [
            {"rows": size, "error_at_1": row[0], "error": row[fit.frame]}
            for size, row in zip(SIZES, result.by_size, strict=True)
        ]
    return numbers


def answer(result: Result, queries: Floats) -> list[Report]:
    fit = result.fit
    vote = fit.model.vote(queries, fit.ks[fit.frame : fit.frame + 1])
    return [
        {"prediction": fit.data.classes[winner], "shares": fit.data.by_class(shares), "settled_by_tie": tied}
        for winner, shares, tied in zip(vote.winner[0], vote.shares()[0].T, vote.tied[0], strict=True)
    ]
