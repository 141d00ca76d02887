"""The plane: two features as axes, the rows as points, and what is known to be true."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from boundary_lab.datasets.dataset import Dataset, Feature, Rows
from boundary_lab.evaluation.scores import Folds
from boundary_lab.ml.arrays import Array, Bools, Floats, Ints, random_stream
from boundary_lab.ml.distance import Metric
from boundary_lab.picture.dials import REGIONS, VALIDATION, Follows, Slider, Span, Toggle, at, runs, while_on
from boundary_lab.picture.layers import Layer, Marks, Paths
from boundary_lab.picture.page import Axis, Handles, Numbers, Plot
from boundary_lab.picture.text import Text, button, class_name, equals, exact, figure, html, if_on, inside
from boundary_lab.plots.contour import true_boundary
from boundary_lab.settings.zoom import WHOLE, Window

MOST_TRAIN_DRAWN, MOST_VALIDATION_DRAWN, MOST_LISTED = 1_000, 300, 100
CROWD = 60
MOST_STRETCH = 4.0  # to keep circles round, an axis grows at most this much beyond its rows

TRUTH = Toggle("truth", "True boundary")
VALIDATION_POINTS = Toggle("held", "Validation points")
MISTAKES = Toggle("mistakes", "Rings on mistakes")


@dataclass(frozen=True)
class Plane:
    data: Dataset
    across: int  # a feature's number
    up: int | None  # none when there is only one feature
    x: Axis
    y: Axis
    aspect: float | None = None

    @classmethod
    def of(cls, data: Dataset, across: int = 0) -> Self:
        up = None if len(data.features) == 1 else int(across == 0)
        y = Axis(0, 1, "", "hidden") if up is None else feature_axis(data.features[up])
        return cls(data, across, up, feature_axis(data.features[across]), y)

    def to_scale(self, metric: Metric, widest: float = 1.25) -> Self:
        """Widen one axis until equal distances look equal, unless that would flatten the points."""
        varies = metric.varies[:2].all()
        if self.up is None or not (varies or self.data.source.limits):
            return self
        across, up = metric.spread[:2] if varies else (1, 1)  # a drawing holds still from its first point on
        shape = float((self.x.high - self.x.low) / across / ((self.y.high - self.y.low) / up))
        aspect = min(max(shape, 1.0), widest)
        if max(shape / aspect, aspect / shape) > MOST_STRETCH:
            return self
        return replace(self, x=_widened(self.x, aspect / shape), y=_widened(self.y, shape / aspect), aspect=aspect)

    @property
    def zooms(self) -> Literal["", "x", "xy"]:
        return "" if "named" in (self.x.kind, self.y.kind) else "x" if self.up is None else "xy"

    @property
    def window(self) -> Window:
        """What is in sight. All that lies on a grid is computed for this part alone."""
        return {"": WHOLE, "x": (*self.data.window[:2], *WHOLE[2:]), "xy": self.data.window}[self.zooms]

    @property
    def seen_x(self) -> Axis:
        return self.x.part(*self.window[:2])

    @property
    def seen_y(self) -> Axis:
        return self.y.part(*self.window[2:])

    def in_sight(self, rows: Rows) -> Bools:
        (x, y), across, up = self.positions(rows), self.seen_x, self.seen_y
        return np.asarray((across.low <= x) & (x <= across.high) & (self.up is None or (up.low <= y) & (y <= up.high)))

    def sample(self, rows: Rows, most: int) -> Ints:
        """Positions of the rows to draw, those in sight first. It goes by ids, so an edit changes no other."""
        if len(rows) <= most:
            return np.arange(len(rows))
        luck = random_stream(0, "drawn").random_sample(rows.ids.max() + 1)[rows.ids]
        turn = luck - (rows.ids >= self.data.first_drawn_id) + 2 * ~self.in_sight(rows)
        return np.sort(np.argsort(turn, kind="stable")[:most])  # copies of a row share its id, and so tie

    @cached_property
    def train_drawn(self) -> Ints:
        return self.sample(self.data.train, MOST_TRAIN_DRAWN)

    @cached_property
    def validation_drawn(self) -> Ints:
        return self.sample(self.data.validation, MOST_VALIDATION_DRAWN)

    @property
    def mark_size(self) -> float:
        return float(np.interp(len(self.train_drawn), [30, 100, 300, 1000], [6.5, 5.2, 4.0, 2.7]))

    @property
    def hollow_size(self) -> float:
        return min(self.mark_size * 0.8, 3.8)

    def positions(self, rows: Rows) -> tuple[Floats, Floats]:
        """Where rows are drawn. They are spread out within a category's band, or along a missing axis."""
        spread = [(rows.ids * step) % 1 - 0.5 for step in (0.7548776662, 0.5698402910)]
        placed = []
        for side, f in enumerate((self.across, self.up)):
            if f is None:
                x = np.concatenate([self.data.train.x[:, 0], self.data.validation.x[:, 0]])
                in_a_row = len(x) <= 30 and len(np.unique(x)) == len(x)
                placed.append(0.5 + spread[side] * (0 if in_a_row else 0.8))
            else:
                placed.append(rows.x[:, f] + (0 if self.data.features[f].values is None else 0.7 * spread[side]))
        return placed[0], placed[1]

    def marks(self, rows: Rows, **style: Any) -> Marks:
        by_class: dict[str, Any] = {"color": rows.y, "shape": rows.y, "size": self.mark_size}
        return Marks(*self.positions(rows), **(by_class | style))

    def test_point_at(self, row: Floats | None) -> list[Layer]:
        """The mark for a test point, given as one whole row, if there is one."""
        if row is None:
            return []
        return test_point(row[:, self.across], np.array([0.5]) if self.up is None else row[:, self.up])

    def points(self, scale: float = 1.0) -> list[Layer]:
        """Validation points hollow, and training points solid on top."""
        validation = self.data.validation[self.validation_drawn]
        during = [while_on(VALIDATION_POINTS)]
        hollow = self.marks(validation, hollow=True, size=scale * self.hollow_size, width=1.2, during=during)
        return [hollow, self.marks(self.data.train[self.train_drawn], size=scale * self.mark_size)]

    def mistakes(self, follows: Follows, train_wrong: Bools, validation_wrong: Bools) -> list[Layer]:
        """Rings, from (frames, rows) masks over the rows in `train_drawn` and `validation_drawn`."""
        layers: list[Layer] = []
        also = [while_on(VALIDATION), while_on(VALIDATION_POINTS)]
        for rows, wrong, size, width, spans in (
            (self.data.validation[self.validation_drawn], validation_wrong, self.hollow_size + 3.6, 1.0, also),
            (self.data.train[self.train_drawn], train_wrong, self.mark_size + 3.8, 1.5, []),
        ):
            which, span = runs(follows, wrong)
            alpha = 0.5 if np.median(wrong.sum(axis=1)) > CROWD else 1.0  # or the rings bury the points
            during = [span, while_on(MISTAKES), while_on(REGIONS), *spans]
            layers.append(
                self.marks(
                    rows[which], color="wrong", shape=0, hollow=True, size=size, width=width, alpha=alpha, during=during
                )
            )
        return layers

    def grid(self, cells: int) -> list[Floats]:
        """One array a feature, which broadcast to (height, width). Features not shown sit at their typical value."""
        columns = [np.full((1, 1), value) for value in self.data.typical]
        columns[self.across] = self._centres(self.seen_x, self.across, cells)[None, :]
        if self.up is not None:
            columns[self.up] = self._centres(self.seen_y, self.up, cells)[:, None]
        return columns

    def grid_rows(self, cells: int) -> tuple[Floats, tuple[int, ...]]:
        """The same grid as (cells, features), and its (height, width)."""
        columns = np.broadcast_arrays(*self.grid(cells))
        return np.stack(columns).reshape(len(columns), -1).T, columns[0].shape

    def _centres(self, axis: Axis, feature: int, cells: int) -> Floats:
        return axis.centres(cells) if self.data.features[feature].values is None else np.rint(axis.centres(cells))

    @cached_property
    def truth(self) -> list[Layer]:
        """The true boundary, dashed, where the generator's rule is known."""
        truth = self.data.truth
        if truth is None or not truth.is_known or self.up is None or not self.data.classes:
            return []
        grid = self.grid(90 if truth.generator.noise_is == "scatter" else 300)
        lines = true_boundary(truth, tuple(tuple(column.ravel().tolist()) for column in grid), self.across, self.up)
        during = [while_on(TRUTH), while_on(REGIONS)]
        return [Paths.of(lines, dash=(7, 5), width=1.6, color="muted", during=during)] if lines else []

    def fold_marks(self, folds: Folds | None) -> tuple[list[Slider], list[Layer]]:
        """A slider that boxes the points which one fold holds out."""
        if folds is None:
            return [], []
        texts = ["no fold shown", *(f"fold {i} holds out {size}" for i, size in enumerate(folds.sizes.tolist(), 1))]
        rows, span = self.data.train[self.train_drawn], at("fold", folds.fold_of[self.train_drawn] + 1)
        boxes = self.marks(rows, color="valid", shape=2, hollow=True, size=self.mark_size + 6, width=2.2, during=[span])
        return [Slider("fold", texts, 0, {})], [boxes]

    @property
    def toggles(self) -> list[Toggle]:
        return [*([TRUTH] if self.truth else []), *([VALIDATION_POINTS] if len(self.data.validation) else []), MISTAKES]

    def legend(self, *, validation: bool = True, mistakes: bool = True, truth: bool = True) -> Text:
        entries: list[Text] = [class_name(c, self.data.shown_classes) for c in range(self.data.n_classes)]
        if self.data.label.name != "label":
            entries.insert(0, inside("b", f"{self.data.label.name}:", css="class-name"))
        if validation and len(self.data.validation):
            entries.append(if_on(VALIDATION_POINTS, key("hollow", "validation")))
        if mistakes:
            entries.append(if_on(REGIONS, if_on(MISTAKES, key("ring", "mistake"))))
        if truth and self.truth:
            entries.append(if_on(REGIONS, if_on(TRUTH, key("dashed", "true boundary"))))
        return entries

    @property
    def notes(self) -> list[str]:
        data, notes = self.data, []
        others = [f for f in range(len(data.features)) if f not in (self.across, self.up)]
        if others:
            where = ", ".join(_at_value(data.features[f], data.typical[f]) for f in others[:3])
            notes.append(f"The plane is a slice at the other features' medians ({where}{', …' * (len(others) > 3)}).")
        return notes + self.sampling_notes

    @property
    def sampling_notes(self) -> list[str]:
        parts = (
            (self.train_drawn, self.data.train, "training"),
            (self.validation_drawn, self.data.validation, "validation"),
        )
        thinned = [f"{len(drawn):,} of {len(rows):,} {role}" for drawn, rows, role in parts if len(drawn) < len(rows)]
        return [f"The plane draws {' and '.join(thinned)} points. The numbers use them all."] if thinned else []

    def plot(self, layers: Sequence[Layer], description: Text, *, editable: bool = False, **more: Any) -> Plot:
        """`editable` offers the drawing tools, where the axes are numbers and the label has classes."""
        options: dict[str, Any] = {
            "area": "plane",
            "aspect": self.aspect,
            "stacked_height": 340 if self.up is not None else 170,
            "handles": self.handles() if editable else None,
            "zooms": self.zooms,
            "covered": self.window,
        } | more
        return Plot(x=self.x, y=self.y, layers=layers, description=description, numbers=self._numbers(), **options)

    def handles(self, keeps: Mapping[str, str] | None = None, *, validation: bool = True) -> Handles | None:
        data = self.data
        if not data.classes or data.has_categories:
            return None
        rows = [data.train[self.train_drawn], data.validation[self.validation_drawn[: None if validation else 0]]]
        x, y = np.hstack([self.positions(part) for part in rows])
        names = [data.names[f] for f in (self.across, self.up) if f is not None]
        elsewhere = {name: value for name, value in zip(data.names, data.typical, strict=True) if name not in names}
        showing = Span(VALIDATION_POINTS.name, np.repeat([0, 1], [len(part) for part in rows]), 1)
        return Handles(x, y, np.concatenate([part.ids for part in rows]), names, elsewhere, keeps or {}, [showing])

    def _numbers(self) -> Numbers:
        data = self.data
        rows = data.train[self.sample(data.train, MOST_LISTED)]
        shown = [(data.features[f], rows.x[:, f]) for f in (self.across, self.up) if f is not None]
        columns = {feature.shown: [value_text(feature, value, 5) for value in x.tolist()] for feature, x in shown}
        label = f"{data.label.name} ({len(rows):,} of {len(data.train):,} training rows)"
        return columns | {label: [data.shown_classes[y] if data.classes else figure(y, 5) for y in rows.y.tolist()]}


