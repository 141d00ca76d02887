"""Three classes: least squares takes their numbers for amounts, so renumbering them changes its answer."""

from dataclasses import dataclass, replace
from itertools import permutations
from typing import Self

import numpy as np

from boundary_lab.datasets.dataset import Dataset, Rows
from boundary_lab.ml import linear
from boundary_lab.ml.arrays import Floats, Ints
from boundary_lab.picture.dials import REGIONS, Slider, at, one_each, while_on
from boundary_lab.picture.layers import Boxes, Labels, Layer, Marks, Raster
from boundary_lab.picture.page import Axis, Card, Layout, Picture, Plot, Scrub
from boundary_lab.picture.text import Pick, Text, class_name, equals, html, inside, percent
from boundary_lab.plots.plane import Plane
from boundary_lab.view import Report
from boundary_lab.views.linear import draw
from boundary_lab.views.linear.model import Problem, joined

SLIDER = "numbering"
CELLS, NAME_CELLS = 400, 24
ORDERS = np.array(list(permutations(range(3))))  # the first three classes, in the order of their numbers


@dataclass(frozen=True)
class Numbering:
    problem: Problem
    data: Dataset  # with three classes or more
    numbers: Ints  # (frames, classes)
    lines: Floats
    wrong: Ints

    @classmethod
    def of(cls, problem: Problem) -> Self:
        data = problem.data
        while data.n_classes < 3:
            data = _with_a_copied_class(data)
        numbers = np.tile(np.arange(1, data.n_classes + 1), (len(ORDERS), 1))
        numbers[:, :3] = np.argsort(ORDERS, axis=1) + 1
        x, y = data.train.x, data.train.y
        lines = np.array([linear.least_squares(x, each[y], intercept=True) for each in numbers])
        return cls(problem, data, numbers, lines, (_predict(lines, numbers, x) != y).sum(axis=1))

    @property
    def frame(self) -> int:
        return self.problem.settings.numbering - 1

    def report(self) -> Report:
        rows = len(self.data.train)
        curve = [
            {"numbers": self.data.by_class(numbers), "w": line[:2], "b": line[2], "train_wrong": n, "loss": n / rows}
            for numbers, line, n in zip(self.numbers, self.lines, self.wrong, strict=True)
        ]
        return {"added_rows": rows - len(self.problem.data.train), "least_squares": curve[self.frame], "curve": curve}

    def answer(self, queries: Floats) -> list[Report]:
        line, classes = self.lines[self.frame], _predict(self.lines, self.numbers, queries)[self.frame]
        scores = queries @ line[:2] + line[2]
        return [{"prediction": self.data.classes[c], "score": score} for c, score in zip(classes, scores, strict=True)]

    def draw(self) -> Picture:
        data, frames = self.data, range(1, len(ORDERS) + 1)
        plane = draw.plane_for(data, origin=False)
        named = [class_name(c, data.shown_classes) for c in range(3)]
        said = 'With {} as 1, {} as 2 and {} as 3, least squares gets <b class="train">{} of training points</b> wrong.'
        errors = [percent(n / len(data.train)) for n in self.wrong.tolist()]
        sentence = Pick(SLIDER, [html(said, *(named[c] for c in o), e) for o, e in zip(ORDERS, errors, strict=True)])
        notes = draw.notes(self.problem, plane, angles=False)
        if data is not self.problem.data:
            notes.append("The data has fewer than three classes, so a shifted copy of its last class is added.")
        if data.n_classes > 3:
            notes.append("The other classes keep their numbers, from 4 up.")
        texts = [f"numbering {n} of {len(ORDERS)}" for n in frames]
        return Picture(
            sentence=sentence,
            layout=Layout(["plane curve", "plane fit"], "1fr 1fr", "1fr auto"),
            blocks=[self._plane(plane, sentence), self._bars(errors), Card("fit", self._formula())],
            sliders=[Slider(SLIDER, texts, self.frame, {"numbering": list(map(str, frames))})],
            toggles=[REGIONS, *plane.toggles],
            actions=draw.lesson_buttons(self.problem),
            legend=plane.legend(),
            conventions="This fit always has an intercept, and no sign is taken.",
            notes=notes,
        )

    def _plane(self, plane: Plane, sentence: Text) -> Plot:
        data = self.data
        spots, shape = plane.grid_rows(CELLS)
        regions = _predict(self.lines, self.numbers, spots).reshape(-1, *shape)
        drawn = data.train[plane.train_drawn], data.validation[plane.validation_drawn]
        layers = [
            Raster(regions, SLIDER, fill=0.2, during=[while_on(REGIONS)]),
            *plane.points(),
            *plane.mistakes(SLIDER, *(_predict(self.lines, self.numbers, rows.x) != rows.y for rows in drawn)),
            self._region_names(plane),
        ]
        return plane.plot(layers, ["The plane, coloured by the predicted class. ", sentence])

    def _region_names(self, plane: Plane) -> Labels:
        """The number that the fit rounds to in each region, written where the points leave most room."""
        spots, _ = plane.grid_rows(NAME_CELLS)
        points = self.data.train.x[plane.train_drawn]
        u, v = plane.seen_x.share(spots[:, 0]), plane.seen_y.share(spots[:, 1])
        away = np.hypot(u[:, None] - plane.seen_x.share(points[:, 0]), v[:, None] - plane.seen_y.share(points[:, 1]))
        room = np.minimum.reduce([away.min(axis=1), u, 1 - u, v, 1 - v])
        apart = np.hypot(u[:, None] - u, v[:, None] - v)
        frames, places, texts = [], [], []
        for frame, predicted in enumerate(_predict(self.lines, self.numbers, spots)):
            for c in np.unique(predicted).tolist():
                own = predicted == c
                to_others = apart[~own].min(axis=0, initial=1)[own]
                frames.append(frame)
                places.append(spots[own][np.argmax(np.minimum(room[own], to_others))])
                texts.append(f"rounds to {self.numbers[frame, c]}")
        x, y = np.array(places).T
        return Labels(x, y, texts, bold=True, size=15, during=[at(SLIDER, np.array(frames)), while_on(REGIONS)])

    def _bars(self, errors: list[str]) -> Plot:
        """A row for each numbering: its three markers in order, and a bar of its error."""
        each, row = [one_each(SLIDER, len(ORDERS))], -np.arange(len(ORDERS), dtype=float)
        start = 0.36
        end = start + 0.48 * self.wrong / max(int(self.wrong.max()), 1)
        x, y = np.tile(0.04 + 0.11 * np.arange(3), len(ORDERS)), np.repeat(row, 3)
        layers: list[Layer] = [
            Boxes(0.004, 0.996, row - 0.42, row + 0.42, color="accent", width=2.5, fill=0.06, radius=6, during=each),
            Marks(x, y, color=ORDERS.ravel(), shape=ORDERS.ravel(), size=7),
            Labels(x, y, list("123") * len(ORDERS), align="left", dx=11, size=15, avoid=False, halo=False),
            Boxes(start, end + 0.004, row - 0.22, row + 0.22, color="train", fill=0.75, width=0),
            Labels(end, row, errors, align="left", dx=9, bold=True, size=15, avoid=False, halo=False),
        ]
        names = [", ".join(self.data.shown_classes[c] for c in order) for order in ORDERS]
        return Plot(
            area="curve",
            title="Training error under each numbering of the same points",
            x=Axis(0, 1, kind="hidden"),
            y=Axis(row[-1] - 0.5, 0.5, kind="hidden"),
            layers=layers,
            description=["Training error under each numbering. Now: ", Pick(SLIDER, errors)],
            numbers={"numbered 1, 2, 3": names, "training error": errors},
            caption="Numbers put classes in an order that they need not have. k-NN and trees only count classes.",
            scrub=Scrub(SLIDER, np.full(len(row), 0.5), row),
        )

    def _formula(self) -> Text:
        fit = "The fit is y ≈ wᵀx + b, with <b>w {}</b> and <b>b {}</b>. It predicts the nearest number's class."
        fits = [html(fit, draw.vector(line[:2]), equals(line[2])) for line in self.lines.tolist()]
        return inside("p", inside("span", Pick(SLIDER, fits)), css="readout")


def _predict(lines: Floats, numbers: Ints, x: Floats) -> Ints:
    """(frames, rows)"""
    return np.array([linear.nearest_number(line, x, each) for line, each in zip(lines, numbers, strict=True)], np.uint8)


def _with_a_copied_class(data: Dataset) -> Dataset:
    """The last class again, as far beyond itself as it is from the first: three classes in a row."""
    train = data.train
    first, last = (train[train.y == c] for c in (train.y.min(), train.y.max()))
    shift = last.x.mean(axis=0) - first.x.mean(axis=0)
    if not shift.any():
        shift = np.array([data.features[0].high - data.features[0].low, 0])
    copy = Rows(last.x + shift, np.full(len(last), data.n_classes), last.ids)
    features = [
        replace(feature, low=feature.low + min(step, 0), high=feature.high + max(step, 0))
        for feature, step in zip(data.features, shift.tolist(), strict=True)
    ]
    name = "added class"
    while name in data.classes:
        name += "′"
    classes, shown = [*data.classes, name], [*data.shown_classes, name]
    return replace(data, features=features, classes=classes, shown_classes=shown, train=joined(train, copy))
