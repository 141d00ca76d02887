"""Far points: five points slide outward on their correct side, and least squares tilts to meet them."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from boundary_lab.datasets.dataset import Rows
from boundary_lab.ml import linear
from boundary_lab.ml.arrays import Floats, Ints
from boundary_lab.ml.cancellation import checkpoint
from boundary_lab.picture.dials import REGIONS, Slider, at, one_each, while_on
from boundary_lab.picture.layers import Labels, Layer, Marks, Paths
from boundary_lab.picture.page import Axis, Card, Layout, Picture, Plot, Scrub
from boundary_lab.picture.text import Pick, Text, count, html, inside, worked
from boundary_lab.plots.curves import Curve, curve_plot
from boundary_lab.plots.plane import MISTAKES, MOST_STRETCH, Plane
from boundary_lab.settings.text import written
from boundary_lab.view import Report
from boundary_lab.views.linear import draw
from boundary_lab.views.linear.model import FARTHEST, NEAREST, Problem, joined

SLIDER = "far"
HUDDLE = 0.3 * linear.direction(90 + 72.0 * np.arange(5))  # the five points round their middle


@dataclass(frozen=True)
class Far:
    problem: Problem
    distances: Floats
    frame: int
    spots: Floats  # (frames, 5, 2)
    best: Floats  # the line on the lowest step of the 0-1 loss
    before: Floats  # least squares without the five
    lines: Floats  # and with them, in each frame
    wrong: Ints  # its mistakes, the five included
    best_wrong: int  # the same in every frame, since the five are on its correct side

    @classmethod
    def of(cls, problem: Problem) -> Self:
        train, far = problem.data.train, problem.settings.far
        distances = np.unique([*np.arange(NEAREST, FARTHEST + 0.1, 0.25), far])
        best = problem.lines_at(linear.direction(np.array([problem.best_angle])))[0]
        spots = _outward(best, train.x, distances)
        lines, wrong = [], []
        for five in spots:
            checkpoint()
            rows = _with_five(problem, five)
            lines.append(problem.least_squares(rows))
            wrong.append(problem.mistakes(lines[-1][None], rows)[0])
        frame, best_wrong = int(np.searchsorted(distances, far)), int(problem.mistakes(best[None], train)[0])
        before = problem.least_squares(train)
        return cls(problem, distances, frame, spots, best, before, np.array(lines), np.array(wrong), best_wrong)

    @property
    def standardised(self) -> bool:
        """Whether tilt is measured on standardised features. In very unlike units, any tilt would be near 0°."""
        spread = _spread(self.problem.data.train.x)
        return bool(spread.max() > MOST_STRETCH * spread.min())

    @property
    def tilts(self) -> Floats:
        unit = _spread(self.problem.data.train.x) if self.standardised else 1.0
        turned = linear.angle_of(self.lines[:, :2] * unit) - linear.angle_of(self.before[:2] * unit)
        return np.asarray(np.abs((turned + 180) % 360 - 180))

    @property
    def scores_before(self) -> Floats:
        """What the untilted line says in the middle of the five."""
        return np.asarray(self.spots.mean(axis=1) @ self.before[:2] + self.before[2])

    def report(self) -> Report:
        problem, rows = self.problem, _with_five(self.problem, self.spots[self.frame])
        columns = {"far": self.distances, "tilt": self.tilts, "train_wrong": self.wrong}
        columns["score_untilted"] = self.scores_before
        return {
            "settings": {"positive": problem.data.classes[problem.positive]},
            "far_points": self.spots[self.frame],
            "least_squares": problem.describe(self.lines[self.frame], rows) | {"tilt": self.tilts[self.frame]},
            "without_far_points": problem.describe(self.before, problem.data.train),
            "best": problem.describe(self.best, rows),
            "curve": [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)],
        }

    def answer(self, queries: Floats) -> list[Report]:
        return self.problem.answers(self.lines[self.frame], queries)

    def draw(self) -> Picture:
        problem, distances = self.problem, self.distances.tolist()
        origin = not problem.settings.intercept
        plane = draw.plane_for(problem.data, origin=origin, also=self.spots.reshape(-1, 2), widest=1.35)
        texts = [
            f"distance {distance:.2f}" if distance % 0.25 == 0 else f"distance {distance}" for distance in distances
        ]
        sentence = self._sentence()
        return Picture(
            sentence=sentence,
            layout=Layout(["plane tilt", "plane curve", "plane why"], "8fr 5fr", "1fr 1fr auto"),
            blocks=[self._plane(plane, sentence), *self._curves(), Card("why", self._why())],
            sliders=[Slider(SLIDER, texts, self.frame, {"far": list(map(written, distances))})],
            toggles=[REGIONS, *plane.toggles],
            actions=draw.lesson_buttons(problem),
            legend=plane.legend(),
            conventions=draw.conventions(problem) + " Tilt is on standardised features." * self.standardised,
            notes=["The five far points are added to the training rows.", *draw.notes(problem, plane)],
        )

    def _sentence(self) -> Text:
        # On data that no line suits, least squares may have had the five on its wrong side all along.
        five = "Five correct points" if (self.scores_before > 0).all() else "Five far points"
        opening = five + ' tilt <b class="accent">least squares</b> by <b>{}</b>, and it makes <b>{}</b>'
        frames = [
            html(opening, _degrees(tilt), count(wrong, "mistake") if wrong else "no mistakes")
            for tilt, wrong in zip(self.tilts.tolist(), self.wrong.tolist(), strict=True)
        ]
        other = f"The lowest step{' found' * self.problem.settings.intercept} has {self.best_wrong:,}."
        already = int(self.problem.mistakes(self.before[None], self.problem.data.train)[0])
        without = f" ({already:,} without them). " if already else ". "
        return [Pick(SLIDER, frames), without, other if self.best_wrong else "A perfect line still exists."]

    @property
    def _best_name(self) -> str:
        return "lowest step" if self.best_wrong else "perfect line"

    def _plane(self, plane: Plane, sentence: Text) -> Plot:
        problem, data, frames = self.problem, self.problem.data, len(self.distances)
        each, positive = [one_each(SLIDER, frames)], problem.positive
        five, middle = self.spots.reshape(-1, 2), self.spots.mean(axis=1)
        missed = np.array(
            [
                problem.is_wrong(line[None], _five(problem, at))[0]
                for line, at in zip(self.lines, self.spots, strict=True)
            ]
        )
        ringed = [at(SLIDER, np.nonzero(missed)[0]), while_on(MISTAKES), while_on(REGIONS)]
        drawn = data.train[plane.train_drawn], data.validation[plane.validation_drawn]
        size = max(plane.mark_size, 5)
        layers: list[Layer] = [
            *draw.halves(problem, plane, SLIDER, self.lines),
            Paths(*middle[[0, -1]].T, color="muted", dash=(2, 5), width=1.2),
            # Broad and pale, since the dashed line often lies right on it.
            draw.strokes(plane, self.best[None], width=7, alpha=0.25),
            draw.strokes(plane, self.before[None], color="accent", dash=(7, 5), width=1.8),
            draw.strokes(plane, self.lines, color="accent", width=3.2, during=each),
            *plane.points(),
            *plane.mistakes(SLIDER, *(problem.is_wrong(self.lines, rows) for rows in drawn)),
            *draw.origin_mark(problem),
            Marks(
                five[:, 0], five[:, 1], color=positive, shape=positive, size=size, during=[one_each(SLIDER, frames, 5)]
            ),
            Marks(
                five[missed.ravel(), 0],
                five[missed.ravel(), 1],
                color="wrong",
                hollow=True,
                size=size + 3.8,
                during=ringed,
            ),
            draw.line_names(plane, self.lines, "least squares", -1, color="accent", size=15, during=each),
            draw.line_names(plane, self.best[None], self._best_name, -1),
            draw.line_names(plane, self.before[None], "without the five", 1, color="accent"),
            Labels(five[::5, 0], five[::5, 1], ["five added points"] * frames, dy=-18, flip=False, during=each),
        ]
        described = ["The plane, divided by the least-squares line. ", sentence]
        return plane.plot(layers, described, scrub=Scrub(SLIDER, *middle.T), stacked_height=280)

    def _curves(self) -> list[Plot]:
        x, at_x = Axis(NEAREST - 0.2, FARTHEST + 0.2, "distance of the five, in standard deviations"), self.distances
        steepest, most = 1.25 * max(float(self.tilts.max()), 5), 1.3 * max(int(self.wrong.max()), self.best_wrong, 3)
        tilt = [Curve("tilt", self.tilts, "accent")]
        wrong = [
            Curve("least squares", self.wrong.astype(float), "accent"),
            Curve(self._best_name, np.full(len(at_x), float(self.best_wrong)), "train"),
        ]
        tilt_axis, wrong_axis = Axis(-steepest / 25, steepest, "tilt"), Axis(-most / 20, most, "mistakes", "whole")
        upper = curve_plot(SLIDER, x, tilt_axis, at_x, tilt, show=_degrees, area="tilt", stacked_height=170)
        lower = curve_plot(SLIDER, x, wrong_axis, at_x, wrong, show="{:,.0f}".format, stacked_height=190)
        return [replace(upper, x=replace(x, label="")), lower]

    def _why(self) -> Text:
        formula = "The dashed line gives the five a score near {}, so each would cost ({} − 1)² = <b>{}</b>."
        sums = [worked(lambda s: (s - 1) ** 2, [s], (s - 1) ** 2, 2) for s in self.scores_before.tolist()]
        costs = [html(formula, score, score, total) for (score,), total in sums]
        moral = Pick(SLIDER, ["", " Being too right is punished."], (self.scores_before > 1).astype(int))
        return inside("p", inside("span", Pick(SLIDER, costs), moral), css="readout")


def _outward(line: Floats, x: Floats, distances: Floats) -> Floats:
    """Five points for each distance, on a track that leaves the line at 45° into its + side.

    Straight out from the line they would mostly shorten w. At a slant they turn it.
    """
    spread = _spread(x)
    normal, centre = line[:2] * spread, x.mean(axis=0)
    start = centre - spread * normal * (centre @ line[:2] + line[2]) / (normal @ normal)
    slants = linear.direction(linear.angle_of(normal) + np.array([-45, 45]))
    track = slants[np.abs(slants[:, 0]).argmax()]  # a screen is wider than it is tall
    return np.asarray(start + spread * (distances[:, None, None] * track + HUDDLE))


def _spread(x: Floats) -> Floats:
    return np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), x.std(axis=0).max() or 1.0)


def _five(problem: Problem, spots: Floats) -> Rows:
    return Rows(spots, np.full(len(spots), problem.positive), np.arange(len(spots)))


def _with_five(problem: Problem, spots: Floats) -> Rows:
    return joined(problem.data.train, _five(problem, spots))


def _degrees(angle: float) -> str:
    return f"{angle:.0f}°" if angle >= 10 else f"{angle:.1f}°"
