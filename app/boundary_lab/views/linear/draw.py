"""What the three lessons' pictures share: the plane, lines on it, and the buttons between the lessons."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from boundary_lab.datasets.dataset import Dataset
from boundary_lab.ml.arrays import Floats
from boundary_lab.ml.distance import Metric
from boundary_lab.picture.dials import REGIONS, Span, one_each, while_on
from boundary_lab.picture.layers import Labels, Layer, Marks, Paths
from boundary_lab.picture.page import Axis
from boundary_lab.picture.text import Text, button, figure, inside, prints_exactly
from boundary_lab.plots.plane import MOST_STRETCH, Plane
from boundary_lab.views.linear.model import Problem

LESSONS = {"turn": "Turn w", "far": "Far points", "numbering": "Three classes"}


def lesson_buttons(problem: Problem) -> Text:
    shown = problem.settings.lesson
    buttons = [button(label, "chosen" * (lesson == shown), lesson=lesson) for lesson, label in LESSONS.items()]
    return inside("span", buttons, css="segments")


def plane_for(data: Dataset, *, origin: bool, also: Floats | None = None, widest: float = 1.25) -> Plane:
    """A plane that holds the rows, the spots in `also`, and the origin unless that is far away."""
    plane = Plane.of(data)
    spots = np.zeros((0, 2)) if also is None else also
    x, y = (_holding(axis, spots[:, side]) for side, axis in enumerate((plane.x, plane.y)))
    wider = [_holding(axis, np.zeros(1)) for axis in (x, y)]
    if origin and all(_span(new) <= MOST_STRETCH * _span(old) for new, old in zip(wider, (x, y), strict=True)):
        x, y = wider
    return replace(plane, x=x, y=y).to_scale(Metric.fit(np.eye(2), "euclidean", "none"), widest)


def origin_mark(problem: Problem) -> list[Layer]:
    return [] if problem.settings.intercept else [Marks(0.0, 0.0, size=3.5)]


def halves(problem: Problem, plane: Plane, slider: str, lines: Floats) -> list[Layer]:
    """Each frame's line, with its two sides tinted."""
    during = [one_each(slider, len(lines)), while_on(REGIONS)]
    middle, along, across = frame_of(plane, lines)
    corners = np.array([(-1, 0), (1, 0), (1, 2), (-1, 2)])
    layers: list[Layer] = []
    for side, color in ((1, problem.positive), (-1, "muted" if problem.negative is None else problem.negative)):
        shapes = middle[:, None] + 3 * (corners[:, :1] * along[:, None] + side * corners[:, 1:] * across[:, None])
        x, y = shapes.reshape(-1, 2).T
        layers.append(Paths(x, y, 4 * np.arange(len(lines)), color=color, fill=0.2, width=0, during=during))
    return layers


def strokes(plane: Plane, lines: Floats, during: Sequence[Span] = (), **style: Any) -> Paths:
    """A line is the boundary, so it hides with the regions."""
    middle, along, _ = frame_of(plane, lines)
    return Paths.segments(*(middle - along).T, *(middle + along).T, during=[*during, while_on(REGIONS)], **style)


def line_names(plane: Plane, lines: Floats, name: str, end: int, during: Sequence[Span] = (), **style: Any) -> Labels:
    """A name on each line, near the edge of the plane: at its upper end if `end` is 1, and its lower if −1."""
    middle, along, _ = frame_of(plane, lines)
    along = along * np.where(along[:, 1:] < 0, -end, end)
    low, high = np.array([(axis.low, axis.high) for axis in (plane.x, plane.y)]).T
    edge = np.where(along > 0, high - 0.05 * (high - low), low + 0.05 * (high - low))
    steps = np.divide(edge - middle, along, out=np.full(along.shape, np.inf), where=along != 0).min(axis=1)
    spots = middle + steps[:, None] * along
    seen = ((low <= spots) & (spots <= high)).all(axis=1)
    names, during = [name * bool(on) for on in seen], [*during, while_on(REGIONS)]
    return Labels(spots[:, 0], spots[:, 1], names, bold=True, flip=False, during=during, **style)


def frame_of(plane: Plane, lines: Floats) -> tuple[Floats, Floats, Floats]:
    """Each line's spot nearest the middle of the plane, and steps of the plane's size along it and to its + side."""
    size = np.array([_span(plane.x), _span(plane.y)])
    centre = np.concatenate([plane.x.centres(1), plane.y.centres(1)])
    normal, score = lines[:, :2] * size, lines[:, :2] @ centre + lines[:, 2]
    length = np.hypot(*normal.T)
    flat = length == 0  # least squares may find w = 0: one side is then the whole plane
    normal[flat], length[flat], score[flat] = (0, 1), 1, np.where(score[flat] > 0, 2, -2)
    normal /= length[:, None]
    away = np.clip(score / length, -2, 2)[:, None]
    return centre - away * normal * size, normal[:, ::-1] * [-1, 1] * size, normal * size


def conventions(problem: Problem) -> str:
    names, settings = problem.data.shown_classes, problem.settings
    minus = "any other class" if problem.negative is None else names[problem.negative]
    zero = "−1" if settings.sign_zero == "negative" else "+1"
    line = "Lines have an intercept b" if settings.intercept else "Lines pass through the origin"
    return f"y = +1 for {names[problem.positive]}, and −1 for {minus}. sign(0) = {zero}. {line}."


def notes(problem: Problem, plane: Plane, *, angles: bool = True) -> list[str]:
    found = plane.sampling_notes
    if problem.borrowed:
        found.append(problem.borrowed)
    if problem.features_given > 2:
        found.append("The line uses the first two features only.")
    if angles and plane.aspect is None:
        found.append("The axes are not to one scale, so angles look distorted.")
    if angles and not problem.settings.intercept and not all(a.low <= 0 <= a.high for a in (plane.x, plane.y)):
        found.append("The origin is far off the plane: try an intercept.")
    return found


def vector(values: Sequence[float]) -> str:
    """With its sign of equality, which is ≈ where digits are lost."""
    sign = "=" if all(prints_exactly(value, 2) for value in values) else "≈"
    return f"{sign} ({', '.join(figure(value, 2) for value in values)})"


def _span(axis: Axis) -> float:
    return axis.high - axis.low


def _holding(axis: Axis, values: Floats) -> Axis:
    margin = 0.08 * _span(axis)
    return replace(axis, low=(values - margin).min(initial=axis.low), high=(values + margin).max(initial=axis.high))
