"""Class counts as divided bars, on a plot whose axes run from 0 to 1."""

import numpy as np

from boundary_lab.ml.arrays import Floats, Ints
from boundary_lab.picture.dials import Span, at
from boundary_lab.picture.layers import Boxes, Labels, Layer, Marks

ROOM_FOR_A_MARK, ROOM_FOR_A_DIGIT = 0.028, 0.022


def count_bars(
    counts: Ints,
    left: Floats | float,
    per_row: Floats | float,
    bottom: Floats,
    top: Floats,
    slider: str = "",
    frame: Ints | None = None,
    *,
    marked: bool = True,
) -> list[Layer]:
    """One bar for each row of `counts`, shown at its `frame`. `marked` adds each class's marker and count."""
    bar, which = np.nonzero(counts)
    start, unit = (np.broadcast_to(value, len(counts))[bar] for value in (left, per_row))
    amount = counts[bar, which]
    x1 = start + unit * np.cumsum(counts, axis=1)[bar, which]
    x0, middle = x1 - unit * amount, (bottom + top)[bar] / 2

    def during(kept: Ints | slice) -> list[Span]:
        return [] if frame is None else [at(slider, frame[bar][kept])]

    layers: list[Layer] = [
        Boxes(
            x0,
            x1,
            bottom[bar],
            top[bar],
            color=which,
            fill=0.3 if marked else 1,
            width=1 if marked else 0,
            during=during(slice(None)),
        )
    ]
    if marked:
        some, wide = (
            np.flatnonzero(x1 - x0 > ROOM_FOR_A_MARK),
            np.flatnonzero(x1 - x0 > ROOM_FOR_A_MARK + ROOM_FOR_A_DIGIT * np.ceil(np.log10(amount + 1))),
        )
        at_x = x0 + np.minimum((x1 - x0) / 2, 0.02)
        layers += [
            Marks(at_x[some], middle[some], color=which[some], shape=which[some], size=4.5, during=during(some)),
            Labels(
                at_x[wide],
                middle[wide],
                [f"{n:,}" for n in amount[wide]],
                align="left",
                dx=9,
                avoid=False,
                halo=False,
                during=during(wide),
            ),
        ]
    return layers
