"""The cost of one prediction: drag n, and count what brute force, a k-d tree and a decision tree do."""

from boundary_lab.settings.shared import GrowthSettings
from boundary_lab.settings.text import own_names
from boundary_lab.view import View
from boundary_lab.views.cost.draw import draw, siblings
from boundary_lab.views.cost.model import Settings, compute, report

IDLE = {"n": {"search_d"}, "d": {"n", *own_names(GrowthSettings)}}

VIEW = View(
    name="cost",
    title="The cost of one prediction",
    menu="Cost",
    topic="Neighbours",
    settings=Settings,
    compute=compute,
    report=report,
    draw=draw,
    draft=draw,
    has_grids=False,
    siblings=siblings,
    idle=lambda result: IDLE[result.settings.grow],
    data="moons",
    numbers_only=True,
    controls=("data", "k", "scale"),
    unused=("metric", "bandwidth", "branches"),
)
