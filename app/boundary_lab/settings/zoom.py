"""The part of a plane that the `zoom` setting looks at."""

from collections.abc import Sequence

from boundary_lab.errors import out_of_range
from boundary_lab.settings.shared import MOST_ZOOM
from boundary_lab.settings.text import written

Window = tuple[float, float, float, float]  # left, right, bottom and top, as shares of the full axes

WHOLE: Window = (0.0, 1.0, 0.0, 1.0)


def window_of(zoom: Sequence[float] | None) -> Window:
    """A square round the given middle, shifted to lie inside the plane."""
    if not zoom:
        return WHOLE
    factor, *middle = zoom
    if len(middle) != 2 or not 1 <= factor <= MOST_ZOOM or not all(0 <= share <= 1 for share in middle):
        raise out_of_range("zoom", written(zoom), f"a factor from 1 to {MOST_ZOOM}, and then two shares from 0 to 1")
    side = 1 / factor
    left, bottom = (min(max(share - side / 2, 0.0), 1 - side) for share in middle)
    return left, left + side, bottom, bottom + side
