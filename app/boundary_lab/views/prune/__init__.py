"""Pruning: grow a tree in full, and then cut it back by cost-complexity or by reduced error."""

from boundary_lab.view import View
from boundary_lab.views.prune.draw import draw, siblings
from boundary_lab.views.prune.model import Settings, answer, compute, report

IDLE = {"cost-complexity": ("pruning_step",), "reduced-error": ("folds", "alpha")}

VIEW = View(
    name="prune",
    title="Pruning a tree",
    menu="Pruning",
    topic="Trees",
    settings=Settings,
    compute=compute,
    report=report,
    draw=draw,
    answer=answer,
    data="circle",
    own=("depth",),
    defaults={"depth": "full"},
    controls=("data", "criterion", "folds"),
    siblings=siblings,
    idle=lambda result: IDLE[result.settings.method],
)
