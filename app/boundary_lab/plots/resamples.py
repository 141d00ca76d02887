"""Variance made visible: the boundaries that other training sets would have given."""

from collections.abc import Callable

import numpy as np

from boundary_lab.datasets.dataset import Rows
from boundary_lab.evaluation.scores import resamples
from boundary_lab.ml.arrays import Ints
from boundary_lab.picture.dials import REGIONS, while_on
from boundary_lab.picture.layers import Layer, Raster
from boundary_lab.picture.stages import Stage
from boundary_lab.picture.text import Pick, Text, if_on, percent
from boundary_lab.plots.plane import Plane
from boundary_lab.settings.zoom import WHOLE

CELLS = 160


def resampled_boundaries(
    slider: str, plane: Plane, count: int, seed: int, regions: Callable[[Rows], Ints], stage: Stage = Stage.FINAL
) -> tuple[list[Layer], Text]:
    """`regions` fits some rows and gives (frames, height, width) classes. Returns the lines and a caption."""
    if not count:
        return [], ""
    data, seen = plane.data, "the plane" if plane.window == WHOLE else "this window"
    kind = "fresh samples" if data.truth else "bootstrap samples"
    said = f"Thin lines: {count} {kind}. They disagree on {{}} of {seen}. "
    if stage is not Stage.FINAL:  # the caption keeps its room, and a coarser grid would give another share
        return [], if_on(REGIONS, said.format("…"))
    stack = np.array([regions(rows) for rows in resamples(data, count, seed)])
    disputed = (stack != stack[0]).any(axis=0).mean(axis=(1, 2))
    caption = [said.format(percent(share)) for share in disputed]
    lines: list[Layer] = [
        Raster(cells, slider, fill=0, color="valid", alpha=0.6, width=1.2, during=[while_on(REGIONS)])
        for cells in stack
    ]
    return lines, if_on(REGIONS, Pick(slider, caption))
