"""Where rows come from: a table, perhaps validation rows of its own, and perhaps the rule behind them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from boundary_lab.datasets.generators import Generator
from boundary_lab.datasets.table import Column, Table
from boundary_lab.datasets.texts import Texts
from boundary_lab.ml.arrays import Array, Floats, random_stream

BAYES_SAMPLE = 20_000


@dataclass(frozen=True)
class Truth:
    """A generator at a level of noise, seen through the features that are in use."""

    generator: Generator
    noise: float
    features: tuple[str, ...]

    def sample(self, rows: int, seed: int, purpose: str) -> tuple[Floats, Array]:
        """Fresh rows. Each purpose gets its own."""
        x, y = self.generator.draw(random_stream(seed, purpose), rows, self.noise)
        return x[:, [self.generator.columns.index(name) for name in self.features]], y

    @property
    def is_known(self) -> bool:
        """Whether the rule can be told from these features."""
        telling = self.generator.columns[: self.generator.telling]
        return self.generator.chance is not None and set(telling) <= set(self.features)

    def chance(self, x: Floats) -> Floats:
        """P(second class) at each row. Needs `is_known`."""
        assert self.generator.chance
        telling = [self.features.index(name) for name in self.generator.columns[: self.generator.telling]]
        return self.generator.chance(x[:, telling], self.noise)

    @property
    def bayes_error(self) -> float | None:
        """The least error that any model can have on new rows."""
        if not self.is_known:
            return None
        return self.noise if self.generator.noise_is == "flips" else _bayes_error(self.generator, self.noise)


@lru_cache(maxsize=64)
def _bayes_error(generator: Generator, noise: float) -> float:
    """The mean chance of the less likely class, over a large sample."""
    assert generator.chance
    x, _ = generator.draw(random_stream(0, "bayes"), BAYES_SAMPLE, noise)
    chance = generator.chance(x, noise)
    return float(np.minimum(chance, 1 - chance).mean())


@dataclass(frozen=True)
class Source:
    table: Table
    validation: Table | None = None
    generator: Generator | None = None
    noise: float = 0.0
    credit: str = ""
    classes: Sequence[str] = ()  # on offer for drawing, even with no rows
    limits: Sequence[tuple[float, float]] = ()  # of each column, where the rows alone do not say

    @property
    def has_validation_file(self) -> bool:
        """Whether the validation rows are the user's, and not a generator's."""
        return self.validation is not None and self.generator is None


def generated_table(name: str, generator: Generator, x: Floats, y: Array) -> Table:
    columns = [Column(title, values + 0.0) for title, values in zip(generator.columns, x.T, strict=True)]
    if not generator.classes:
        return Table(name, [*columns, Column(generator.label, y)])
    numbers = y.astype(float) if generator.classes[0].isdigit() else None
    return Table(
        name, [*columns, Column(generator.label, numbers, Texts(np.array(generator.classes, object)[y].tolist()))]
    )
