"""The dimensions view's settings, and the rows that it measures."""

from dataclasses import dataclass
from typing import Annotated, Literal, Self

import numpy as np
from param import Field

from boundary_lab.datasets.dataset import Dataset, Rows
from boundary_lab.errors import Unfit
from boundary_lab.evaluation.scores import fresh_rows
from boundary_lab.ml.arrays import Floats, random_stream
from boundary_lab.ml.curse import with_noise
from boundary_lab.ml.distance import Metric
from boundary_lab.settings.scopes import ONE_VIEW
from boundary_lab.settings.shared import DistanceSettings, PointSettings, TreeSettings

MOST_D = 1_000
MOST_TRAIN, MOST_TESTS = 1_000, 600


class Settings(DistanceSettings, TreeSettings, PointSettings):
    d: Annotated[int | None, ONE_VIEW] = Field(
        default=None, bounds=(1, MOST_D), label="Exact d", doc="The number of dimensions. Default: 10."
    )
    effect: Annotated[Literal["distances", "cube", "noise", "sheet"], ONE_VIEW] = Field(
        default="distances", label="", doc="Which effect of many dimensions to show."
    )
    r: Annotated[float, ONE_VIEW] = Field(
        default=0.01, bounds=(1e-6, 1), label="Share r", doc="The share of the data that the small cube holds."
    )


@dataclass(frozen=True)
class Sample:
    """Training and test rows, few enough to measure in a thousand dimensions."""

    train: Rows
    test: Rows
    metric: Metric
    seed: int
    tests_are: str
    notes: list[str]

    @classmethod
    def of(cls, data: Dataset, settings: Settings) -> Self:
        train, seed, notes = data.train, settings.seed, []
        fresh = fresh_rows(data, seed, MOST_TESTS)
        test = fresh or data.validation
        if not len(test):
            if len(train) < 2:
                raise Unfit(f"{data.source.table.name} has one usable row, and a distance needs two.", "knn")
            validation = random_stream(seed, "stand-in tests").permutation(len(train)) % 3 == 0
            train, test = train[~validation], train[validation]
            notes.append("No rows are held out, so a third of the training rows serve as test points.")
        if len(train) > MOST_TRAIN:
            notes.append(f"This view uses {MOST_TRAIN:,} of the {len(train):,} training rows, drawn at random.")
            train = train[np.sort(random_stream(seed, "thinned").permutation(len(train))[:MOST_TRAIN])]
        # Shuffled, so that the first few test rows are a fair sample too.
        test = test[random_stream(seed, "test order").permutation(len(test))[:MOST_TESTS]]
        metric = Metric.fit(train.x, "euclidean", settings.scale)
        return cls(train, test, metric, seed, "fresh" if fresh else "held-out", notes)

    @property
    def real(self) -> int:
        """How many features the data has of its own."""
        return int(self.train.x.shape[1])

    def scaled(self, x: Floats) -> Floats:
        """Centred too, which changes no distance and keeps the digits of timestamps."""
        return np.asarray((x - self.train.x.mean(axis=0)) / self.metric.spread * self.metric.varies)

    def widened(self, x: Floats, d: int, purpose: str) -> Floats:
        return with_noise(self.scaled(x), self.scaled(self.train.x), d, self.seed, purpose)
