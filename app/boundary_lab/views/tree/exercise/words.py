"""What both screens of the exercise say: questions, the list of cuts, and the buttons that go back."""

import numpy as np

from boundary_lab.datasets.dataset import Dataset
from boundary_lab.ml.impurity import TIE
from boundary_lab.ml.manual_tree import Leaf, Question
from boundary_lab.picture.text import Text, button, html, inside
from boundary_lab.plots.questions import SIGNS, subset_text, threshold_text, tree_conventions
from boundary_lab.views.tree.exercise.game import Round, yes_names
from boundary_lab.views.tree.exercise.links import picks_code, question_code


def question_text(data: Dataset, leaf: Leaf, question: Question) -> str:
    feature = data.features[question.feature]
    if feature.values is not None:
        return f"{feature.shown}{subset_text(yes_names(feature.values, question))}?"
    values, yes = leaf.column(question.feature), leaf.says_yes(question)
    gap = float(values.max(where=yes, initial=-np.inf)), float(values.min(where=~yes, initial=np.inf))
    return f"{feature.shown} {SIGNS[leaf.rules.test][0]} {threshold_text(question.values[0], *gap)}?"


def cuts_table(game: Round) -> Text:
    """Each cut's gain beside the best that its leaf offered, newest first."""
    wraps = '<td style="white-space:normal">{}</td>'  # a category's question can be long
    row = '<tr><th scope="row">{}</th>' + wraps + '<td><b class="valid">{}</b></td><td>{}</td>' + wraps + "</tr>"
    rows = [
        html(
            row,
            number,
            question_text(game.data, cut.leaf, cut.question),
            f"{cut.gain:.3f}",
            f"{cut.best_gain:.3f}",
            "✓ yours" if cut.gain >= cut.best_gain - TIE else question_text(game.data, cut.leaf, cut.best),
        )
        for number, cut in enumerate(game.cuts, 1)
    ]
    heads = [html('<th scope="col">{}</th>', name) for name in ("Cut", "You asked", "Gain", "Best", "Best question")]
    return inside("table", inside("tr", heads), rows[::-1], css="columns")


def undo_button(game: Round) -> Text:
    """Takes the last cut back, and leaves it aimed where it was."""
    if not game.cuts:
        return ""
    *earlier, (path, question) = game.picks
    return button("Undo", picks=picks_code(earlier), node=path, play=question_code(question))


def leave_button(css: str = "") -> Text:
    return button("Leave the exercise", css, play="", picks="", node="")


def conventions(game: Round) -> str:
    return tree_conventions(game.tree.rules, game.data) + " Neither tree has stopping rules or pruning."
