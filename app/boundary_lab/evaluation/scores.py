"""Mistakes at each position of a slider, and which position is best."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from boundary_lab.datasets.dataset import Dataset, Rows
from boundary_lab.errors import out_of_range
from boundary_lab.ml.arrays import Array, Floats, Ints, random_stream
from boundary_lab.ml.validation import deal_folds, fewest_mistakes

FRESH_ROWS = 2_000


@dataclass(frozen=True)
class Folds:
    fold_of: Ints  # for each training row
    wrong: Ints  # (folds, positions). Positions that some fold cannot serve are cut off the end

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.fold_of)

    def report(self) -> list[dict[str, Any]]:
        return [{"rows": rows, "wrong": wrong} for rows, wrong in zip(self.sizes, self.wrong, strict=True)]


@dataclass(frozen=True)
class Scores:
    n_train: int
    n_validation: int
    train_wrong: Ints
    validation_wrong: Ints
    folds: Folds | None
    simplest_last: bool

    @property
    def train_error(self) -> Floats:
        return self.train_wrong / self.n_train

    @property
    def validation_error(self) -> Floats | None:
        return self.validation_wrong / self.n_validation if self.n_validation else None

    @property
    def cv_error(self) -> Floats | None:
        return None if self.folds is None else np.asarray(self.folds.wrong.sum(axis=0) / self.n_train)

    @property
    def deciding_error(self) -> Floats | None:
        """What a setting is chosen by."""
        return self.validation_error if self.folds is None else self.cv_error

    @property
    def method(self) -> str:
        return "validation" if self.folds is None else "cross-validation"

    @property
    def best(self) -> int | None:
        error = self.deciding_error
        return None if error is None else fewest_mistakes(error, simplest_last=self.simplest_last)

    def curve(self, **columns: Sequence[Any] | Array) -> list[dict[str, Any]]:
        """The `curve` of a report: the given columns, then the mistakes."""
        cv = [] if self.folds is None else self.folds.wrong.sum(axis=0).tolist()
        return [
            {name: values[i] for name, values in columns.items()}
            | {
                "train_wrong": self.train_wrong[i],
                "validation_wrong": self.validation_wrong[i] if self.n_validation else None,
                "cv_wrong": cv[i] if i < len(cv) else None,
            }
            for i in range(len(self.train_wrong))
        ]


def deal(data: Dataset, folds: int, seed: int) -> Ints | None:
    """Each training row's fold, or nothing when `folds` is 0."""
    if not folds:
        return None
    if not 2 <= folds <= len(data.train):
        raise out_of_range("folds", folds, f"0, or from 2 to the {len(data.train)} training rows")
    return deal_folds(data.train.x, data.train.y, folds, seed)


def cross_validate(train: Rows, fold_of: Ints | None, mistakes: Callable[[Rows, Rows], Ints]) -> Folds | None:
    """`mistakes` fits on its first rows, and counts at each position the mistakes on its second."""
    if fold_of is None:
        return None
    held_out = (fold_of == fold for fold in range(fold_of.max() + 1))
    return Folds(fold_of, np.array([mistakes(train[~validation], train[validation]) for validation in held_out]))


def fresh_rows(data: Dataset, seed: int, rows: int = FRESH_ROWS, purpose: str = "test") -> Rows | None:
    """Rows that had no part in training or choosing. Only generated data has more to give."""
    if data.truth is None:
        return None
    return Rows(*data.truth.sample(rows, seed, purpose), np.arange(rows))


def best_on_fresh_rows(
    data: Dataset, seed: int, scores: Scores, predict: Callable[[Floats, int], Array]
) -> float | None:
    """The best position's error on rows that had no say in choosing it. `predict` takes rows and a position."""
    if scores.best is None or (fresh := fresh_rows(data, seed)) is None:
        return None
    return float((predict(fresh.x, scores.best) != fresh.y).mean())


def resamples(data: Dataset, count: int, seed: int) -> list[Rows]:
    """Other training sets that might have been: fresh ones if the data is generated, else bootstraps."""
    size = len(data.train)
    return [
        fresh_rows(data, seed, size, f"resample {i}")
        or data.train[random_stream(seed, f"bootstrap {i}").randint(size, size=size)]
        for i in range(count)
    ]
