"""The tree view either shows the greedy tree or, with `play`, lets a student grow their own."""

from collections.abc import Sequence

from boundary_lab.datasets.dataset import Dataset
from boundary_lab.ml.arrays import Floats
from boundary_lab.picture.page import Picture
from boundary_lab.picture.stages import Stage
from boundary_lab.view import Report
from boundary_lab.views.tree import model
from boundary_lab.views.tree.draw import draw as draw_greedy
from boundary_lab.views.tree.exercise import game
from boundary_lab.views.tree.exercise.aiming import draw_aiming
from boundary_lab.views.tree.exercise.game import Round
from boundary_lab.views.tree.exercise.links import IDLE, OFF
from boundary_lab.views.tree.exercise.verdict import draw_verdict

Outcome = model.Result | Round


def compute(settings: model.Settings, data: Dataset) -> Outcome:
    return model.compute(settings, data) if settings.play in OFF else game.replay(settings, data)


def report(outcome: Outcome) -> Report:
    return game.report(outcome) if isinstance(outcome, Round) else model.report(outcome)


def answer(outcome: Outcome, queries: Floats) -> list[Report]:
    return game.answer(outcome, queries) if isinstance(outcome, Round) else model.answer(outcome, queries)


def idle(outcome: Outcome) -> Sequence[str]:
    if not isinstance(outcome, Round):
        return ("picks",)
    is_at_the_node = not outcome.is_over and outcome.leaf.path == outcome.settings.node
    return IDLE if is_at_the_node else (*IDLE, "node")


def draw(outcome: Outcome, stage: Stage = Stage.FINAL) -> Picture:
    if isinstance(outcome, Round):
        return draw_verdict(outcome, stage) if outcome.is_over else draw_aiming(outcome, stage)
    return draw_greedy(outcome, stage)
