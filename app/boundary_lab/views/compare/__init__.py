"""k-NN and a tree on the same points: where they disagree, and what a change of units does to each."""

from boundary_lab.view import View
from boundary_lab.views.compare.draw import draw, siblings
from boundary_lab.views.compare.model import Settings, answer, compute, report

VIEW = View(
    name="compare",
    title="k-NN against a tree",
    menu="Compare",
    topic="Both",
    settings=Settings,
    compute=compute,
    report=report,
    draw=draw,
    draft=draw,
    answer=answer,
    siblings=siblings,
    data="band",
    defaults={"k": "5"},
    own=("point",),  # it is in the units of the stretched plane
    numbers_only=True,
    controls=("data", "scale"),
    unused=("branches",),
)
