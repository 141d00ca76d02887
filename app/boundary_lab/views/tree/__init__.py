"""A decision tree: raise the depth, and rectangles appear beside the diagram."""

from boundary_lab.view import View
from boundary_lab.views.tree.model import Settings
from boundary_lab.views.tree.modes import answer, compute, draw, idle, report

VIEW = View(
    name="tree",
    title="Growing a decision tree",
    menu="Tree",
    topic="main",
    settings=Settings,
    compute=compute,
    report=report,
    draw=draw,
    draft=draw,
    has_grids=False,
    answer=answer,
    idle=idle,
    data="rectangles",
    controls=("data", "criterion", "thresholds"),
)
