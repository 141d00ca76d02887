"""The exercise as text in a link.

A question is `feature:threshold`, with features counted from 0, or for a category `feature:0_2`, the values
that answer yes. `picks` lists the cuts made, each as `path:question`. `play` is the question being aimed.
"""

from collections.abc import Sequence

from boundary_lab.ml.manual_tree import Question
from boundary_lab.settings.text import number, written

START, DONE = "1", "done"
TITLE = "You pick the split"
STOPPING = ("min_leaf", "min_split", "min_gain", "purity")
IDLE = (*STOPPING, "alpha", "folds", "resamples", "rank", "branches", "cuts", "point")
OFF = (None, "", "0")


def question_code(question: Question) -> str:
    return f"{question.feature}:{'_'.join(map(written, question.values))}"


def picks_code(picks: Sequence[tuple[str, Question]]) -> str:
    return ",".join(f"{path}:{question_code(question)}" for path, question in picks)


def read_question(text: str) -> Question:
    """Raises ValueError. A feature with nothing after its colon has no values."""
    feature, values = text.split(":")
    if not feature.isdecimal():
        raise ValueError(text)
    return Question(int(feature), tuple(map(number, values.split("_"))) if values else ())
