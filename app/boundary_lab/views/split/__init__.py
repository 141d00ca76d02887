"""One split: sweep a threshold, and see gain as the gap between the impurity curve and its chord."""

from boundary_lab.view import View
from boundary_lab.views.split.draw import draw, siblings
from boundary_lab.views.split.model import Settings, compute, report

VIEW = View(
    name="split",
    title="Choosing a split",
    menu="Split",
    topic="main",
    settings=Settings,
    compute=compute,
    report=report,
    draw=draw,
    draft=draw,
    has_grids=False,
    siblings=siblings,
    idle=lambda _: ("min_split", "min_gain", "purity"),  # they say whether to ask, and not what
    data="rectangles",
    controls=("data", "criterion", "thresholds"),
)
