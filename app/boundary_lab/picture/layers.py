"""The few kinds of thing that the browser can paint. Positions are in data units, and sizes in pixels.

A colour is the name of a CSS variable (ink, muted, faint, paper, train, valid, accent, wrong), or one
class number a row. Most other styles also take one value for the layer, or one a row.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Self

import numpy as np

from boundary_lab.ml.arrays import Array, Floats, Ints
from boundary_lab.picture.dials import Follows, Span

Color = str | int | Ints
Amounts = float | Floats
Positions = float | Sequence[float] | Floats


@dataclass(frozen=True, kw_only=True)
class Layer:
    during: Sequence[Span] = ()  # a row shows while all of these hold
    color: Color = "ink"
    alpha: float = 1.0


@dataclass(frozen=True, kw_only=True)
class Shapes(Layer):
    width: Amounts = 1.5  # of the outline, 0 for none
    dash: Sequence[float] = ()
    fill: Amounts = 0.0  # opacity of the inside


@dataclass(frozen=True)
class Paths(Shapes):
    """Lines or polygons. NaN lifts the pen, and `starts` says where each row begins."""

    x: Floats
    y: Floats
    starts: Ints = field(default_factory=lambda: np.zeros(1, int))

    @classmethod
    def of(cls, lines: Iterable[tuple[Positions, Positions]], **style: Any) -> Self:
        """One row for each (xs, ys)."""
        pairs = [np.broadcast_arrays(np.asarray(x, float), np.asarray(y, float)) for x, y in lines]
        x, y = (np.concatenate([[], *(pair[side] for pair in pairs)]) for side in (0, 1))
        return cls(x, y, np.cumsum([0, *(len(pair[0]) for pair in pairs)])[:-1], **style)

    @classmethod
    def segments(cls, x0: Positions, y0: Positions, x1: Positions, y1: Positions, **style: Any) -> Self:
        """One row for each straight line."""
        ends = np.column_stack(np.broadcast_arrays(*np.atleast_1d(x0, x1, y0, y1))).astype(float)
        return cls(ends[:, :2].ravel(), ends[:, 2:].ravel(), 2 * np.arange(len(ends)), **style)


@dataclass(frozen=True)
class Boxes(Shapes):
    x0: Positions
    x1: Positions
    y0: Positions
    y1: Positions
    radius: float = 0.0


@dataclass(frozen=True)
class Marks(Layer):
    x: Positions
    y: Positions
    size: Amounts = 4.5  # radius
    shape: int | Ints = 0  # a class number. 0 is a circle
    hollow: bool = False
    ramp: bool = False  # colours are values from 0 to 255, on the scale of a Raster's ramp
    width: float = 1.5


@dataclass(frozen=True)
class Labels(Layer):
    """Text on top of everything. With `avoid`, it stays in the frame and steps clear of earlier labels."""

    x: Positions
    y: Positions
    text: Sequence[str]
    align: Literal["left", "center", "right"] = "center"
    dx: Amounts = 0.0
    dy: Amounts = 0.0  # down is positive
    size: float = 13.0
    bold: bool = False
    avoid: bool = True
    flip: bool = True  # may go to the other side of its anchor, to keep off a line or in the frame
    slides: bool = False  # names a level line: it moves along that line to find room, and never off it
    halo: bool = True
    fit: Amounts = 1.0  # the share of the plot's width to stay within, by shrinking and then by cutting
    tall: Amounts = 1.0  # the share of the plot's height that the type may take
    tail: Sequence[str] | None = None  # an ending that is never cut


@dataclass(frozen=True)
class Raster(Layer):
    """Images that cover the plot, bottom row first: image i shows at frame `first + i` of `follows`.

    Cells hold class numbers, or with `ramp`, values from 0 to 255. Borders between cells that differ are
    drawn in `color`. With `versus`, only the cells in which the two differ are drawn, hatched.
    """

    cells: Array  # (images, height, width)
    follows: Follows = ()
    first: int = 0
    fill: float = 0.3
    strength: Floats | None = None  # 0 to 1, deepens the tint. Any coarser grid that starts at the first cell
    width: float = 1.6
    ramp: bool = False
    versus: "Raster | None" = None
    subject: str = ""  # the same for rasters that differ in their stage alone, so that the browser keeps the finest


@dataclass(frozen=True)
class Fan(Layer):
    """Spokes from the spot that a pointer picks to as many of its targets as a slider says."""

    pointer: str
    slider: str
    x: Floats  # (spots,)
    y: Floats
    x1: Floats  # (targets,)
    y1: Floats
    members: Ints  # (spots, most targets), in order
    counts: Ints  # (slider frames,)
    thickness: Floats | None = None  # like members, from 0 to 1
    # An outline round the spot: `ring` as offsets, scaled by `reach` (spots, frames).
    ring: Floats | None = None
    reach: Floats | None = None
    # Or two rays from `apex`, at these angles on the plot taken as a unit square: (spots, frames, 2).
    apex: tuple[float, float] | None = None
    angles: Floats | None = None


@dataclass(frozen=True)
class Hotspots(Layer):
    """Unseen boxes. Pointing at one sets a Pointer to its frame, and a click applies its settings."""

    pointer: str
    x0: Positions
    x1: Positions
    y0: Positions
    y1: Positions
    frames: Ints
    settings: Sequence[Mapping[str, str]] | None = None
