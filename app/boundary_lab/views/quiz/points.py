"""A few points on whole coordinates, few enough to work through by hand."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import RandomState

from boundary_lab.datasets.dataset import Dataset, Rows
from boundary_lab.datasets.packing import pack
from boundary_lab.datasets.saving import table_as_json
from boundary_lab.datasets.selection import select
from boundary_lab.datasets.source import Source
from boundary_lab.datasets.table import Column, Table
from boundary_lab.ml.arrays import Floats, Ints
from boundary_lab.picture.layers import Layer, Marks
from boundary_lab.picture.page import Axis
from boundary_lab.picture.text import class_name, figure
from boundary_lab.plots.plane import key
from boundary_lab.settings.shared import Settings
from boundary_lab.views.quiz.figure import Figure

FEATURES = ["x1", "x2"]
WIDTH, HEIGHT = 12, 10
MARK_SIZE = 8.0


def scatter(random: RandomState, count: int) -> Floats:
    """Different spots, none on the plane's edge."""
    cells = random.permutation((WIDTH - 1) * (HEIGHT - 1))[:count]
    return np.asarray(np.column_stack(np.divmod(cells, HEIGHT - 1)) + 1, float)


def two_sides(random: RandomState, x: Floats, flips: float) -> Ints:
    """Classes on either side of a line through the middle, with a share of them flipped."""
    side = (x - [WIDTH / 2, HEIGHT / 2]) @ (random.randint(1, 4, 2) * random.choice([-1, 1], 2)) > 0
    return np.asarray(side ^ (random.random_sample(len(x)) < flips), int)


def spot_text(spot: Floats) -> str:
    return f"({', '.join(map(figure, spot))})"


@dataclass(frozen=True)
class Points:
    x: Floats
    y: Ints
    classes: Sequence[str] = ("A", "B")
    validation: float = 0.0
    corner: tuple[int, int] = (0, 0)  # the plane's lower left

    @cached_property
    def data(self) -> Dataset:
        """Chosen and held out as a link's table is, so that the link shows the very same rows."""
        columns = [*map(Column, FEATURES, self.x.T), Column.of_text("class", (self.classes[c] for c in self.y))]
        settings = Settings(features=FEATURES, validation=self.validation)
        return select(Source(Table("Quiz question", columns), classes=self.classes), settings, [], measure=False)

    def link(self, view: str, **settings: object) -> Mapping[str, object]:
        table = pack(table_as_json(self.data.source.table))
        return {"view": view, **settings, "features": FEATURES, "validation": self.validation, "table": table}

    def named(self, number: int) -> str:
        return class_name(number, [name.replace("-", "−") for name in self.classes])

    def plane(self, *, under: Sequence[Layer] = (), over: Sequence[Layer] = (), facts: Sequence[str] = ()) -> Figure:
        train, validation = self.data.train, self.data.validation
        marks = [
            Marks(rows.x[:, 0], rows.x[:, 1], MARK_SIZE, rows.y, hollow=rows is validation, width=2, color=rows.y)
            for rows in (train, validation)
        ]
        listed = [
            f"{role} of class {name}: {', '.join(map(spot_text, rows.x[rows.y == number]))}."
            for role, rows in (("Training points", train), ("Validation points", validation))
            for number, name in enumerate(self.classes)
            if number in rows.y
        ]
        legend = [
            [self.named(c) for c in range(len(self.classes))],
            key("hollow", "validation") if len(validation) else "",
        ]
        return Figure(*self.axes, [*under, *marks, *over], [*listed, *facts], legend)

    @property
    def axes(self) -> tuple[Axis, Axis]:
        x, y = (
            Axis(low - 0.5, low + size + 0.5, name, ticks={at: figure(at) for at in range(low, low + size + 1)})
            for name, low, size in zip(FEATURES, self.corner, (WIDTH, HEIGHT), strict=True)
        )
        return x, y


def rings(rows: Rows) -> Marks:
    return Marks(rows.x[:, 0], rows.x[:, 1], MARK_SIZE + 6, hollow=True, width=2, color="wrong")
