"""A plane to draw on, for data with no training rows."""

from dataclasses import replace

import numpy as np

from boundary_lab.datasets.dataset import Dataset, Rows
from boundary_lab.picture.layers import Labels
from boundary_lab.picture.page import Layout, Picture, Plot
from boundary_lab.plots.plane import Plane

SENTENCE = "There are no training points yet. Pick a class, and add some."


def stand_in_rows(data: Dataset) -> Dataset:
    """Two made-up rows. They lie equally far apart in every feature, so that no scaling changes the axes."""
    low, high = np.array([(feature.low, feature.high) for feature in data.features]).T
    x = (low + high) / 2 + np.array([[-0.25], [0.25]]) * (high - low).min()
    return replace(data, train=Rows(x, np.array([0, data.n_classes - 1]), data.first_drawn_id + np.arange(2)))


def awaiting_points(picture: Picture, data: Dataset) -> Picture:
    """From a view's picture of the stand-in rows, which says where the plane will be after the first point."""
    plane = Plane.of(data)
    own = next((block for block in picture.blocks if isinstance(block, Plot) and block.handles), None)
    if own and own.handles:
        across = data.names.index(own.handles.features[0])
        plane = replace(Plane.of(data, across), x=own.x, y=own.y, aspect=own.aspect)
        empty = _empty(plane, stacked_height=own.stacked_height, handles=plane.handles(own.handles.keeps))
        picture = replace(picture, blocks=[empty if block is own else block for block in picture.blocks])
    else:  # this view's own plane cannot be drawn on
        picture = Picture(sentence="", layout=Layout(["plane"], "1fr"), blocks=[_empty(plane, aspect=1.0)])
    return replace(picture, sentence=SENTENCE, legend=plane.legend(mistakes=False), notes=(), is_blank=True)


def _empty(plane: Plane, **more: object) -> Plot:
    middle = plane.seen_x.centres(1), plane.seen_y.centres(1)
    invitation = Labels(*middle, ["Click or tap to add a point"], color="muted", size=18)
    return plane.plot([*plane.points(), invitation], "An empty plane.", editable=True, **more)
