"""The tree view either shows the greedy tree or, with `play`, lets a student grow their own."""

from boundary_lab.datasets.dataset import Dataset
from boundary_lab.ml.arrays import Floats
from boundary_lab.picture.page import Picture
from boundary_lab.view import Report
from boundary_lab.views.tree import numbers, picture
from boundary_lab.views.tree.exercise import game
from boundary_lab.views.tree.exercise.aiming import draw_aiming
from boundary_lab.views.tree.exercise.game import Round
from boundary_lab.views.tree.exercise.links import OFF
from boundary_lab.views.tree.exercise.verdict import draw_verdict

Outcome = numbers.Result | Round


def compute(settings: numbers.Settings, data: Dataset) -> Outcome:
    return numbers.compute(settings, data) if settings.play in OFF else game.replay(settings, data)


def report(outcome: Outcome) -> Report:
    return game.report(outcome) if isinstance(outcome, Round) else numbers.report(outcome)


def answer(outcome: Outcome, queries: Floats) -> list[Report]:
    return game.answer(outcome, queries) if isinstance(outcome, Round) else numbers.answer(outcome, queries)


def draw(outcome: Outcome) -> Picture:
    if isinstance(outcome, Round):
        return draw_verdict(outcome) if outcome.is_over else draw_aiming(outcome)
    return picture.draw(outcome)
