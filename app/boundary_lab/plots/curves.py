"""Curves against a slider's value, each labelled with its name and its value at the current frame."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from boundary_lab.ml.arrays import Bools, Floats, Ints
from boundary_lab.picture.dials import Span, at, one_each
from boundary_lab.picture.layers import Labels, Layer, Marks, Paths
from boundary_lab.picture.page import Axis, Plot, Scrub
from boundary_lab.picture.text import Pick, Text, figure, percent

TREND = 2.5  # a quantity that changes slowly on a log axis is still joined across this factor
UP, DOWN = 1, 4  # the markers that are triangles


@dataclass(frozen=True)
class Curve:
    name: str
    values: Floats  # one for each x. NaN leaves a gap
    color: str
    dash: Sequence[float] = ()
    during: Sequence[Span] = ()
    now: Floats | None = None  # the value at each frame, where the frames are not the x values
    width: float = 0.0  # 0 leaves it to the colour
    alpha: float = 1.0


def close(x: Floats, factor: float = 1.0) -> Bools:
    """Which neighbours a line may join: those with at most one whole number between them, or within a factor."""
    return np.asarray((np.diff(x) <= 2) | (x[1:] <= factor * x[:-1]))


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
    joined: Bools | None = None,
    steps: bool = False,
    at_frame: Floats | None = None,
    show: Callable[[float], str] = percent,
    context: Sequence[Curve] = (),
    behind: Sequence[Layer] = (),
    **more: Any,
) -> Plot:
    """A line runs from one x to the next only where `joined` says so, which by default is where they are `close`.

    With `steps`, each value holds until the next x. `at_frame` is each frame's x, where the frames are not the
    x values. The curves in `context` get no label. Dragging moves the slider.
    """
    now_x, joined = x if at_frame is None else at_frame, close(x) if joined is None else joined
    each = one_each(slider, len(now_x))
    lines: list[Layer] = [Paths.segments(now_x, y_axis.low, now_x, y_axis.high, color="faint", width=2, during=[each])]
    for curve in (*context, *curves):
        lines += _trace(curve, x, joined, x_axis, y_axis, steps=steps)
    marks: list[Layer] = []
    description: list[Text] = [f"{y_axis.label[:1].upper()}{y_axis.label[1:]} against {x_axis.label}. Now: "]
    values = np.array([curve.values if curve.now is None else curve.now for curve in curves])
    lowest = np.argmin(np.nan_to_num(values, nan=np.inf), axis=0)
    for number, (curve, now) in enumerate(zip(curves, values, strict=True)):
        known = np.flatnonzero(~np.isnan(now))
        texts = ["" if np.isnan(value) else f"{curve.name} {show(value)}" for value in now.tolist()]
        during = [at(slider, known), *curve.during]
        height, shape = _within(y_axis, now[known])
        below = (lowest[known] == number) & (len(curves) > 1) & (y_axis.share(height) > 0.14) | (shape == UP)
        marks += [
            Marks(now_x[known], height, 5.5, shape, color=curve.color, during=during),
            Labels(
                now_x[known],
                height,
                [texts[i] + ", off the scale" * bool(off) for i, off in zip(known, shape, strict=True)],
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


def _trace(curve: Curve, x: Floats, joined: Bools, x_axis: Axis, y_axis: Axis, *, steps: bool) -> list[Layer]:
    """The line, and a dot on each value that stands alone or ends a stretch in which nothing was computed."""
    y, known = curve.values, ~np.isnan(curve.values)
    onward = np.append(joined & known[1:], steps) & known
    # After each value comes the corner of its step, or a NaN that lifts the pen, or nothing.
    kept = np.column_stack([np.ones(len(x), bool), steps | ~onward])
    xs, ys = np.column_stack([x, np.append(x[1:], x_axis.high)]), np.column_stack([y, np.where(onward, y, np.nan)])
    skips = onward & np.append(~close(x), False) & (not steps)
    alone = ~(onward | np.append(False, onward[:-1]))
    dotted = known & (alone | skips | np.append(False, skips[:-1]))
    width = curve.width or (3.6 if curve.color == "valid" else 2.0)  # so that curves differ in greyscale too
    style: dict[str, Any] = {"color": curve.color, "alpha": curve.alpha, "during": curve.during}
    height, shape = _within(y_axis, y[dotted])
    return [
        Paths(xs[kept], ys[kept], width=width, dash=curve.dash, **style),
        Marks(x[dotted], height, 1.8 + 0.6 * width, shape, **style),
    ]


def _within(axis: Axis, values: Floats) -> tuple[Floats, Ints]:
    """Where values are marked, and with what: one beyond the axis waits at its edge, as a triangle that points on."""
    if not ((values > axis.high) | (values < axis.low)).any():
        return values, np.zeros(len(values), int)
    space = np.geomspace if axis.kind == "log" else np.linspace
    _, bottom, *_, top, _ = space(axis.low, axis.high, 26)
    beyond = [values > axis.high, values < axis.low]
    return np.select(beyond, [top, bottom], values), np.select(beyond, [UP, DOWN])
