"""k-nearest neighbours: drag k, and the boundary recolours while the errors move."""

from boundary_lab.view import View
from boundary_lab.views.knn.draw import draw
from boundary_lab.views.knn.model import Settings, answer, compute, report

VIEW = View(
    name="knn",
    title="k-nearest neighbours",
    menu="k-NN",
    topic="main",
    settings=Settings,
    compute=compute,
    report=report,
    draw=draw,
    draft=draw,
    answer=answer,
    data="band",
    numbers_only=True,
    controls=("data", "metric", "scale"),
)
