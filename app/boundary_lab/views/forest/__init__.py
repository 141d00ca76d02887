"""Forests: one tree is unstable, and the vote of many settles down."""

from boundary_lab.view import View
from boundary_lab.views.forest.draw import draw, siblings
from boundary_lab.views.forest.model import Settings, answer, compute, report

IDLE = {
    "bagging": ("max_features", "changed_sample"),
    "random-forest": ("changed_sample",),
    "none": ("max_features", "trees"),
}

VIEW = View(
    name="forest",
    title="From one tree to a forest",
    menu="Forest",
    topic="Trees",
    settings=Settings,
    compute=compute,
    report=report,
    draw=draw,
    draft=draw,
    has_grids=False,
    answer=answer,
    data="diagonal",
    own=("depth",),
    defaults={"depth": "full"},
    controls=("data", "criterion"),
    siblings=siblings,
    idle=lambda result: IDLE[result.settings.ensemble],
)
