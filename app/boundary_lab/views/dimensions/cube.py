"""In many dimensions a small share of a cube is nearly as wide as the cube, and almost all of it is near a face."""

import numpy as np

from boundary_lab.picture.dials import one_each, runs
from boundary_lab.picture.layers import Boxes, Labels, Layer, Marks
from boundary_lab.picture.page import Axis, Card, Layout, Picture, Plot
from boundary_lab.picture.text import Pick, Text, count, exact, figure, html, inside, percent
from boundary_lab.plots.curves import TREND, Curve, close, curve_plot, log_axis
from boundary_lab.plots.plane import key
from boundary_lab.views.dimensions.model import CUBE_POINTS, MARGIN, Cube, Result

SENTENCE = (
    'In <b>{}</b>, a cube that holds {} of the data has <b class="valid">side {}</b>, '
    'and <b class="train">{}</b> lies within {} of a face.'
)
FORMULAS = (
    '<span>side = r<sup>1/d</sup> = {}<sup>1/{}</sup> = <b class="valid">{}</b></span>'
    '<span>within {} of a face: 1 − {}<sup>{}</sup> is <b class="train">{}</b></span>'
)


def draw_cube(result: Result, cube: Cube) -> Picture:
    ds, r = result.ds, result.settings.r
    # Rounding takes 1 − 0.8^d to 1, but some of the cube is always left.
    near = np.minimum(cube.near_a_face, np.nextafter(1, 0))
    frames = list(zip(ds.tolist(), map(_side_text, cube.side), map(percent, near), strict=True))
    held = f"{figure(100 * r, 14)}%"
    sentence = Pick(
        "d", [html(SENTENCE, count(d, "dimension"), held, side, share, MARGIN) for d, side, share in frames]
    )
    formulas = [html(FORMULAS, exact(r), d, side, MARGIN, 1 - 2 * MARGIN, d, share) for d, side, share in frames]
    x, y = log_axis(1, ds[-1], "dimensions d"), Axis(-0.025, 1.12, "share of the data, or of the side", "percent")
    curves = [Curve("near a face", near, "train"), Curve("side", cube.side, "valid")]
    return Picture(
        sentence=sentence,
        layout=Layout(["cube curve", "cube formulas"], "1fr 1fr", "1fr auto"),
        blocks=[
            _from_above(result, cube, sentence),
            Card("formulas", inside("p", Pick("d", formulas), css="readout")),
            curve_plot("d", x, y, ds, curves, joined=close(ds, TREND)),
        ],
        legend=[
            key("hollow", "clear of every face"),
            key("dashed", f"{MARGIN} from a face"),
        ],
        conventions="These points are uniform in a cube of side 1, whichever data set is chosen.",
    )


def _side_text(side: float) -> str:
    """Enough digits to tell it from 1."""
    return figure(side, 2 if side == 1 else max(2, 1 - int(np.log10(1 - side))))


def _from_above(result: Result, cube: Cube, sentence: Text) -> Plot:
    """The cube's first two dimensions. A point in the middle can be near a face in another."""
    each, (x, y) = [one_each("d", len(result.ds))], cube.points.T
    tall = np.where(result.ds == 1, 1, cube.side)
    low = np.where(result.ds == 1, 0, MARGIN)
    layers: list[Layer] = [
        Boxes(0, 1, 0, 1, color="muted", width=1.2),
        Boxes(0, cube.side, 0, tall, color="valid", fill=0.13, width=2.4, during=each),
        Boxes(MARGIN, 1 - MARGIN, low, 1 - low, color="muted", dash=(7, 5), during=each),
    ]
    for showing, color, size, hollow in (
        (~cube.points_near, "muted", 3.0, True),
        (cube.points_near, "train", 3.0, False),
        (cube.points_inside, "valid", 6.5, False),
    ):
        which, span = runs("d", showing)
        layers.append(Marks(x[which], y[which], size, hollow=hollow, width=1.1, color=color, during=[span]))
    inside_counts, near_counts = cube.points_inside.sum(axis=1), cube.points_near.sum(axis=1)
    texts = [f"holds {n} of {CUBE_POINTS} points" for n in inside_counts]
    layers += [
        Labels(0, tall, texts, align="left", dx=8, dy=-13, color="valid", bold=True, size=15, flip=False, during=each),
    ]
    unseen = ". Only 2 dimensions are drawn, but all of them count."
    caption = [
        f"{n} of {CUBE_POINTS} are near a face"
        + {1: ". In 1 dimension, the height means nothing.", 2: "."}.get(d, unseen)
        for d, n in zip(result.ds, near_counts, strict=True)
    ]
    columns = {"d": result.ds, "points in the small cube": inside_counts, "points near a face": near_counts}
    return Plot(
        area="cube",
        x=Axis(-0.035, 1.035, "dimension 1"),
        y=Axis(-0.01, 1.085, "dimension 2"),
        aspect=1.0,
        layers=layers,
        description=["Uniform points in a cube, with a smaller cube in its corner. ", sentence],
        numbers={name: [f"{n:,}" for n in values] for name, values in columns.items()},
        caption=Pick("d", caption),
        stacked_height=340,
    )
