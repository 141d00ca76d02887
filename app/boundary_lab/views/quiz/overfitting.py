"""A question on error against depth: where does overfitting begin?"""

from typing import Any

import numpy as np
from numpy.random import RandomState

from boundary_lab.datasets.catalogue import CATALOGUE
from boundary_lab.datasets.selection import select
from boundary_lab.evaluation.tree import fit_tree
from boundary_lab.ml.arrays import Floats
from boundary_lab.picture.layers import Boxes, Labels, Layer, Marks, Paths
from boundary_lab.picture.page import Axis
from boundary_lab.picture.text import percent
from boundary_lab.settings.shared import TreeSettings
from boundary_lab.views.quiz.figure import Figure, once_marked
from boundary_lab.views.quiz.question import Answer, Question

NOISES = {"circle": 0.12, "diagonal": 0.12}  # on these, about one sample in four gives a clear answer
ROWS, DEEPEST = 160, 14
CLEAR_DIP, CLEAR_RISE = 0.014, 0.05  # in validation error: to the runner-up, and to the full tree


def overfitting(random: RandomState) -> Question | None:
    name = list(NOISES)[random.randint(len(NOISES))]
    sample: dict[str, Any] = {"data": name, "rows": ROWS, "noise": NOISES[name], "seed": random.randint(10**6)}
    settings = TreeSettings(**sample)
    fit = fit_tree(select(CATALOGUE[name].load(settings), settings, [], measure=False), settings)
    train, validation, best = fit.scores.train_error, fit.scores.validation_error, fit.scores.best
    assert validation is not None and best is not None
    if not 2 <= best <= fit.deepest - 3 or fit.deepest > DEEPEST or not _turns_once(train, validation, best):
        return None
    return Question(
        topic="Spotting overfitting",
        given=f"One tree is grown on {len(fit.data.train)} noisy rows, and tested at each depth on "
        f"{len(fit.data.validation)} others.",
        asks="Which is the last depth before the tree starts to overfit?",
        hint="A model overfits when it gains on its training rows and loses on rows that it has not seen.",
        answer=Answer(best, f"depth {best}", slips={"least training error": int(train.argmin())}),
        solution=[
            f"Validation error is lowest at depth {best}, with {percent(validation[best])} wrong.",
            f"From there to depth {fit.deepest}, training error falls from {percent(train[best])} to "
            f"{percent(train[-1])}, while validation error ends up at {percent(validation[-1])}.",
            "The extra questions fit noise. Training error never rises with depth, so it cannot warn you.",
        ],
        figure=_curves(train, validation, best),
        shown_by={"view": "tree", **sample, "depth": best},
    )


def _turns_once(train: Floats, validation: Floats, best: int) -> bool:
    """The first rise in validation error must follow its lowest point, or two answers could be defended."""
    clear = (
        np.delete(validation, best).min() - validation[best] >= CLEAR_DIP
        and validation[-1] - validation[best] >= CLEAR_RISE
    )
    return bool(clear and (np.diff(validation[: best + 1]) < 0).all() and train[best + 1] < train[best])


def _curves(train: Floats, validation: Floats, best: int) -> Figure:
    depths, top = np.arange(len(train)), 1.16 * max(train.max(), validation.max())
    x = Axis(-0.5, len(depths) - 0.5, "depth", ticks={depth: str(depth) for depth in depths.tolist()})
    y = Axis(-0.025 * top, top, "error", ticks={at: percent(at) for at in np.arange(0, 0.93 * top, 0.1).tolist()})
    layers: list[Layer] = []
    for name, values, color in (("training", train, "train"), ("validation", validation, "valid")):
        layers += [
            Paths(depths, values, color=color, width=2.6),
            Marks(depths, values, color=color),
            Labels(x.high, values[-3:].max(), [name], align="right", dx=-8, dy=-17, color=color, bold=True, size=14),
        ]
    layers += once_marked(
        Boxes(best, x.high, y.low, y.high, color="wrong", fill=0.07, width=0),
        Marks(best, validation[best], color="valid", size=10, hollow=True, width=2),
        Labels(best, y.high, ["overfitting →"], align="left", dx=8, dy=14, color="wrong", bold=True),
    )
    facts = [
        f"Depth {d}: training error {percent(train[d])}, validation error {percent(validation[d])}." for d in depths
    ]
    return Figure(x, y, layers, facts, "")
