"""Curves against a slider's value, each labelled with its name and its value at the current frame."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from boundary_lab.ml.arrays import Floats
from boundary_lab.picture.dials import Span, at, one_each
from boundary_lab.picture.layers import Labels, Layer, Marks, Paths
from boundary_lab.picture.page import Axis, Plot, Scrub
from boundary_lab.picture.text import Pick, Text, figure, percent


@dataclass(frozen=True)
class Curve:
    name: str
    values: Floats  # one for each x. NaN leaves a gap
    color: str
    dash: Sequence[float] = ()
    during: Sequence[Span] = ()
    now: Floats | None = None  # the value at each frame, where the frames are not the x values


def log_axis(low: float, high: float, label: str) -> Axis:
    """With ticks at 1 and 3 times the powers of ten, or fewer over a long range."""
    high = max(high, 2 * low)
    decades = np.log10(high / low)
    powers = 10.0 ** np.arange(np.floor(np.log10(low)), np.log10(high) + 1, 1 + decades // 7)
    ticks = np.outer(powers, [1, 2, 5] if decades < 2.2 else [1, 3] if decades < 3.5 else [1]).ravel()
    names = {tick: f"{tick:,.0f}" if tick >= 1 else figure(tick) for tick in ticks.tolist() if low <= tick <= high}
    margin = (high / low) ** 0.03
    return Axis(low / margin, high * margin, label, "log", names)


def whole_axis(low: int, high: int, label: str) -> Axis:
    margin = 0.03 * max(high - low, 1)
    return Axis(low - margin, max(high, low + 1) + margin, label, "whole")


def error_axis(*values: Floats | float, label: str = "error") -> Axis:
    """From just under zero, so that a curve at zero shows, to a little above the largest value."""
    top = max(0.05, *(float(np.nanmax(part, initial=0)) for part in map(np.asarray, values))) * 1.16
    return Axis(-0.025 * top, top, label, "percent")


def level(x: Axis, value: float, label: str, during: Sequence[Span] = (), *, rival: str = "") -> list[Layer]:
    """A dashed level line with its name, such as the Bayes error. A `rival` model's is dotted, in that colour."""
    color, dash = (rival, (2, 3)) if rival else ("muted", (6, 5))
    name = Labels(x.low if rival else x.high, value, [label], color=color, size=12, slides=True, during=during)
    return [Paths.segments(x.low, value, x.high, value, color=color, dash=dash, width=1.3, during=during), name]


def curve_plot(
    slider: str,
    x_axis: Axis,
    y_axis: Axis,
    x: Floats,
    curves: Sequence[Curve],
    *,
    at_frame: Floats | None = None,
    show: Callable[[float], str] = percent,
    behind: Sequence[Layer] = (),
    **more: Any,
) -> Plot:
    """`at_frame` is each frame's x, where the frames are not the x values. Dragging moves the slider."""
    now_x = x if at_frame is None else at_frame
    each = one_each(slider, len(now_x))
    lines: list[Layer] = [Paths.segments(now_x, y_axis.low, now_x, y_axis.high, color="faint", width=2, during=[each])]
    marks: list[Layer] = []
    description: list[Text] = [f"{y_axis.label[:1].upper()}{y_axis.label[1:]} against {x_axis.label}. Now: "]
    values = np.array([curve.values if curve.now is None else curve.now for curve in curves])
    lowest = np.argmin(np.nan_to_num(values, nan=np.inf), axis=0)
    for number, (curve, now) in enumerate(zip(curves, values, strict=True)):
        width = 3.6 if curve.color == "valid" else 2.0  # so that curves differ in greyscale too
        lines.append(Paths(x, curve.values, color=curve.color, width=width, dash=curve.dash, during=curve.during))
        known = np.flatnonzero(~np.isnan(now))
        texts = ["" if np.isnan(value) else f"{curve.name} {show(value)}" for value in now.tolist()]
        during = [at(slider, known), *curve.during]
        below = (lowest[known] == number) & (len(curves) > 1) & (y_axis.share(now[known]) > 0.14)
        marks += [
            Marks(now_x[known], now[known], color=curve.color, size=5.5, during=during),
            Labels(
                now_x[known],
                now[known],
                [texts[i] for i in known],
                align="left",
                dx=9,
                dy=np.where(below, 15.0, -14.0),
                color=curve.color,
                bold=True,
                size=14,
                during=during,
            ),
        ]
        said: Text = Pick(slider, [text and f"{text}. " for text in texts])
        for span in curve.during:
            said = Pick(span.follows, [said if frame == span.first else "" for frame in (0, 1)])
        description.append(said)
    numbers = {x_axis.label: [figure(value, 4) for value in x.tolist()]}
    numbers |= {c.name: ["" if np.isnan(v) else show(v) for v in c.values.tolist()] for c in curves}
    # Labels are placed in their order, so the moving ones go first and the still ones give way.
    layers = [*(layer for layer in behind if not isinstance(layer, Labels)), *lines, *marks]
    layers += [layer for layer in behind if isinstance(layer, Labels)]
    options: dict[str, Any] = {"area": "curve", "description": description, "scrub": Scrub(slider, now_x)} | more
    return Plot(x=x_axis, y=y_axis, layers=layers, numbers=numbers, **options)
