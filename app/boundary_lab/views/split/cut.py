"""The left side of the split view: the points with their cut, and gain against threshold beneath."""

from typing import Any

import numpy as np

from boundary_lab.picture.dials import BEST, REGIONS, runs, while_on
from boundary_lab.picture.layers import Boxes, Labels, Layer, Marks, Paths
from boundary_lab.picture.page import Axis, Plot, Scrub
from boundary_lab.picture.text import Pick, Text
from boundary_lab.plots.counts import count_bars
from boundary_lab.plots.plane import Plane
from boundary_lab.plots.tree_plane import cells_of
from boundary_lab.views.split.model import Node, Result
from boundary_lab.views.split.sweep import SLIDER, Sweep

MOST_BARS = 8
HIDDEN = Axis(0, 1, kind="hidden")


def cut_plot(result: Result, plane: Plane, sweep: Sweep | None, description: Text) -> Plot:
    node, data = result.node, result.node.data
    drawn = plane.train_drawn
    inside = np.isin(drawn, node.inside)
    layers: list[Layer] = [*_outside(node, plane), plane.marks(data.train[drawn[~inside]], alpha=0.22)]
    points = [plane.marks(data.train[drawn[inside]]), *plane.test_point_at(result.point)]
    # A new point can make another feature the best, which would swap the axes under the pen.
    handles = plane.handles({"feature": data.names[plane.across]}, validation=False)
    options: dict[str, Any] = {"handles": handles, "stacked_height": 280 if plane.up is not None else 150}
    if sweep is None:
        return plane.plot([*layers, *points], description, **options)
    if sweep.found.branch is not None:
        value, span = runs(SLIDER, (sweep.found.branch == 0) & sweep.is_binary)
        edges = np.arange(len(data.features[sweep.feature].values or ()) - 1) + 0.5
        layers += [
            Boxes(
                value - 0.5, value + 0.5, plane.y.low, plane.y.high, color="accent", fill=0.13, width=0, during=[span]
            ),
            Paths.segments(edges, plane.y.low, edges, plane.y.high, color="muted", width=1),
            Labels(value, plane.y.high, ["yes"] * len(value), dy=11, bold=True, during=[span]),
        ]
        return plane.plot([*layers, *points], description)
    cut, each = np.clip(sweep.found.threshold, plane.x.low, plane.x.high), sweep.during()
    low, high = (
        side[node.number] for side in node.tree.boxes(-2 if plane.up is None else plane.up, plane.y.low, plane.y.high)
    )
    left, right = (side[node.number] for side in node.tree.boxes(plane.across, plane.x.low, plane.x.high))
    inner, largest = np.clip(cut, left, right), sweep.found.sides.argmax(axis=0)
    for side, (start, end) in enumerate(((left, inner), (inner, right))):
        tint = np.where(sweep.rows[side] > 0, 0.15, 0.0)
        layers.append(
            Boxes(start, end, low, high, color=largest[side], fill=tint, width=0, during=[each, while_on(REGIONS)])
        )
    layers += [*points, Paths.segments(cut, low, cut, high, width=3, during=[each])]
    layers += [
        Labels(
            cut,
            high,
            [f"← {n:,} yes" for n in sweep.rows[0].tolist()],
            align="right",
            dx=-7,
            dy=12,
            bold=True,
            flip=False,
            during=[each],
        ),
        Labels(
            cut,
            high,
            [f"{n:,} no →" for n in sweep.rows[1].tolist()],
            align="left",
            dx=7,
            dy=12,
            bold=True,
            flip=False,
            during=[each],
        ),
    ]
    return plane.plot(layers, description, scrub=Scrub(SLIDER, cut), **options)


def counts_plot(node: Node, feature: int, sweep: Sweep | None, description: Text) -> Plot:
    """Class counts for each value of a category, in place of a plane."""
    about, data = node.data.features[feature], node.data
    counts = np.zeros((len(about.values or ()), data.n_classes), int)
    np.add.at(counts, (node.rows.x[:, feature].astype(int), node.rows.y), 1)
    codes = np.flatnonzero(counts.sum(axis=1))[:24]
    counts, names = counts[codes], [(about.values or ())[code] for code in codes]
    tall = 1 / max(len(codes), 4)
    top = 1 - tall * np.arange(len(codes))
    layers: list[Layer] = [
        *count_bars(counts, 0.24, 0.62 / counts.sum(axis=1).max(), top - 0.85 * tall, top - 0.15 * tall),
        Labels(0.23, top - tall / 2, names, align="right", size=14, fit=0.22, tall=0.95 * tall, avoid=False),
    ]
    if sweep and sweep.is_binary and sweep.found.branch is not None:
        for answer, name in enumerate(sweep.branch_names):
            row, span = runs(SLIDER, sweep.found.branch[:, codes] == answer)
            color = "muted" if answer else "accent"
            layers.append(
                Labels(
                    0.89,
                    top[row] - tall / 2,
                    [name] * len(row),
                    align="left",
                    size=14,
                    tall=0.95 * tall,
                    bold=not answer,
                    color=color,
                    avoid=False,
                    during=[span],
                )
            )
    numbers = {about.shown: names} | {
        f"{name} rows": [str(n) for n in counts[:, c]] for c, name in enumerate(data.shown_classes)
    }
    title = f"Rows for each value of {about.shown}" + " (the first 24)" * (len(codes) == 24)
    return Plot(
        area="plane",
        title=title,
        x=HIDDEN,
        y=HIDDEN,
        layers=layers,
        description=description,
        numbers=numbers,
        stacked_height=300,
    )


