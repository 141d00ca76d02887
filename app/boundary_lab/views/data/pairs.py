"""Which pairs of numeric columns separate the classes best."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from boundary_lab.datasets.dataset import Dataset
from boundary_lab.ml.arrays import Floats, Ints, canonical_order
from boundary_lab.ml.fast.knn import Knn, KnnRules
from boundary_lab.ml.fast.splits import TreeRules, number_candidates
from boundary_lab.ml.fast.voting import vote

NEIGHBOURS = 5
MOST_ROWS, MOST_COLUMNS, MOST_PAIRS = 400, 8, 5


@dataclass(frozen=True)
class Pair:
    names: tuple[str, str]
    x: Floats
    y: Ints
    accuracy: float


def best_pairs(data: Dataset) -> list[Pair]:
    """Scored on a sample of the rows. In a wide table, only the columns with the best single cuts pair up."""
    labels = data.label.codes(data.classes)
    columns = {
        column.name: column.numbers
        for column in data.source.table.columns
        if column.numbers is not None and column is not data.label and not column.is_row_id
    }

    def sample(*names: str) -> tuple[Floats, Ints]:
        x = np.column_stack([columns[name] for name in names])
        usable = ~np.isnan(x).any(axis=1) & (labels >= 0)
        x, y = x[usable], labels[usable]
        rows = canonical_order(x, y)[:: -(-len(y) // MOST_ROWS) or 1]
        return x[rows], y[rows]

    def best_gain(name: str) -> float:
        x, y = sample(name)
        return float(number_candidates(x[:, 0], y, data.n_classes, TreeRules()).gain.max(initial=0)) if len(y) else 0.0

    promising = set(sorted(columns, key=best_gain, reverse=True)[:MOST_COLUMNS])
    samples = ((names, *sample(*names)) for names in combinations([name for name in columns if name in promising], 2))
    pairs = [Pair(names, x, y, _accuracy(x, y, data.n_classes)) for names, x, y in samples if len(y) > NEIGHBOURS]
    return sorted(pairs, key=lambda pair: -pair.accuracy)[:MOST_PAIRS]


def _accuracy(x: Floats, y: Ints, n_classes: int) -> float:
    """Each row is predicted by its nearest other rows."""
    model = Knn(x, y, n_classes, KnnRules(scale="standard"))
    found = model.nearest(model.x, NEIGHBOURS + 1).index
    others = np.take_along_axis(found, np.argsort(found == np.arange(len(y)), axis=0, kind="stable"), axis=0)
    return float(
        (vote(model.y[others], None, np.array([NEIGHBOURS]), n_classes, "nearest").winner[0] == model.y).mean()
    )
