"""Holding rows out, and choosing a setting by its mistakes on them. Rows come in canonical order."""

import numpy as np

from boundary_lab.ml.arrays import Array, Bools, Floats, Ints, canonical_order, random_stream
from boundary_lab.ml.cancellation import checked, checkpoint


def hold_out(x: Floats, y: Ints, share: float, seed: int) -> Bools:
    """Each class gives up its share, rounded half up, and keeps at least one row."""
    validation = np.zeros(len(y), bool)
    for members in _shuffled_classes(x, y, seed, "hold out"):
        validation[members[: min(int(len(members) * share + 0.5 + 1e-9), len(members) - 1)]] = True
    return validation


def deal_folds(x: Floats, y: Ints, folds: int, seed: int) -> Ints:
    """Each row's fold. Rows are dealt like cards, one class after another, so the folds match in mix."""
    fold = np.empty(len(y), np.intp)
    fold[np.concatenate(_shuffled_classes(x, y, seed, "folds"))] = np.arange(len(y)) % folds
    return fold


def fewest_mistakes(mistakes: Array, *, simplest_last: bool) -> int:
    """The position of the best setting. On a tie the simpler model wins."""
    best = np.flatnonzero(mistakes == mistakes.min())
    return int(best[-1] if simplest_last else best[0])


def confusion(truth: Ints, predicted: Ints, n_classes: int) -> Ints:
    """Counts as (frames, true class, predicted class), from predictions as (frames, rows)."""
    cells = [np.bincount(truth * n_classes + frame, minlength=n_classes**2) for frame in checked(predicted)]
    return np.array(cells).reshape(-1, n_classes, n_classes)


def _shuffled_classes(x: Floats, y: Ints, seed: int, purpose: str) -> list[Ints]:
    shuffled = _whichever_feature_is_first(x, y)[random_stream(seed, purpose).permutation(len(y))]
    by_class = shuffled[np.argsort(y[shuffled], kind="stable")]
    return np.split(by_class, np.flatnonzero(np.diff(y[by_class])) + 1)


def _whichever_feature_is_first(x: Floats, y: Ints) -> Ints:
    """An order of the rows that stays the same when the axes are swapped, renamed or put in other units."""
    if not x.size:
        return np.arange(len(y))

    def fingerprint(column: Floats) -> tuple[bytes, bytes]:
        checkpoint()
        return y[np.lexsort((y, column))].astype(np.int32).tobytes(), np.sort(column).astype(">f8").tobytes()

    return canonical_order(np.column_stack(sorted(x.T, key=fingerprint)), y)
