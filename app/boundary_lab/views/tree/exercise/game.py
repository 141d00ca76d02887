"""One round, replayed from its link: the student's cuts, their tree, and how it compares with the greedy one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from boundary_lab.datasets.dataset import Dataset
from boundary_lab.errors import out_of_range
from boundary_lab.evaluation.nodes import report_nodes, report_walks
from boundary_lab.ml.arrays import Floats, Ints
from boundary_lab.ml.fast.growing import grow
from boundary_lab.ml.fast.splits import TreeRules
from boundary_lab.ml.fast.tree import Tree
from boundary_lab.ml.manual_tree import Leaf, Question, picked_tree
from boundary_lab.view import Report
from boundary_lab.views.tree.exercise.links import DONE, START, picks_code, read_question
from boundary_lab.views.tree.model import Settings

MOST_CUTS = 60


@dataclass(frozen=True)
class Cut:
    leaf: Leaf
    question: Question
    gain: float
    best: Question  # what greedy would have asked of the same rows
    best_gain: float


@dataclass(frozen=True)
class Entrant:
    """A tree's record under each depth limit."""

    tree: Tree
    depth: Ints
    questions: Ints
    train_wrong: Ints
    validation_wrong: Ints | None

    @classmethod
    def of(cls, tree: Tree, data: Dataset, limits: int) -> "Entrant":
        amounts = np.ones(len(tree), int), tree.training_mistakes, tree.mistakes(data.validation.x, data.validation.y)
        leaves, train, validation = (tree.along(tree.depth + 1, amount, limits) for amount in amounts)
        depth = np.minimum(np.arange(limits), tree.depth[-1])
        return cls(tree, depth, leaves - 1, train, validation if len(data.validation) else None)

    def standing(self, limit: int) -> tuple[int, int, int]:
        """Lower is better: mistakes decide, then depth, then questions."""
        wrong = self.train_wrong if self.validation_wrong is None else self.validation_wrong
        return int(wrong[limit]), int(self.depth[limit]), int(self.questions[limit])

    def report(self, limit: int) -> Report:
        return {
            "depth": self.depth[limit],
            "questions": self.questions[limit],
            "train_wrong": self.train_wrong[limit],
            "validation_wrong": None if self.validation_wrong is None else self.validation_wrong[limit],
        }


@dataclass(frozen=True)
class Round:
    settings: Settings
    data: Dataset
    cuts: Sequence[Cut]
    tree: Tree
    open: Sequence[Leaf]  # the leaves that can still be cut, from left to right
    aim: Question | None

    @property
    def is_over(self) -> bool:
        return not self.open or (self.settings.play == DONE and bool(self.cuts))

    @property
    def leaf(self) -> Leaf:
        """The one being cut: the student's choice, or else the first."""
        return next((leaf for leaf in self.open if leaf.path == self.settings.node), self.open[0])

    @property
    def picks(self) -> list[tuple[str, Question]]:
        return [(cut.leaf.path, cut.question) for cut in self.cuts]

    @cached_property
    def entrants(self) -> tuple[Entrant, Entrant]:
        """The student's tree, and the greedy one."""
        greedy = grow(self.data.examples, self.tree.rules)
        limits = max(len(self.tree.levels), len(greedy.levels))
        return Entrant.of(self.tree, self.data, limits), Entrant.of(greedy, self.data, limits)

    @property
    def limit(self) -> int:
        """The depth at which both trees are cut off to be compared."""
        return min(self.settings.depth, len(self.entrants[0].depth) - 1)

    def winner(self, limit: int) -> str:
        yours, greedy = (entrant.standing(limit) for entrant in self.entrants)
        return "you" if yours < greedy else "greedy" if greedy < yours else "draw"


def replay(settings: Settings, data: Dataset) -> Round:
    # No stopping rules, and two branches a question: both players have the same moves.
    rules = TreeRules(settings.criterion, settings.thresholds, settings.test)
    root = Leaf(data.examples, rules, "", np.arange(len(data.train)))
    leaves, cuts = {"": (root, root.best())}, list[Cut]()
    for text in settings.picks or ():
        path, question = _read_pick(text, data)
        leaf, best = leaves.pop(path, (root, None))
        sides = leaf.divided(question)
        if best is None or not all(len(side.rows) for side in sides) or len(cuts) == MOST_CUTS:
            raise out_of_range("picks", text, f"at most {MOST_CUTS} cuts, each of which divides a mixed leaf")
        cuts.append(Cut(leaf, question, float(leaf.score(question).gain[0]), *best))
        leaves |= {side.path: (side, side.best()) for side in sides}
    left_to_right = [leaves[path] for path in sorted(leaves, reverse=True)]
    still_open = [leaf for leaf, best in left_to_right if best and len(cuts) < MOST_CUTS]
    tree = picked_tree(data.examples, rules, [(cut.leaf, cut.question) for cut in cuts])
    return Round(settings, data, cuts, tree, still_open, _read_aim(settings.play or START))


def _read_pick(text: str, data: Dataset) -> tuple[str, Question]:
    refusal = out_of_range("picks", text, "cuts such as yn:0:2.5, each a path, a feature's number and a threshold")
    path, _, rest = text.partition(":")
    try:
        question = read_question(rest)
    except ValueError:
        raise refusal from None
    if question.feature >= len(data.features):
        raise refusal
    if data.features[question.feature].values is None and len(question.values) != 1:
        raise refusal
    return path, question


def _read_aim(text: str) -> Question | None:
    try:
        return None if text in (START, DONE) else read_question(text)
    except ValueError:
        raise out_of_range("play", text, f"0, {START}, {DONE}, or a question such as 0:2.5") from None


def report(game: Round) -> Report:
    yours, greedy = game.entrants
    cuts = [
        {"path": cut.leaf.path, "rows": len(cut.leaf.rows), **_described(game.data, cut.question), "gain": cut.gain}
        | {"best": _described(game.data, cut.best) | {"gain": cut.best_gain}}
        for cut in game.cuts
    ]
    return {
        "settings": {"play": game.settings.play, "picks": picks_code(game.picks)},
        "cuts": cuts,
        "open": [leaf.path for leaf in game.open],
        "nodes": report_nodes(game.tree, game.data, game.tree.to_depth(game.limit)),
        "yours": yours.report(game.limit),
        "greedy": greedy.report(game.limit),
        "winner": game.winner(game.limit),
    }


def _described(data: Dataset, question: Question) -> Report:
    feature = data.features[question.feature]
    if feature.values is None:
        return {"feature": feature.name, "threshold": question.values[0]}
    return {"feature": feature.name, "threshold": None, "subset": yes_names(feature.values, question)}


def yes_names(values: Sequence[str], question: Question) -> list[str]:
    return [name for code, name in enumerate(values) if code in question.values]


def answer(game: Round, queries: Floats) -> list[Report]:
    return report_walks(game.tree, game.data, game.tree.to_depth(game.limit), queries)
