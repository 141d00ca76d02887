"""The things that pick a frame, and the spans of frames in which something shows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from boundary_lab.ml.arrays import Bools, Ints

# One dial, or several. Several count as one, the last changing fastest.
Follows = str | tuple[str, ...]


@dataclass(frozen=True)
class Slider:
    name: str  # also its accessible name
    texts: Sequence[str]  # each frame's readout, such as "k = 7"
    frame: int
    settings: Mapping[str, Sequence[str]]  # what each frame means in a link. "" leaves a setting out
    stops: Sequence[int] | None = None  # the frames that it rests on. Next and Back reach those between
    sweeps: bool = True  # whether it has a play button
    hint: str = ""  # states a cap, if it has one


@dataclass(frozen=True)
class Toggle:
    """Frame 1 is on. Links hold it in `hide` if it starts on, and else in `show`."""

    name: str
    label: str
    on: bool = True
    key: str = ""
    # Settings that move the picture off the answer: when it is switched off, and when the picture opens with it off.
    hiding_sets: Mapping[str, str] | None = None
    hidden_opens: Mapping[str, str] | None = None


@dataclass(frozen=True)
class Pointer:
    """Set by the Hotspots under the pointer. Frame −1 is nothing."""

    name: str
    count: int
    rest: Sequence[int] | Ints = (-1,)  # its frame while nothing is pointed at, for each frame of `follows`
    follows: Follows = ()


@dataclass(frozen=True)
class Span:
    """From the first frame to the last, inclusive: for a whole layer, or row by row."""

    follows: Follows
    first: int | Ints
    last: int | Ints


REGIONS = Toggle("regions", "Regions", key="r")
VALIDATION = Toggle("validation", "Validation error", key="v")
BEST = Toggle("best", "Best split", key="b")


def at(follows: Follows, frames: int | Ints) -> Span:
    return Span(follows, frames, frames)


def one_each(follows: Follows, count: int, rows_per_frame: int = 1) -> Span:
    """Rows that come frame after frame."""
    return at(follows, np.repeat(np.arange(count), rows_per_frame))


def while_on(toggle: Toggle) -> Span:
    return at(toggle.name, 1)


def runs(follows: Follows, showing: Bools) -> tuple[Ints, Span]:
    """From a (frames, items) mask: one row for each unbroken run, as the item it draws and its span."""
    edges = np.diff(showing.T.astype(np.int8), prepend=0, append=0)
    item, first = np.nonzero(edges == 1)
    return item, Span(follows, first, np.nonzero(edges == -1)[1] - 1)
