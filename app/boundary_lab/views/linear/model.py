"""What the three lessons share: the settings, the data on two features, and labels of +1 and −1."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Literal, Self

import numpy as np
from param import Field

from boundary_lab.datasets.dataset import Dataset, Feature, Rows
from boundary_lab.datasets.selection import select
from boundary_lab.errors import listed, out_of_range
from boundary_lab.evaluation.points import shortened
from boundary_lab.ml import linear
from boundary_lab.ml.arrays import Bools, Floats, Ints
from boundary_lab.ml.linear import SignZero
from boundary_lab.settings import shared
from boundary_lab.settings.scopes import ONE_VIEW, PLACE_IN_ONE_VIEW
from boundary_lab.settings.text import parameters, written
from boundary_lab.view import Report

Lesson = Literal["turn", "far", "numbering"]

DEGREES = np.arange(361.0)
NEAREST, FARTHEST = 1, 9


class Settings(shared.Settings):
    lesson: Annotated[Lesson, ONE_VIEW] = Field(
        default="turn", label="", doc="Turn w, slide five `far` points outward, or change the classes' `numbering`."
    )
    angle: Annotated[float, ONE_VIEW] = Field(
        default=100.0,
        bounds=(0, 360),
        label="",
        doc="The direction of w, in degrees anticlockwise from the first axis.",
    )
    w: Annotated[list[float] | None, PLACE_IN_ONE_VIEW] = Field(
        default=None, label="Exact w", doc="Two weights, as `2,-1`. They override `angle`."
    )
    intercept: Annotated[bool, ONE_VIEW] = Field(
        default=False, label="Intercept", doc="Let the line leave the origin: sign(wᵀx + b)."
    )
    sign_zero: Annotated[SignZero, ONE_VIEW] = Field(
        default="negative", label="sign(0)", doc="The side that a point on the line is given."
    )
    positive: Annotated[str | None, PLACE_IN_ONE_VIEW] = Field(
        default=None, label="Class of +1", doc="The class labelled +1. All others are −1. Default: the last."
    )
    far: Annotated[float, ONE_VIEW] = Field(
        default=8.0,
        bounds=(NEAREST, FARTHEST),
        label="",
        doc="How far out the five points are, in standard deviations.",
    )
    numbering: Annotated[int, ONE_VIEW] = Field(
        default=2, bounds=(1, 6), label="", doc="Which of the six ways to number three classes."
    )


@dataclass(frozen=True)
class Problem:
    settings: Settings
    data: Dataset  # on exactly two features
    features_given: int
    positive: int  # the class that is +1
    borrowed: str  # a note, if a column that passed for a row ID became the second feature

    @classmethod
    def of(cls, settings: Settings, data: Dataset) -> Self:
        if settings.w and (len(settings.w) != 2 or not any(settings.w)):
            raise out_of_range("w", written(settings.w), "two numbers that are not both 0")
        if settings.positive and settings.positive not in data.classes:
            raise out_of_range("positive", settings.positive, f"one of {listed(list(data.classes))}")
        given, data = data, _with_a_column_for_each_weight(settings, data)
        borrowed = f"w has two weights, so the features are {' and '.join(data.names)}." * (data is not given)
        only = data.features[0]
        reach = (only.high - only.low) / 2
        features = [*data.features, Feature("", "no second feature", None, -reach, reach)][:2]
        train, validation = (replace(rows, x=on_two_features(rows.x)) for rows in (data.train, data.validation))
        flat = replace(data, features=features, train=train, validation=validation, truth=None)
        positive = data.classes.index(settings.positive or data.classes[-1])
        return cls(settings, flat, len(given.features), positive, borrowed)

    @property
    def negative(self) -> int | None:
        """The class that is −1, if there is just one."""
        return 1 - self.positive if self.data.n_classes == 2 else None

    def signs(self, rows: Rows) -> Ints:
        return np.where(rows.y == self.positive, 1, -1)

    def lines_at(self, w: Floats) -> Floats:
        """A line for each w: through the origin, or with the intercept that makes the fewest mistakes."""
        train = self.data.train
        b = linear.best_intercepts(w, train.x, self.signs(train)) if self.settings.intercept else np.zeros(len(w))
        return np.column_stack([w, b])

    def mistakes(self, lines: Floats, rows: Rows) -> Ints:
        return linear.mistakes(lines, rows.x, self.signs(rows), self.settings.sign_zero)

    def is_wrong(self, lines: Floats, rows: Rows) -> Bools:
        return np.asarray(linear.says_positive(lines, rows.x, self.settings.sign_zero) != (rows.y == self.positive))

    def least_squares(self, rows: Rows) -> Floats:
        return linear.least_squares(rows.x, self.signs(rows), intercept=self.settings.intercept)

    @property
    def angle(self) -> float:
        return float(linear.angle_of(np.array(self.settings.w))) if self.settings.w else self.settings.angle

    @cached_property
    def angles(self) -> Floats:
        """Whole degrees, the angle of least squares, and the one that is set."""
        return np.unique([*DEGREES, linear.angle_of(self.least_squares(self.data.train)), self.angle])

    @cached_property
    def best_angle(self) -> float:
        """Where the 0-1 loss is lowest. Through the origin that is exact. With an intercept, angles are tried.

        Those of the slider are among them, so that it can never find a lower step.
        """
        train = self.data.train
        if self.settings.intercept:
            # Even steps on standardised features, since in raw units one feature may drown the other.
            spread = np.where(np.ptp(train.x, axis=0) > 0, train.x.std(axis=0), 1)
            tried = linear.angle_of(linear.direction(DEGREES[:-1]) / spread)
            angles = np.array(list(map(shortened, tried, np.abs(np.gradient(tried)) / 4)))
        else:
            start, end = linear.lowest_step(train.x, self.signs(train))
            # With points exactly on the line, sign(0) can make the edge of a step lower than any step.
            angles = np.array([shortened((start + end) / 2, (end - start) / 4), start, end]) % 360
        wrong = self.mistakes(self.lines_at(linear.direction(np.append(angles, self.angles))), train)
        searched, offered = np.split(wrong, [len(angles)])
        lowest = (
            angles[searched == wrong.min()] if searched.min() == wrong.min() else self.angles[offered == wrong.min()]
        )
        return float(lowest[len(lowest) // 2 if self.settings.intercept else 0])

    def describe(self, line: Floats, train: Rows) -> Report:
        """A line's part of a report."""
        validation, wrong = self.data.validation, self.mistakes(line[None], train)[0]
        return {
            "angle": linear.angle_of(line),
            "w": line[:2],
            "b": line[2],
            "train_wrong": wrong,
            "loss": wrong / len(train),
            "validation_wrong": self.mistakes(line[None], validation)[0] if len(validation) else None,
        }

    def answers(self, line: Floats, queries: Floats) -> list[Report]:
        plus = self.data.classes[self.positive]
        minus = f"not {plus}" if self.negative is None else self.data.classes[self.negative]
        sides = linear.says_positive(line[None], queries, self.settings.sign_zero)[0]
        return [
            {"prediction": plus if side else minus, "sign": 1 if side else -1, "score": score}
            for side, score in zip(sides, queries @ line[:2] + line[2], strict=True)
        ]


def _with_a_column_for_each_weight(settings: Settings, data: Dataset) -> Dataset:
    """In a worked example of a few rows, a feature of 1, 2, 3 passes for a row ID. Two weights say that it is not."""
    columns = data.source.table.columns
    names = [column.name for column in columns if column.numbers is not None and column is not data.label]
    if not settings.w or settings.features or settings.edits or len(data.features) > 1 or len(names) != 2:
        return data
    values = {name: getattr(settings, name) for name in parameters(Settings)}
    values["features"] = names
    both = select(data.source, Settings(**values), [], measure=False)
    return both if len(both.train) else data


def on_two_features(x: Floats) -> Floats:
    """The first two features. A missing second one is 0."""
    return np.column_stack([x[:, :2], np.zeros(len(x))])[:, :2]


def joined(rows: Rows, added: Rows) -> Rows:
    ids = rows.ids.max(initial=-1) + 1 + np.arange(len(added))
    return Rows(np.vstack([rows.x, added.x]), np.append(rows.y, added.y), np.append(rows.ids, ids))
