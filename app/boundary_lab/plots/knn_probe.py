"""The test point: its neighbours, the ring through the k-th, and their vote.

Python answers ahead for a lattice of spots, which the pointer snaps to, and for the pinned point.
The lattice lies on values that are short to print.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from boundary_lab.evaluation.knn import KnnFit
from boundary_lab.evaluation.points import shortened
from boundary_lab.ml.arrays import Floats, Ints
from boundary_lab.ml.distance import Metric
from boundary_lab.ml.fast.knn import BATCH
from boundary_lab.ml.fast.voting import Vote
from boundary_lab.picture.dials import Pointer, one_each
from boundary_lab.picture.layers import Fan, Hotspots, Layer
from boundary_lab.picture.text import Pick, Text, class_name, html, inside
from boundary_lab.plots.knn_plane import FEW_EXTRA
from boundary_lab.plots.plane import Plane, point_text, test_point

POINTER = "spot"
MOST_SPOTS = 28 * 28
MOST_CLASSES_TALLIED = 4
TURN = np.linspace(0, 2 * np.pi, 73)
UNIT_BALLS = {
    "euclidean": np.column_stack([np.cos(TURN), np.sin(TURN)]),
    "manhattan": np.array([(1, 0), (0, 1), (-1, 0), (0, -1), (1, 0)], float),
    "chebyshev": np.array([(1, 1), (-1, 1), (-1, -1), (1, -1), (1, 1)], float),
}


@dataclass(frozen=True)
class Probe:
    spots: Floats  # (spots, features). A pinned point comes last
    pointer: Pointer
    hotspots: list[Hotspots]
    fan: Fan
    marker: list[Layer]
    where: Text  # the spot's coordinates
    tally: Text


def probe(fit: KnnFit, plane: Plane, point: list[float] | None, *, lattice: bool = True) -> Probe:
    data, model, ks = fit.data, fit.model, fit.ks
    pinned = data.pinned(point)
    spots_allowed = min(MOST_SPOTS, BATCH // max(model.depth(ks), 1)) if lattice else 1
    across = int(spots_allowed**0.5) if plane.up is not None else min(spots_allowed, 120)
    up = across if plane.up is not None else 1
    wide, tall = plane.seen_x, plane.seen_y
    half_x, half_y = (wide.high - wide.low) / across / 2, (tall.high - tall.low) / up / 2
    x, y = (axis.ravel() for axis in np.meshgrid(wide.centres(across), tall.centres(up)))
    hotspots = Hotspots(POINTER, x - half_x, x + half_x, y - half_y, y + half_y, np.arange(len(x)))
    x, y = (np.array([shortened(at, half / 2) for at in side.tolist()]) for side, half in ((x, half_x), (y, half_y)))
    if pinned is not None:
        x, y = np.append(x, pinned[0, 0]), np.append(y, 0.5 if plane.up is None else pinned[0, 1])
    spots = data.on_plane(np.column_stack([x, y]))

    drawn = int(ks[ks <= FEW_EXTRA][-1])
    found = model.nearest(spots, max(drawn, model.depth(ks)))
    vote = model.vote(spots, ks, found)
    targets, members = np.unique(found.index[:drawn].T, return_inverse=True)
    weighted = model.rules.weights != "uniform"
    reach = np.where(ks <= len(found.distance), found.distance[np.minimum(ks, len(found.distance)) - 1].T, 0)
    fan = Fan(
        POINTER,
        "k",
        x,
        y,
        *plane.positions(data.train[model.order[targets]]),
        members,
        np.where(ks <= drawn, ks, 0),
        model.weigh(found.distance[:drawn]).T if weighted else None,
        **_outline(model.metric, plane, spots, reach),
    )
    return Probe(
        spots,
        Pointer(POINTER, len(x), [-1 if pinned is None else len(x) - 1]),
        [hotspots] if lattice else [],
        fan,
        test_point(x, y, [one_each(POINTER, len(x))]),
        Pick(POINTER, [point_text(spot) for spot in spots]),
        _tally(vote, fit, weighted),
    )


def _outline(metric: Metric, plane: Plane, spots: Floats, reach: Floats) -> dict[str, Any]:
    """The neighbourhood in its true shape. A slice through more features has none that passes through the k-th."""
    if len(metric.varies) > 2 or not metric.varies.all():
        return {}
    if metric.name != "cosine":
        if plane.up is not None:
            return {"ring": UNIT_BALLS[metric.name] * metric.spread, "reach": reach}
        tall = 1 / max(float(reach[reach > 0].min(initial=1e300)), float(reach.max()) / 4000, 1e-300)
        return {"ring": UNIT_BALLS["chebyshev"] * [metric.spread[0], tall], "reach": reach}
    if plane.up is None:
        return {}
    # Cosine distance is an angle at the origin, so the neighbourhood is a wedge.
    along, upward = metric.scaled(list(spots.T))
    edges = np.arctan2(upward, along)[:, None, None] + np.arccos(np.clip(1 - reach, -1, 1))[..., None] * [-1, 1]
    stretch = metric.spread / [plane.x.high - plane.x.low, plane.y.high - plane.y.low]
    return {"apex": tuple(metric.centre), "angles": np.arctan2(np.sin(edges) * stretch[1], np.cos(edges) * stretch[0])}


def _tally(vote: Vote, fit: KnnFit, weighted: bool) -> Text:
    """The leading classes with their votes, and the verdict."""
    names, follows = fit.data.shown_classes, (POINTER, "k")
    named = [class_name(c, names) for c in range(len(names))]
    amounts: Ints = np.rint(100 * vote.shares()).astype(int) if weighted else vote.tally.astype(int)
    amounts = amounts.transpose(1, 2, 0).reshape(len(names), -1)
    which = np.broadcast_to(np.arange(len(names))[:, None], amounts.shape)
    if len(names) > MOST_CLASSES_TALLIED:
        which = np.argsort(-amounts, axis=0, kind="stable")[: MOST_CLASSES_TALLIED - 1]
        leading = np.take_along_axis(amounts, which, axis=0)
        amounts = np.vstack([leading, amounts.sum(axis=0) - leading.sum(axis=0)])
        which = np.vstack([which, np.full(which.shape[1], len(names))])
    parts: list[Text] = []
    for classes, votes in zip(which, amounts, strict=True):
        occurs = np.bincount(votes) > 0
        counts = [html("<b>{}</b> for ", f"{n:,}" + "%" * weighted) for n in np.flatnonzero(occurs)]
        count, name = Pick(follows, counts, (np.cumsum(occurs) - 1)[votes]), Pick(follows, [*named, "others"], classes)
        entry = inside("span", count, name, css="votes")
        parts.append(entry if len(names) <= 2 else Pick(follows, ["", entry], (votes > 0).astype(np.uint8)))
    verdicts = [html("→ predicts <b>{}</b>{}", name, tie) for tie in ("", ", settled by a tie rule") for name in named]
    return [
        *parts,
        html('<span class="votes">'),
        Pick(follows, verdicts, (vote.winner + len(names) * vote.tied).T.ravel()),
        html("</span>"),
    ]
