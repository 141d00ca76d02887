"""A question on a linear classifier: the 0-1 loss of a given w."""

import numpy as np
from numpy.random import RandomState

from boundary_lab.ml import linear
from boundary_lab.ml.arrays import Floats
from boundary_lab.picture.layers import Labels, Layer, Paths
from boundary_lab.picture.page import Axis
from boundary_lab.picture.text import figure, html
from boundary_lab.views.quiz.figure import once_marked
from boundary_lab.views.quiz.points import HEIGHT, WIDTH, Points, rings, scatter, spot_text
from boundary_lab.views.quiz.question import Question, share_answer

CORNER = (-WIDTH // 2, -HEIGHT // 2)
LEAST_APART = 1.2  # from the arrow's label to any point


def loss(random: RandomState) -> Question | None:
    spots = scatter(random, random.randint(6, 11)) + CORNER
    w, n = random.randint(1, 4, 2) * random.choice([-1.0, 1.0], 2), len(spots)
    scores, name_at = spots @ w, w * (1 + 0.45 / np.hypot(*w))
    # No point lies on the line, so the answer is the same whatever a course takes sign(0) to be.
    if not scores.all() or np.hypot(*(spots - name_at).T).min() < LEAST_APART:
        return None
    positive = (scores > 0) ^ (random.random_sample(n) < 0.3)
    points, line = Points(spots, positive.astype(int), ("-1", "+1"), corner=CORNER), np.append(w, 0)[None]
    train = points.data.train
    wrong = train[linear.says_positive(line, train.x, "negative")[0] != train.y]
    if not 0 < len(wrong) < n / 2 or min(positive.sum(), (~positive).sum()) < 2:
        return None
    swapped = linear.mistakes(line[:, [1, 0, 2]], train.x, 2 * train.y - 1, "negative")[0]
    slips = {"accuracy": 1 - len(wrong) / n, "a count, not a share": len(wrong)}
    slips |= {"w1 and w2 swapped": swapped / n} if w[0] != w[1] else {}
    lines = [
        html("{} scores {}, but is {}.", spot_text(spot), figure(spot @ w), points.named(y))
        for spot, y in zip(wrong.x, wrong.y, strict=True)
    ]
    formula = f"{figure(w[0])} × x1 {'+' if w[1] > 0 else '−'} {figure(abs(w[1]))} × x2"
    return Question(
        topic="The 0-1 loss",
        given=f"A linear classifier predicts sign(wᵀx), with no intercept. There are {n} training points.",
        asks=f"With w = {spot_text(w)}, what is the 0-1 loss, as a share of the points?",
        hint="Work out wᵀx for each point. The point is a mistake if the sign of that is not its label.",
        answer=share_answer(len(wrong), n, slips),
        solution=[f"A point's score is wᵀx = {formula}.", *lines, f"The other {n - len(wrong)} have the right sign."],
        figure=points.plane(
            under=[*once_marked(*_sides(w, *points.axes), rings(wrong)), *_arrow(w, name_at, *points.axes)]
        ),
        shown_by=points.link("linear", w=w.tolist()),
    )


def _arrow(w: Floats, name_at: Floats, x: Axis, y: Axis) -> list[Layer]:
    """From the origin, which two lines mark."""
    along = 0.35 * w / np.hypot(*w)
    across = along[::-1] * [0.4, -0.4]
    head = np.array([w, w - along + across, w - along - across, w])
    return [
        Paths.segments([x.low, 0], [0, y.low], [x.high, 0], [0, y.high], color="muted", width=1),
        Paths.segments(0, 0, *(w - along), width=2.6),
        Paths(head[:, 0], head[:, 1], fill=1),
        Labels(name_at[0], name_at[1], ["w"], bold=True, size=15),
    ]


def _sides(w: Floats, x: Axis, y: Axis) -> list[Layer]:
    """The plane's two halves, each tinted by the class that it predicts, and the line between them."""
    end = np.array([-w[1], w[0]]) * min(x.high / abs(w[1]), y.high / abs(w[0]))
    corners = np.array([(across, up) for across in (x.low, x.high) for up in (y.low, y.high)])
    outline = np.vstack([end, -end, corners[corners @ w > 0]])
    half = outline[np.argsort(np.arctan2(outline @ end, outline @ w))]
    return [
        Paths.of([tuple(-half.T), tuple(half.T)], color=np.arange(2), fill=0.14, width=0),
        Paths.segments(*end, *-end, width=2),
    ]
