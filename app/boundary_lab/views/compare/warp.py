"""A change to one feature that keeps the order of its values: a stretch, or a logarithm."""

from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from boundary_lab.datasets.dataset import Dataset
from boundary_lab.errors import Refusal
from boundary_lab.ml.arrays import Floats
from boundary_lab.picture.text import figure

Kind = Literal["none", "stretch", "log"]


@dataclass(frozen=True)
class Warp:
    kind: Kind
    feature: int
    name: str
    factor: float
    shift: float  # added before the logarithm, where some values are not positive

    @classmethod
    def of(cls, data: Dataset, kind: Kind, feature: int, factor: float) -> Self:
        about = data.features[feature]
        least = min(rows.x[:, feature].min(initial=np.inf) for rows in (data.train, data.validation))
        if data.source.limits:  # a generated value can fall as near to the limit as it likes
            least = min(least, about.low)
        step = 10.0 ** np.floor(np.log10((about.high - about.low) / 5))
        shift = 0.0 if least > 0 else float(np.ceil(0.5 - least / step) * step)
        return cls(kind, feature, about.shown, factor, shift)

    @property
    def label(self) -> str:
        """The changed feature's name."""
        logarithm = f"log({self.name} + {figure(self.shift, 12)})" if self.shift else f"log {self.name}"
        return {"none": self.name, "stretch": f"{figure(self.factor)} × {self.name}", "log": logarithm}[self.kind]

    def rows(self, x: Floats) -> Floats:
        changed, values = x.copy(), x[:, self.feature]
        if self.kind == "stretch":
            changed[:, self.feature] = values * self.factor
        elif self.kind == "log":
            if (values + self.shift <= 0).any():
                raise Refusal(f"For {self.label}, a query's {self.name} must be above {figure(-self.shift, 12)}.")
            changed[:, self.feature] = np.log(values + self.shift)
        return changed

    def dataset(self, data: Dataset) -> Dataset:
        train, validation = (replace(rows, x=self.rows(rows.x)) for rows in (data.train, data.validation))
        features, about = list(data.features), data.features[self.feature]
        low, high = about.low * self.factor, about.high * self.factor
        if self.kind == "log":
            values = np.concatenate([train.x[:, self.feature], validation.x[:, self.feature]])
            margin = 0.05 * np.ptp(values) or 1.0
            low, high = float(values.min() - margin), float(values.max() + margin)
        features[self.feature] = replace(about, shown=self.label, low=low, high=high)
        return replace(data, features=features, train=train, validation=validation, truth=None)
