"""A question's picture. All of them take turns in one plot, so each paints its own axes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from boundary_lab.picture.dials import Span, at
from boundary_lab.picture.encoding import POSITIONS
from boundary_lab.picture.layers import Boxes, Labels, Layer, Paths
from boundary_lab.picture.page import Axis
from boundary_lab.picture.text import Text

ASPECT = 13 / 11  # that of the plane, so that a circle on it is round
MARGIN, EDGE = 0.11, 0.005  # shares of the plot: for the ticks and an axis's name, and on the far side
MARKED = at("marked", 0)  # stands for the dial of whichever question the figure belongs to


@dataclass(frozen=True)
class Figure:
    x: Axis
    y: Axis
    layers: Sequence[Layer]
    facts: Sequence[str]  # all that the picture gives, in words
    legend: Text
    node: int = -1  # in a tree diagram, the node whose path is lit

    def on_unit_square(self, showing: Span, marked: Span) -> list[Layer]:
        x, y = _with_margin(self.x), _with_margin(self.y)
        axes = _axes(self.x, self.y) if self.x.ticks else []
        return [
            _moved(layer, x, y, [showing, *(marked if span is MARKED else span for span in layer.during)])
            for layer in [*axes, *self.layers]
        ]


def once_marked(*layers: Layer) -> list[Layer]:
    """Layers that would give the answer away."""
    return [replace(layer, during=[*layer.during, MARKED]) for layer in layers]


def _with_margin(axis: Axis) -> Axis:
    if not axis.ticks:
        return axis
    whole = (axis.high - axis.low) / (1 - MARGIN - EDGE)
    return Axis(axis.low - MARGIN * whole, axis.high + EDGE * whole)


def _moved(layer: Layer, x: Axis, y: Axis, during: Sequence[Span]) -> Layer:
    places: dict[str, Any] = {
        name: (x, y)[side].share(getattr(layer, name)) for name, side in POSITIONS.items() if hasattr(layer, name)
    }
    return replace(layer, during=during, **places)


def _axes(x: Axis, y: Axis) -> list[Layer]:
    """With a grid line at every tick, since the reader must read values off."""
    assert x.ticks and y.ticks
    across, up = np.array(list(x.ticks)), np.array(list(y.ticks))
    style: dict[str, Any] = {"color": "muted", "avoid": False, "halo": False, "size": 12}
    return [
        Paths.segments(across, y.low, across, y.high, color="faint", width=1),
        Paths.segments(x.low, up, x.high, up, color="faint", width=1),
        Boxes(x.low, x.high, y.low, y.high, color="muted", width=1, alpha=0.6),
        Labels(across, y.low, list(x.ticks.values()), dy=11, **style),
        Labels(x.low, up, list(y.ticks.values()), align="right", dx=-5, **style),
        Labels(x.centres(1), y.low, [x.label], dy=26, avoid=False, halo=False),
        Labels(x.low, y.high, [y.label], align="left", dx=5, dy=11),
    ]
