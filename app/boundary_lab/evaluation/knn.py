"""k-NN on a Dataset, for every k that the slider offers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from boundary_lab.datasets.dataset import Dataset, Rows
from boundary_lab.errors import out_of_range
from boundary_lab.evaluation.scores import Scores, best_on_fresh_rows, cross_validate, deal
from boundary_lab.ml.arrays import Bools, Ints
from boundary_lab.ml.fast.knn import Knn
from boundary_lab.settings.shared import KnnSettings

K_CAP = 101
USUAL_K = 5
LARGEST_FOLD_K, LARGEST_WEIGHTED_K = 1_000, 20_000


@dataclass(frozen=True)
class KnnFit:
    data: Dataset
    settings: KnnSettings
    model: Knn
    ks: Ints
    frame: int  # the position of the k that is set
    train_predicted: Ints  # (ks, rows)
    validation_predicted: Ints
    tied: Ints  # for each k, the predictions that a tie settled
    scores: Scores

    @property
    def k(self) -> int:
        return int(self.ks[self.frame])

    @cached_property
    def fresh_error(self) -> float | None:
        return best_on_fresh_rows(
            self.data, self.settings.seed, self.scores, lambda x, best: self.model.predict(x, self.ks[[best]])[0]
        )


def chosen_k(k: int | None, rows: int) -> int:
    if k is not None and k > rows:
        raise out_of_range("k", k, f"from 1 to {rows}, the number of training rows")
    return k or min(USUAL_K, rows)


def offered_ks(k: int | None, rows: int, fold_of: Ints | None, affordable: float) -> tuple[Ints, int, Ints]:
    """Odd k up to the cap, the k that is set, and the largest there can be if that is `affordable`.

    Also the position of the k that is set, and those of the ks that every fold can serve.
    """
    most = rows if fold_of is None else rows - int(np.bincount(fold_of).max())
    chosen = chosen_k(k or min(USUAL_K, most), rows)
    # In a fold, the last k is nearly but not quite every row, which needs every pair put in order.
    last = most if most <= (affordable if fold_of is None else LARGEST_FOLD_K) else K_CAP
    ks = np.unique([*range(1, min(K_CAP, last) + 1, 2), chosen, last])
    return ks, int(np.searchsorted(ks, chosen)), ks[ks <= most]


def fit_knn(data: Dataset, settings: KnnSettings, folds: int = 0) -> KnnFit:
    train, validation = data.train, data.validation
    fold_of = deal(data, folds, settings.seed)
    # With weights, even k = n needs every pair measured.
    affordable = np.inf if settings.weights == "uniform" else LARGEST_WEIGHTED_K
    ks, frame, fold_ks = offered_ks(settings.k, len(train), fold_of, affordable)

    def fitted(rows: Rows) -> Knn:
        return Knn(rows.x, rows.y, data.n_classes, settings.knn_rules())

    model = fitted(train)
    predicted, tied = model.predict(np.vstack([train.x, validation.x]), ks)
    own, other = predicted[:, : len(train)], predicted[:, len(train) :]
    crossed = cross_validate(train, fold_of, lambda fit, test: _wrong(fitted(fit), test, fold_ks).sum(axis=1))
    wrong = [
        np.count_nonzero(guess != rows.y.astype(np.uint8), axis=1)
        for guess, rows in ((own, train), (other, validation))
    ]
    scores = Scores(len(train), len(validation), wrong[0], wrong[1], crossed, simplest_last=True)
    return KnnFit(data, settings, model, ks, frame, own, other, tied.sum(axis=1), scores)


def _wrong(model: Knn, rows: Rows, ks: Ints) -> Bools:
    return np.asarray(model.predict(rows.x, ks)[0] != rows.y)
