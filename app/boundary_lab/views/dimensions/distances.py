"""Distances bunch up as noise features are added, but not on a flat sheet."""

import numpy as np

from boundary_lab.ml.arrays import Floats, Ints
from boundary_lab.picture.dials import one_each
from boundary_lab.picture.layers import Boxes, Labels, Layer, Paths
from boundary_lab.picture.page import Axis, Layout, Picture, Plot
from boundary_lab.picture.text import Pick, Text, count, html, percent
from boundary_lab.plots.curves import TREND, Curve, close, curve_plot, log_axis
from boundary_lab.plots.plane import key
from boundary_lab.views.dimensions.model import BINS, Distances, Result
from boundary_lab.views.dimensions.words import conventions, features_at, sheet_at

EDGES = np.linspace(0, 1, BINS + 1)
BRACKET = 1.07  # the height of the line from the nearest to the farthest. The tallest bar is 1


def draw_distances(result: Result, effect: Distances) -> Picture:
    ds, real, noisy, flat = result.ds, result.sample.real, effect.noisy, effect.flat
    pairs = f"{count(effect.queries, 'test point')} to {count(len(result.sample.train), 'training point')}"
    caption = f"From {pairs}. Each histogram has its own scale."
    if flat is None:
        template = (
            'With <b>{}</b>, the nearest point is <b class="valid">{} as far away</b> as the farthest, on average.'
        )
        said = [html(template, features_at(d, real), percent(r)) for d, r in zip(ds, noisy.ratio, strict=True)]
        curves = [Curve("nearest ÷ farthest", noisy.ratio, "valid")]
        outline = Paths(*_steps(noisy.histogram[np.searchsorted(ds, real)]), color="train", width=1.8)
        shown, legend = noisy, key("line", f"no noise: d = {real}")
        about: Text = "Near 100%, the nearest neighbour is hardly nearer than any other point."
    else:
        template = (
            'On a <b>flat sheet in {}</b>, nearest ÷ farthest averages <b class="valid">{}</b>. '
            'With noise features: <b class="train">{}</b>.'
        )
        said = [
            html(template, count(d, "dimension"), percent(on), percent(off))
            for d, on, off in zip(ds, flat.ratio, noisy.ratio, strict=True)
        ]
        curves = [Curve("noise features", noisy.ratio, "train"), Curve("flat sheet", flat.ratio, "valid")]
        outline = Paths.of(map(_steps, noisy.histogram), color="train", width=1.8, during=[one_each("d", len(ds))])
        shown, legend = flat, key("line", "with noise features")
        about = Pick("d", [f"The sheet is {sheet_at(d, real)}" for d in ds.tolist()])
    sentence = Pick("d", said)
    x, y = log_axis(1, ds[-1], "dimensions d"), Axis(-0.025, 1.09, "nearest ÷ farthest, on average", "percent")
    all_alike = Paths.segments(x.low, 1, x.high, 1, color="muted", dash=(6, 5), width=1.3)
    return Picture(
        sentence=sentence,
        layout=Layout(["histogram curve"], "1fr 1fr"),
        blocks=[
            _histogram(result, shown.histogram, shown.ratio, outline, sentence, caption),
            curve_plot("d", x, y, ds, curves, joined=close(ds, TREND), behind=[all_alike], caption=about),
        ],
        legend=legend,
        conventions=conventions(result),
        notes=result.sample.notes,
    )


def _steps(counts: Ints) -> tuple[Floats, Floats]:
    """The outline of a histogram."""
    return np.repeat(EDGES, 2), np.pad(np.repeat(counts / counts.max(), 2), 1)


def _histogram(result: Result, counts: Ints, ratio: Floats, outline: Layer, sentence: Text, caption: str) -> Plot:
    frames = len(counts)
    each, bars = [one_each("d", frames)], [one_each("d", frames, BINS)]
    heights = (counts / counts.max(axis=1, keepdims=True)).ravel()
    left, right = np.tile(EDGES[:-1], frames), np.tile(EDGES[1:], frames)
    ends = [f"nearest {percent(share)}, farthest 100%" for share in ratio]
    layers = [
        Boxes(left + 0.001, right - 0.001, 0, heights, color="valid", fill=0.45, width=0, during=bars),
        outline,
        Paths.of((([r, r, 1, 1], [0, BRACKET, BRACKET, 0]) for r in ratio), color="valid", dash=(5, 4), during=each),
        Labels((ratio + 1) / 2, BRACKET, ends, dy=-12, color="valid", bold=True, size=14, flip=False, during=each),
    ]
    numbers = {"share of the farthest, up to": [percent(edge) for edge in EDGES[1:]]}
    for frame in sorted({0, result.frame, frames - 1}):
        numbers[f"pairs at d = {result.ds[frame]:,}"] = [f"{n:,}" for n in counts[frame]]
    return Plot(
        area="histogram",
        x=Axis(-0.02, 1.02, "distance, as a share of the farthest", "percent"),
        y=Axis(0, 1.19, "", "hidden"),
        layers=layers,
        description=["A histogram of distances. ", sentence],
        numbers=numbers,
        caption=caption,
    )
