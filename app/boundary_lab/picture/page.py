"""Plots and cards, and how they are laid out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Self

import numpy as np

from boundary_lab.ml.arrays import Floats, Ints
from boundary_lab.picture.dials import Pointer, Slider, Span, Toggle
from boundary_lab.picture.layers import Layer, Positions
from boundary_lab.picture.text import Text

AxisKind = Literal["number", "whole", "percent", "log", "named", "hidden"]


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    label: str = ""
    kind: AxisKind = "number"
    ticks: Mapping[float, str] | None = None  # for a `named` or a `log` axis

    def share(self, values: Positions) -> Floats:
        """How far along the axis each value lies, from 0 to 1."""
        at, low, high = np.asarray(values, float), self.low, self.high
        if self.kind == "log":
            at, low, high = np.log(np.maximum(at, 1e-300)), np.log(low), np.log(high)
        return np.asarray((at - low) / (high - low))

    @property
    def digits(self) -> int:
        """Enough significant digits to tell values on this axis apart, even far from zero."""
        return 3 + max(0, int(np.log10(max(abs(self.low), abs(self.high)) / (self.high - self.low))))

    def part(self, start: float, end: float) -> Self:
        """The stretch between two shares of an even axis."""
        return replace(
            self, low=self.low * (1 - start) + self.high * start, high=self.low * (1 - end) + self.high * end
        )

    def centres(self, cells: int) -> Floats:
        """The middles of equal cells that cover the axis."""
        return self.low + (self.high - self.low) * (np.arange(cells) + 0.5) / cells


@dataclass(frozen=True)
class Scrub:
    """Dragging on the plot moves a slider to the frame whose position is nearest."""

    slider: str
    x: Positions
    y: Positions | None = None


@dataclass(frozen=True)
class Handles:
    """The points that the drawing tools can pick up."""

    x: Floats
    y: Floats
    ids: Ints
    features: Sequence[str]  # across, and up
    elsewhere: Mapping[str, float]  # where a new point lies in the features that are not shown
    keeps: Mapping[str, str] = field(default_factory=dict)  # settings that hold the plane still while it is drawn on
    during: Sequence[Span] = ()  # a point that is hidden cannot be picked up


# A plot's numbers as text, by column heading.
Numbers = Mapping[str, Sequence[str]]


@dataclass(frozen=True, kw_only=True)
class Plot:
    area: str
    x: Axis
    y: Axis
    layers: Sequence[Layer]
    description: Text  # for screen readers. It follows the slider
    numbers: Numbers
    title: Text = ""
    caption: Text = ""
    aspect: float | None = None  # width over height of the frame, where that matters
    stacked_height: int = 260  # on a narrow screen
    least_width: Text = ""  # pixels, on a narrow screen. Wider than the screen, the plot scrolls sideways
    scrub: Scrub | None = None
    pins: str = ""  # the setting that a click fills with "x,y"
    handles: Handles | None = None
    zooms: Literal["", "x", "xy"] = ""  # the axes that follow the `zoom` setting
    covered: Sequence[float] = (0, 1, 0, 1)  # the window that its rasters were computed for, as shares of the axes


@dataclass(frozen=True)
class Card:
    """Text in the layout. In `Picture.details`, text that folds out from a button named by its title."""

    area: str
    body: Text
    title: str = ""


@dataclass(frozen=True)
class Layout:
    """A CSS grid. On a narrow screen the blocks stack in their order."""

    areas: Sequence[str]
    columns: str
    rows: str = "1fr"


@dataclass(frozen=True, kw_only=True)
class Picture:
    sentence: Text  # what is happening now, from the real numbers
    layout: Layout
    blocks: Sequence[Plot | Card]
    sliders: Sequence[Slider] = ()
    toggles: Sequence[Toggle] = ()
    pointers: Sequence[Pointer] = ()
    actions: Text = ""  # buttons beside the first slider
    legend: Text = ""
    details: Sequence[Card] = ()
    conventions: str = ""  # the rules in force that courses disagree on
    notes: Sequence[str] = ()
    title: str = ""  # in place of the view's own
    is_blank: bool = False  # only the plane shows. The rest keeps its room
    needs_python: bool = False  # nothing can be done with it in an offline file
