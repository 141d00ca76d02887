"""A decision tree: raise the depth, and rectangles appear beside the diagram."""

from boundary_lab.view import View
from boundary_lab.views.tree.numbers import Settings, answer, compute, report
from boundary_lab.views.tree.picture import draw

VIEW = View(
    name="tree",
    title="Growing a decision tree",
    menu="Tree",
    topic="main",
    settings=Settings,
    compute=compute,
    report=report,
    draw=draw,
    answer=answer,
    data="rectangles",
    controls=("data", "criterion", "thresholds"),
    about_the_rows=("node", "cuts"),
)