def feature_axis(feature: Feature) -> Axis:
    if feature.values is None:
        return Axis(feature.low, feature.high, feature.shown)
    return Axis(feature.low, feature.high, feature.shown, "named", dict(enumerate(feature.values)))


def value_text(feature: Feature, value: float, digits: int = 3) -> str:
    return figure(value, digits) if feature.values is None else feature.values[int(value)]


def _at_value(feature: Feature, value: float) -> str:
    return f"{feature.shown} {equals(value) if feature.values is None else '= ' + value_text(feature, value)}"


def point_text(row: Floats) -> str:
    """The very coordinates that were used, on the plane's features."""
    return f"({', '.join(map(exact, row[:2].tolist()))})"


def pin_hint(row: Floats, *, pinned: bool) -> Text:
    """For a test point that only Python can move."""
    move = button("Unpin", "link", point="") if pinned else html("<span data-needs-python>Click to move it.</span>")
    return inside("span", f"Test point {point_text(row)}. ", move)


def key(kind: str, meaning: str) -> Text:
    """A legend entry. `kind` is hollow, ring, dashed, line or hatched."""
    return inside("span", html('<i class="key {}"></i>', kind), meaning, css="class-name")


def test_point(x: Array, y: Array, during: Sequence[Span] = ()) -> list[Layer]:
    """The same mark for a test point in every view."""
    return [
        Marks(x, y, size=7, color="paper", during=during),
        Marks(x, y, size=7, hollow=True, width=2.2, during=during),
        Marks(x, y, size=2.4, during=during),
    ]


def _widened(axis: Axis, factor: float) -> Axis:
    extra = (axis.high - axis.low) * max(factor - 1, 0) / 2
    return replace(axis, low=axis.low - extra, high=axis.high + extra)
