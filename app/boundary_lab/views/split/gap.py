"""Gain as a gap: under the impurity curve for two classes, and on top of stacked bars for more."""

from dataclasses import replace
from operator import sub

import numpy as np

from boundary_lab.ml.arrays import Floats
from boundary_lab.ml.impurity import entropy, gini, misclassification
from boundary_lab.picture.dials import Toggle, while_on
from boundary_lab.picture.layers import Boxes, Labels, Layer, Marks, Paths
from boundary_lab.picture.page import Axis, Plot
from boundary_lab.picture.text import worked
from boundary_lab.plots.questions import CRITERIA
from boundary_lab.views.split.sweep import Sweep

P = np.linspace(0, 1, 201)
SHARES = np.array([P, 1 - P])
CURVES = {"entropy": entropy(SHARES), "gini": gini(SHARES), "error": misclassification(SHARES)}
SYMBOLS = {"entropy": "H", "gini": "G", "error": "E"}


def overlays(criterion: str) -> list[tuple[Toggle, Floats]]:
    """The other criteria, on this one's scale."""
    if criterion == "entropy":
        curves = [("gini", "Gini", CURVES["gini"]), ("gini2", "Gini × 2", 2 * CURVES["gini"])]
    else:
        curves = [("entropy", "entropy ÷ 2", CURVES["entropy"] / 2), ("gini", "Gini", CURVES["gini"])]
    curves.append(("error", "misclassification", CURVES["error"]))
    return [(Toggle(name, f"Overlay {label}", on=False), values) for name, label, values in curves if name != criterion]


Gaps = list[tuple[list[str], str]]


def _gaps(sweep: Sweep) -> Gaps:
    """For each question, the parent's and the weighted impurity, and the gain, which is the one less the other."""
    parent = sweep.node.impurity
    return [worked(sub, (parent, parent - gain), gain, places=True) for gain in sweep.found.gain.tolist()]


def chord_plot(sweep: Sweep) -> Plot:
    node, each = sweep.node, sweep.during()
    criterion, gains = node.rules.criterion, sweep.found.gain
    top, parent_p = CURVES[criterion].max(), node.counts[1] / len(node.rows)
    # An empty side has no place on the curve. It goes under the parent, with no size.
    p = np.where(sweep.rows > 0, sweep.found.sides[1] / np.maximum(sweep.rows, 1), parent_p)
    height = np.where(sweep.rows > 0, sweep.impurities, node.impurity)
    weighted = node.impurity - gains
    layers: list[Layer] = [Paths(P, CURVES[criterion], width=2.6)]
    names: list[Layer] = []
    for place, (toggle, values) in zip((150, 125, 60), overlays(criterion), strict=False):
        layers.append(
            Paths(
                P,
                values,
                color="muted",
                width=1.6,
                dash=(2, 3) if "error" in toggle.name else (),
                during=[while_on(toggle)],
            )
        )
        names.append(
            Labels(
                P[place],
                values[place],
                [toggle.label.removeprefix("Overlay ")],
                dy=12,
                color="muted",
                during=[while_on(toggle)],
            )
        )
    layers += [
        Paths.segments(p[0], height[0], p[1], height[1], dash=(6, 4), width=1.8, during=[each]),
        Paths.segments(parent_p, weighted, parent_p, node.impurity, color="valid", width=8, during=[each]),
    ]
    gaps, inward = _gaps(sweep), 1 if parent_p < 0.5 else -1
    labels: list[Layer] = [
        Labels(
            parent_p, node.impurity, [f"parent {parent}" for (parent, _), _ in gaps], dy=-17, bold=True, during=[each]
        ),
        Labels(
            parent_p,
            node.impurity - np.maximum(gains / 2, 0.07 * top),
            [f"gain {gain}" for _, gain in gaps],
            align="left" if inward > 0 else "right",
            dx=11 * inward,
            color="valid",
            bold=True,
            size=16,
            during=[each],
        ),
    ]
    for side, name in enumerate(sweep.branch_names):
        some = np.flatnonzero(sweep.rows[side])
        size, during = np.rint(4 + 11 * np.sqrt(sweep.shares[side, some])), [sweep.during(some)]
        layers.append(Marks(p[side, some], height[side, some], size=size, color="accent", alpha=0.75, during=during))
        for leftward in (True, False):
            which = (p[side, some] < 0.5) == leftward
            frames, push = some[which], (size[which] + 5) * (-1 if leftward else 1)
            texts = [f"{name} {value:.3f}" for value in height[side, frames]]
            labels.append(
                Labels(
                    p[side, frames],
                    height[side, frames],
                    texts,
                    align="right" if leftward else "left",
                    dx=push,
                    dy=-5,
                    color="accent",
                    bold=True,
                    during=[sweep.during(frames)],
                )
            )
    layers += [
        Marks(parent_p, weighted, size=5, color="paper", during=[each]),
        Marks(parent_p, weighted, size=5, hollow=True, width=2, during=[each]),
        Marks(parent_p, node.impurity, size=5.5),
    ]
    labels.append(
        Labels(parent_p, weighted, [f"weighted {value}" for (_, value), _ in gaps], dy=17, color="muted", during=[each])
    )
    x = Axis(-0.04, 1.04, f"p, the share of {node.data.shown_classes[1]}")
    return _plot(
        sweep,
        gaps,
        x,
        Axis(-0.06 * top, 1.14 * top, CRITERIA[criterion].lower().replace("gini", "Gini")),
        [*layers, *labels, *names],
    )


