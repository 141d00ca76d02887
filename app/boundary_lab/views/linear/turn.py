"""Turn w: the 0-1 loss is a staircase against the angle, and the squared loss is smooth."""

from dataclasses import dataclass, replace
from typing import Self, cast

import numpy as np

from boundary_lab.evaluation.scores import Scores
from boundary_lab.ml import linear
from boundary_lab.ml.arrays import Floats
from boundary_lab.picture.dials import REGIONS, VALIDATION, Slider, one_each
from boundary_lab.picture.layers import Labels, Layer, Marks, Paths
from boundary_lab.picture.page import Axis, Card, Layout, Picture, Plot, Scrub
from boundary_lab.picture.text import Pick, Text, button, count, equals, figure, html, inside, prints_exactly
from boundary_lab.plots.curves import Curve, curve_plot
from boundary_lab.plots.error_curves import error_sentence
from boundary_lab.plots.plane import Plane, point_text
from boundary_lab.settings.text import written
from boundary_lab.view import Report
from boundary_lab.views.linear import draw
from boundary_lab.views.linear.model import Problem

SLIDER = "angle"
ARROW = 0.27  # as a share of the plane


@dataclass(frozen=True)
class Turn:
    problem: Problem
    angles: Floats
    frame: int
    lines: Floats
    scores: Scores
    squared: Floats
    lengths: Floats  # of w, where the squared loss is least
    fitted: Floats  # the least-squares line

    @classmethod
    def of(cls, problem: Problem) -> Self:
        settings, train, validation = problem.settings, problem.data.train, problem.data.validation
        fitted, angles = problem.least_squares(train), np.unique([*problem.angles, problem.best_angle])
        frame, units = int(np.searchsorted(angles, problem.angle)), linear.direction(angles)
        w = units.copy()
        w[frame] = settings.w or w[frame]
        lines = problem.lines_at(w)
        wrong = [problem.mistakes(lines, rows) for rows in (train, validation)]
        scores = Scores(len(train), len(validation), wrong[0], wrong[1], None, simplest_last=False)
        squared, lengths = linear.squared_loss(units, train.x, problem.signs(train), intercept=settings.intercept)
        return cls(problem, angles, frame, lines, scores, squared, lengths, fitted)

    @property
    def lowest(self) -> int:
        return int(np.searchsorted(self.angles, self.problem.best_angle))

    @property
    def fitted_loss(self) -> float:
        train = self.problem.data.train
        return float(np.mean((train.x @ self.fitted[:2] + self.fitted[2] - self.problem.signs(train)) ** 2))

    def report(self) -> Report:
        problem, train = self.problem, self.problem.data.train

        def line_at(frame: int) -> Report:
            own = {"angle": self.angles[frame], "squared_loss": self.squared[frame], "best_length": self.lengths[frame]}
            return problem.describe(self.lines[frame], train) | own

        losses = {"loss": self.scores.train_error, "squared_loss": self.squared, "best_length": self.lengths}
        return {
            "settings": {"angle": self.angles[self.frame], "positive": problem.data.classes[problem.positive]},
            "line": line_at(self.frame),
            "best": line_at(self.lowest),
            "least_squares": problem.describe(self.fitted, train) | {"squared_loss": self.fitted_loss},
            "curve": self.scores.curve(angle=self.angles, b=self.lines[:, 2], **losses),
        }

    def answer(self, queries: Floats) -> list[Report]:
        return self.problem.answers(self.lines[self.frame], queries)

    def draw(self) -> Picture:
        problem, data = self.problem, self.problem.data
        plane = draw.plane_for(data, origin=not problem.settings.intercept)
        slider = self._slider()
        subjects = [f"w {draw.vector(line[:2])}" for line in self.lines.tolist()]
        if problem.settings.w:
            subjects[self.frame] = f"w = {point_text(self.lines[self.frame])}"
        if problem.settings.intercept:
            subjects = [f"{w}, b {equals(b)}" for w, b in zip(subjects, self.lines[:, 2].tolist(), strict=True)]
        sentence = error_sentence(SLIDER, subjects, self.scores)
        if not len(data.validation):  # losses need no held-out rows, so their absence goes unremarked
            sentence = [cast("list[Text]", sentence)[0], "."]
        lowest = {name: values[self.lowest] for name, values in slider.settings.items()}
        each_b = " Each angle takes the b that suits each loss best." * problem.settings.intercept
        return Picture(
            sentence=sentence,
            layout=Layout(["plane curve", "plane losses"], "1fr 1fr", "1fr auto"),
            blocks=[self._plane(plane, sentence), self._curves(), Card("losses", self._formulas())],
            sliders=[slider],
            toggles=[REGIONS, *([VALIDATION] if len(data.validation) else []), *plane.toggles],
            actions=[button("Lowest step", "primary", **lowest), draw.lesson_buttons(problem)],
            legend=plane.legend(),
            conventions=draw.conventions(problem) + each_b,
            notes=draw.notes(problem, plane),
        )

    def _slider(self) -> Slider:
        angles, exact = [written(angle) for angle in self.angles.tolist()], [""] * len(self.angles)
        if self.problem.settings.w:
            angles[self.frame], exact[self.frame] = "", written(self.problem.settings.w)
        texts = [f"angle {_degrees(angle)}" for angle in self.angles.tolist()]
        return Slider(SLIDER, texts, self.frame, {"angle": angles, "w": exact})

    def _plane(self, plane: Plane, sentence: Text) -> Plot:
        problem, data, each = self.problem, self.problem.data, [one_each(SLIDER, len(self.angles))]
        size = np.array([plane.x.high - plane.x.low, plane.y.high - plane.y.low])
        shape = np.array([plane.aspect or 1, 1])
        foot, _, across = draw.frame_of(plane, self.lines)
        if not problem.settings.intercept:
            foot = np.zeros_like(foot)
        # The arrow stands square to the line as it is drawn, whatever the axes' units.
        heading = across / size / shape
        heading /= np.hypot(*heading.T)[:, None]
        out, aside = (ARROW * step * size / shape for step in (heading, heading[:, ::-1] * [-1, 1]))
        tip, name = foot + out, foot + 1.11 * out
        head = np.stack([tip, tip - 0.14 * out + 0.06 * aside, tip - 0.14 * out - 0.06 * aside], axis=1)
        drawn = data.train[plane.train_drawn], data.validation[plane.validation_drawn]
        layers: list[Layer] = [
            *draw.halves(problem, plane, SLIDER, self.lines),
            draw.strokes(plane, self.fitted[None], color="accent", dash=(7, 5), width=1.8),
            draw.strokes(plane, self.lines, width=2.4, during=each),
            *plane.points(),
            *plane.mistakes(SLIDER, *(problem.is_wrong(self.lines, rows) for rows in drawn)),
            *draw.origin_mark(problem),
            Paths.segments(*foot.T, *(tip - 0.1 * out).T, width=3, during=each),
            Paths(head[..., 0].ravel(), head[..., 1].ravel(), 3 * np.arange(len(head)), fill=1, width=0, during=each),
            Labels(name[:, 0], name[:, 1], ["w"] * len(tip), bold=True, size=18, avoid=False, during=each),
            draw.line_names(plane, self.fitted[None], "least squares", 1, color="accent"),
        ]
        scrub = Scrub(SLIDER, *(foot.mean(axis=0) + out).T)
        described = ["The plane, divided by the line square to w. ", sentence]
        return plane.plot(layers, described, editable=problem.features_given == 2, scrub=scrub)

    def _curves(self) -> Plot:
        angles, loss = self.angles, self.scores.train_error
        # Each position of the slider is a tread, which reaches halfway to the next.
        edges = np.concatenate([[0], np.repeat((angles[1:] + angles[:-1]) / 2, 2), [360]])
        curves = [
            Curve("0-1 loss", np.repeat(loss, 2), "train", now=loss),
            Curve("squared loss", np.interp(edges, angles, self.squared), "accent", now=self.squared),
        ]
        least = float(linear.angle_of(self.fitted))
        rings = [
            Marks(angles[self.lowest], loss[self.lowest], color="train", size=9, hollow=True, width=2),
            Marks(least, self.fitted_loss, color="accent", size=9, hollow=True, width=2),
        ]
        wrong = count(int(self.scores.train_wrong[self.lowest]), "mistake")
        found = " found" * self.problem.settings.intercept
        caption = (
            f"Ringed: the lowest step{found} ({_degrees(angles[self.lowest])}, {wrong}) and least squares "
            f"({figure(round(least, 1) % 360, 4)}°). The staircase has no slope to follow, "
            "and in general finding its lowest step is NP-hard."
        )
        x = Axis(-8, 368, "angle of w", "named", {angle: f"{angle}°" for angle in range(0, 361, 90)})
        y = Axis(-0.05, 1.12, "loss")
        plot = curve_plot(SLIDER, x, y, edges, curves, at_frame=angles, show="{:.3f}".format, behind=rings)
        numbers = {"angle of w": [figure(angle, 5) for angle in angles.tolist()]}
        numbers |= {"0-1 loss": [f"{v:.3f}" for v in loss], "squared loss": [f"{v:.3f}" for v in self.squared]}
        return replace(plot, numbers=numbers, caption=caption)

    def _formulas(self) -> Text:
        score, rows = "wᵀx + b" if self.problem.settings.intercept else "wᵀx", self.scores.n_train
        steps = [f"{n:,}/{rows:,} = {n / rows:.3f}" for n in self.scores.train_wrong.tolist()]
        smooth = [
            html("<b>{}</b> with w scaled to its best length ({})", f"{loss:.3f}", figure(length, 2))
            for loss, length in zip(self.squared.tolist(), self.lengths.tolist(), strict=True)
        ]
        zero_one = html('<b class="train">0-1 loss</b> = share of points with sign({}) ≠ y = ', score)
        squared = html('<b class="accent">Squared loss</b> = mean ({} − y)² = ', score)
        return inside(
            "p",
            inside("span", zero_one, inside("b", Pick(SLIDER, steps))),
            inside("span", squared, Pick(SLIDER, smooth)),
            css="readout",
        )


def _degrees(angle: float) -> str:
    return f"{figure(angle, 7)}°" if prints_exactly(angle, 7) else f"≈ {figure(angle, 4)}°"
