"""The rows that a view works on: chosen columns, split into training and validation, in canonical order."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from boundary_lab.datasets.source import Source, Truth
from boundary_lab.datasets.table import Column, find_name
from boundary_lab.datasets.texts import paced
from boundary_lab.errors import Refusal, out_of_range, quoted
from boundary_lab.ml.arrays import Array, Floats, Ints
from boundary_lab.ml.fast.choosing import Examples
from boundary_lab.settings.text import number, written
from boundary_lab.settings.zoom import WHOLE, Window


@dataclass(frozen=True)
class Feature:
    name: str
    shown: str  # the author's name for it
    values: Sequence[str] | None  # a category's values. Rows hold their positions
    low: float  # the range of the rows, for drawing
    high: float

    def read(self, value: object) -> float:
        """A value that a user typed. A category's unknown values all get the next free position."""
        if self.values is not None:
            text = written(value).strip()
            return self.values.index(text) if text in self.values else len(self.values)
        try:
            return number(str(value))
        except ValueError:
            raise Refusal(f"A query's {self.name} must be a number, and {quoted(value)} is not.") from None


@dataclass(frozen=True)
class Rows:
    x: Floats  # (rows, features)
    y: Array  # positions in the list of classes, or measurements
    ids: Ints  # what edits call each row

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, which: Any) -> "Rows":
        return Rows(self.x[which], self.y[which], self.ids[which])


@dataclass(frozen=True)
class Dataset:
    source: Source
    features: Sequence[Feature]
    label: Column
    classes: Sequence[str]  # empty when the label is a measurement
    shown_classes: Sequence[str]  # the author's names for them
    train: Rows
    validation: Rows
    used: int  # of the table's own rows
    roles: Column | None  # the table's column that says which rows are held out
    reading_notes: Sequence[str]  # for the author only: they may name what the picture does not use
    picture_notes: Sequence[str]
    truth: Truth | None  # for generated rows that nobody has edited
    window: Window = WHOLE  # what a plane looks at. It changes no number

    @property
    def notes(self) -> list[str]:
        return [*self.reading_notes, *self.picture_notes]

    @property
    def has_own_validation(self) -> bool:
        """Whether the data says which rows are held out, so that no share of them is."""
        return self.source.validation is not None or self.roles is not None

    @property
    def n_classes(self) -> int:
        return len(self.classes)

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @property
    def has_numbers(self) -> bool:
        return any(feature.values is None for feature in self.features)

    @property
    def has_categories(self) -> bool:
        return any(feature.values is not None for feature in self.features)

    @property
    def first_drawn_id(self) -> int:
        """Rows that the user added have ids from here up."""
        return len(self.source.table) + len(self.source.validation or ())

    @cached_property
    def examples(self) -> Examples:
        n_values = [0 if feature.values is None else len(feature.values) + 1 for feature in self.features]
        return Examples(self.train.x, self.train.y, self.n_classes, n_values)

    @cached_property
    def typical(self) -> Floats:
        """Where the plane slices the features that it does not show: the median, or the commonest value."""
        if not len(self.train):
            return np.zeros(len(self.features))
        pairs = zip(self.features, self.train.x.T, strict=True)
        return np.array(
            [np.median(x) if f.values is None else np.bincount(x.astype(int)).argmax() for f, x in pairs], float
        )

    def feature_number(self, name: str, setting: str) -> int:
        return find_name(name, self.names, setting, "the model has no feature")

    def on_plane(self, spots: Floats) -> Floats:
        """Whole rows for spots on the plane, given as (spots, 2)."""
        rows = np.tile(self.typical, (len(spots), 1))
        rows[:, :2] = spots[:, : len(self.features)]
        return rows

    def pinned(self, point: Sequence[float] | None) -> Floats | None:
        """The `point` setting as one whole row."""
        if not point:
            return None
        if len(point) not in (2, min(len(self.features), 2)):
            raise out_of_range("point", written(point), "two numbers, x,y")
        row = self.on_plane(np.array([point]))
        for f, feature in enumerate(self.features[:2]):
            if feature.values is not None:
                row[0, f] = np.clip(np.rint(row[0, f]), 0, len(feature.values) - 1)
        return row

    def read_queries(self, queries: Sequence[Sequence[object]]) -> Floats:
        for query in queries:
            if len(query) != len(self.features):
                wanted = f"one value for each feature ({', '.join(self.names)})"
                raise Refusal(f"The query {quoted(written(query))} needs {wanted}.")
        rows = [[feature.read(value) for feature, value in zip(self.features, query, strict=True)] for query in queries]
        return np.array(rows, float).reshape(len(rows), len(self.features))

    def by_class(self, amounts: Array) -> dict[str, Any]:
        return dict(zip(self.classes, amounts.tolist(), strict=True))

    def summary(self) -> dict[str, Any]:
        """The `data` part of every report."""
        table, label = self.source.table, self.label
        classes = None
        if self.classes:
            codes = label.codes(self.classes)
            classes = self.by_class(np.bincount(codes[codes >= 0], minlength=self.n_classes))
        return {
            "rows": len(table),
            "used": self.used,
            "train": len(self.train),
            "validation": len(self.validation),
            "label": label.name,
            "features": self.names,
            "classes": classes,
            "columns": [_describe(column) for column in paced(table.columns, 1)],
        }


def _describe(column: Column) -> dict[str, Any]:
    if column.numbers is None:
        return {"name": column.name, "kind": "category", "distinct": column.n_values, "missing": column.n_missing}
    present = column.numbers[~np.isnan(column.numbers)]
    low, high = (float(present.min()), float(present.max())) if len(present) else (None, None)
    return {"name": column.name, "kind": "number", "min": low, "max": high, "missing": column.n_missing}
