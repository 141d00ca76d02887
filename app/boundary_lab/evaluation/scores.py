"""Mistakes at each position of a slider, and which position is best. For a measurement, squared errors."""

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
    wrong: Array  # (folds, positions). Positions that some fold cannot serve are cut off the end

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.fold_of)

    def report(self) -> list[dict[str, Any]]:
        return [{"rows": rows, "wrong": wrong} for rows, wrong in zip(self.sizes, self.wrong, strict=True)]


@dataclass(frozen=True)
class Scores:
    n_train: int
    n_validation: int
    train_wrong: Array
    validation_wrong: Array
    folds: Folds | None
    simplest_last: bool
    squared: bool = False  # what is wrong is a sum of squares, and so an error is a root mean square

    def _error(self, wrong: Array, rows: int | Ints) -> Floats:
        return np.asarray(np.sqrt(wrong / rows) if self.squared else wrong / rows)

    @property
    def train_error(self) -> Floats:
        return self._error(self.train_wrong, self.n_train)

    @property
    def validation_error(self) -> Floats | None:
        return self._error(self.validation_wrong, self.n_validation) if self.n_validation else None

    @property
    def cv_error(self) -> Floats | None:
        return None if self.folds is None else self._error(self.folds.wrong.sum(axis=0), self.n_train)

    @property
    def fold_errors(self) -> list[Floats]:
        return [] if self.folds is None else list(self._error(self.folds.wrong, self.folds.sizes[:, None]))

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
        if error is None:
            return None
        # Errors that differ by rounding alone are tied.
        return fewest_mistakes(np.maximum(error, error.min() * (1 + 1e-12)), simplest_last=self.simplest_last)

    def curve(self, **columns: Sequence[Any] | Array) -> list[dict[str, Any]]:
        """The `curve` of a report: the given columns, then the mistakes or the root mean squares."""
        scored: dict[str, Array | None]
        if self.squared:
            scored = {
                "train_rmse": self.train_error,
                "validation_rmse": self.validation_error,
                "cv_rmse": self.cv_error,
            }
        else:
            scored = {
                "train_wrong": self.train_wrong,
                "validation_wrong": self.validation_wrong if self.n_validation else None,
                "cv_wrong": None if self.folds is None else self.folds.wrong.sum(axis=0),
            }
        return [
            {name: values[i] for name, values in columns.items()}
            | {name: None if values is None or i >= len(values) else values[i] for name, values in scored.items()}
            for i in range(len(self.train_wrong))
        ]


def deal(data: Dataset, folds: int, seed: int) -> Ints | None:
    """Each training row's fold, or nothing when `folds` is 0."""
    if not folds:
        return None
    if not 2 <= folds <= len(data.train):
        raise out_of_range("folds", folds, f"0, or from 2 to the {len(data.train)} training rows")
    classes = data.train.y if data.classes else np.zeros(len(data.train), int)
    return deal_folds(data.train.x, classes, folds, seed)


def cross_validate(train: Rows, fold_of: Ints | None, mistakes: Callable[[Rows, Rows], Array]) -> Folds | None:
    """`mistakes` fits on its first rows, and counts at each position the mistakes on its second."""
    if fold_of is None:
        return None
    held_out = (fold_of == fold for fold in range(fold_of.max() + 1))
    return Folds(fold_of, np.array([mistakes(train[~held], train[held]) for held in held_out]))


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