def bars_plot(sweep: Sweep) -> Plot:
    """The parent's impurity beside its children's weighted impurities. The gain fills what is left."""
    node, each, gains = sweep.node, sweep.during(), sweep.found.gain
    parts = sweep.shares * sweep.impurities
    tops, top = np.cumsum(parts, axis=0), max(node.impurity, 0.1)
    layers: list[Layer] = [
        Boxes(-0.3, 0.3, 0, node.impurity, color="muted", fill=0.3, width=1.2),
        Boxes(0.55, 1.15, node.impurity - gains, node.impurity, color="valid", fill=0.85, width=1.2, during=[each]),
        Paths.segments(0.3, node.impurity, 0.55, node.impurity, dash=(4, 4), color="muted"),
        Labels(0, node.impurity, [f"parent {node.impurity:.3f}"], dy=-12, bold=True),
        Labels(
            1.15,
            node.impurity - gains / 2,
            [f"gain {gain:.3f}" for gain in gains],
            align="left",
            dx=8,
            color="valid",
            bold=True,
            size=16,
            during=[each],
        ),
    ]
    for side, name in enumerate(sweep.branch_names):
        some = np.flatnonzero((parts[side] > 0) | sweep.is_binary)
        during = [sweep.during(some)]
        texts = [f"{name}: {sweep.rows[side, i]:,}/{len(node.rows):,} × {sweep.impurities[side, i]:.3f}" for i in some]
        layers += [
            Boxes(
                0.55,
                1.15,
                (tops - parts)[side, some],
                tops[side, some],
                color="accent",
                fill=0.45 - 0.25 * (side % 2),
                width=1.2,
                during=during,
            ),
            Labels(
                1.15,
                (tops - parts / 2)[side, some],
                texts,
                align="left",
                dx=8,
                color="accent",
                bold=True,
                flip=False,
                fit=0.35,
                during=during,
            ),
        ]
    x = Axis(-0.45, 2.1, "", "named", {0: "before", 0.85: "after"})
    return _plot(
        sweep,
        _gaps(sweep),
        x,
        Axis(0, 1.14 * top, CRITERIA[node.rules.criterion].lower().replace("gini", "Gini")),
        layers,
    )


def _plot(sweep: Sweep, gaps: Gaps, x: Axis, y: Axis, layers: list[Layer]) -> Plot:
    said = [f"Impurity falls from {a} to a weighted {b}. The gap is the gain, {gain}." for (a, b), gain in gaps]
    numbers = {"question": sweep.questions, "weighted impurity": [weighted for (_, weighted), _ in gaps]}
    for side, name in enumerate(sweep.branch_names):
        numbers |= {
            f"{name}: rows": [f"{n:,}" for n in sweep.rows[side].tolist()],
            f"{name}: impurity": [f"{value:.3f}" for value in sweep.impurities[side].tolist()],
        }
    plot = Plot(area="gap", x=x, y=y, layers=layers, description=sweep.pick(said), numbers=numbers)
    return replace(plot, stacked_height=280)
