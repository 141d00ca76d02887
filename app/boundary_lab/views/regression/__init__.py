"""Predicting a number: the neighbours' mean, a weighted mean, a local line, or a tree's steps."""

from boundary_lab.view import View
from boundary_lab.views.regression.draw import draw, siblings
from boundary_lab.views.regression.model import Settings, answer, compute, idle, report

VIEW = View(
    name="regression",
    title="Predicting a number",
    menu="Regression",
    topic="Both",
    settings=Settings,
    compute=compute,
    report=report,
    draw=draw,
    draft=draw,
    has_grids=False,
    answer=answer,
    siblings=siblings,
    idle=idle,
    data="wave",
    label="measurement",
    controls=("data", "label", "features"),
    unused=("ties", "criterion", "purity", "rank"),
)
