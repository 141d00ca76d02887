"""Test points that print exactly, so that the point on the page is the point that was used."""

from collections.abc import Sequence

from boundary_lab.datasets.dataset import Dataset
from boundary_lab.ml.arrays import Floats


def shortened(value: float, within: float) -> float:
    """A number near to `value` with few decimals, to print and to put in a link."""
    nearby = (round(float(value), places) + 0.0 for places in range(40))
    return next((short for short in nearby if abs(short - value) <= within), float(value))


def probe_row(data: Dataset, point: Sequence[float] | None, near: Floats) -> Floats:
    """The pinned point as one whole row, or else a spot within half a pixel of `near` that is short to print."""
    short = [shortened(value, (f.high - f.low) / 1000) for f, value in zip(data.features[:2], near, strict=False)]
    row = data.pinned(point or short)
    assert row is not None
    return row