def gain_plot(sweep: Sweep, worded: Sweep, plane: Plane) -> Plot:
    """On the plane's own axis. Every feature shares one scale of gain, so that they compare."""
    node, gains, each = sweep.node, sweep.found.gain, sweep.during()
    x = np.clip(sweep.found.threshold, plane.x.low, plane.x.high)
    top = max(0.02, gains.max(), *(found.gain.max(initial=0) for found in node.candidates)) * 1.35
    y = Axis(-0.04 * top, top, "gain")
    # Gain changes only at a row's value. Between the points of a grid, it would show gains not on offer.
    outline = x, gains
    if node.rules.thresholds != "grid":
        steps = np.unique(node.rows.x[:, sweep.feature])
        steps = steps[np.unique(np.linspace(0, len(steps) - 1, 600).round()).astype(int)]
        between = node.ask(sweep.feature, steps[:-1] / 2 + steps[1:] / 2).gain
        outline = np.repeat([plane.x.low, *steps, plane.x.high], 2)[1:-1], np.repeat([0, *between, 0], 2)
    left, right = (side[node.number] for side in node.tree.boxes(plane.across, plane.x.low, plane.x.high))
    revealed, figures = [while_on(BEST)], [f"{gain:.3f}" for gain in gains.tolist()]
    some = slice(worded.first, worded.first + len(worded))
    texts = [f"gain {figure}" for figure in figures[some]]
    layers: list[Layer] = [
        Boxes([plane.x.low, right], [left, plane.x.high], y.low, y.high, color="muted", fill=0.22, width=0),
        Paths(*outline, color="valid", width=1.6, fill=0.1 * (node.rules.thresholds != "grid"), during=revealed),
        Marks(x, gains, color="valid", size=3 if len(sweep) < 80 else 0, during=revealed),
        Paths.segments(x, y.low, x, y.high, width=1.5, during=[each]),
        Marks(x, gains, color="valid", size=6, during=[each]),
        Labels(
            x[some], gains[some], texts, "left", 9, -12, color="valid", bold=True, size=14, during=[worded.during()]
        ),
    ]
    if (best := node.best_of_each[sweep.feature]) is not None:
        peak = node.candidates[sweep.feature][[best]]
        layers.append(Marks(peak.threshold, peak.gain, color="valid", size=9, hollow=True, width=2, during=revealed))
    numbers = {"question": sweep.questions, "gain": figures}
    axis = Axis(plane.x.low, plane.x.high, f"threshold on {plane.x.label}")
    description: Text = ["Gain against threshold. Now: ", worded.pick(texts)]
    return Plot(
        area="gain",
        x=axis,
        y=y,
        layers=layers,
        description=description,
        numbers=numbers,
        scrub=Scrub(SLIDER, x),
        stacked_height=160,
        zooms="x" if plane.zooms else "",
    )


def features_plot(sweep: Sweep) -> Plot:
    """A category has no axis to sweep along, so this compares it with the other features' best."""
    node = sweep.node
    by_ratio = node.rules.rank == "ratio"
    name = "gain ratio" if by_ratio else "gain"
    now = node.ratios(sweep.found) if by_ratio else sweep.found.gain
    best = {
        f: float((node.ratios(found) if by_ratio else found.gain)[i])
        for f, (found, i) in enumerate(zip(node.candidates, node.best_of_each, strict=True))
        if i is not None
    }
    shown = sorted({sweep.feature, *sorted(best, key=lambda f: -best[f])[: MOST_BARS - 1]})
    heights, x, own = (np.array([best.get(f, 0.0) for f in shown]), np.arange(len(shown)), shown.index(sweep.feature))
    others, each, revealed = np.flatnonzero(x != own), sweep.during(), [while_on(BEST)]
    layers: list[Layer] = [
        Boxes(x - 0.3, x + 0.3, 0, heights, color="valid", fill=0.12, width=1, during=revealed),
        Boxes(own - 0.3, own + 0.3, 0, now, color="valid", fill=0.8, width=0, during=[each]),
        Labels(own, now, [f"{value:.3f}" for value in now], dy=-10, color="valid", bold=True, during=[each]),
        Labels(
            others,
            heights[others],
            [f"{value:.3f}" for value in heights[others]],
            dy=-10,
            color="muted",
            during=revealed,
        ),
    ]
    names = [node.data.features[f].shown for f in shown]
    ticks: dict[float, str] = dict(enumerate(names))
    if len(best) >= MOST_BARS:  # only the leaders have a bar, so their names would give them away
        rivals = [ticks.pop(other) for other in others.tolist()]
        layers.append(Labels(others, heights[others], rivals, dy=-25, color="muted", fit=0.9 / len(x), during=revealed))
    return Plot(
        area="gain",
        x=Axis(-0.5, len(shown) - 0.5, "each feature's best question", "named", ticks),
        y=Axis(0, 1.3 * max(0.02, heights.max(), now.max()), name),
        layers=layers,
        description=[
            f"The {name} of each feature's best question. This question: ",
            Pick(SLIDER, [f"{value:.3f}" for value in now]),
        ],
        numbers={"feature": names, f"best {name}": [f"{value:.3f}" for value in heights]},
        stacked_height=170,
    )


def _outside(node: Node, plane: Plane) -> list[Layer]:
    """Greys all but the node's own rectangles: a polygon with holes."""
    if not node.number:
        return []
    cells = cells_of(node.tree, plane, sliced=False)
    own = cells[cells.node == node.number]
    boxes = np.column_stack([(plane.x.low, plane.x.high, plane.y.low, plane.y.high), own.sides])
    x, y = (
        np.vstack([boxes[corners], np.full(boxes.shape[1], np.nan)]).T.ravel()
        for corners in ([0, 1, 1, 0], [2, 2, 3, 3])
    )
    return [Paths(x, y, color="muted", fill=0.22, width=0)]
