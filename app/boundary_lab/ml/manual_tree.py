"""A tree whose questions a person picks, one leaf at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from boundary_lab.ml.arrays import Bools, Floats, Ints
from boundary_lab.ml.fast.choosing import Examples, Level, Questions, candidates, usable
from boundary_lab.ml.fast.growing import build, grow_many
from boundary_lab.ml.fast.splits import (
    Candidates,
    TreeRules,
    answers_yes,
)
from boundary_lab.ml.fast.tree import Tree


@dataclass(frozen=True)
class Question:
    feature: int
    values: tuple[float, ...]  # a number's threshold, or the values of a category that answer yes


@dataclass(frozen=True)
class Leaf:
    """Some of the training rows, and the questions that would divide them."""

    examples: Examples
    rules: TreeRules
    path: str  # its answers from the root, such as "yn"
    rows: Ints

    def column(self, feature: int) -> Floats:
        return np.asarray(self.examples.x[self.rows, feature])

    def offers(self, feature: int) -> Candidates:
        """The candidates that a greedy tree would weigh up."""
        found = candidates(self.examples, self.rules, self.rows, feature)
        return found[np.flatnonzero(usable(found.rows(self.rules.criterion), self.rules))]

    def score(self, question: Question) -> Candidates:
        return candidates(self.examples, self.rules, self.rows, question.feature, np.array(question.values))

    def best(self) -> tuple[Question, float] | None:
        """The greedy question and its gain. None if the leaf is pure, or nothing divides it."""
        stump = grow_many(self.examples, replace(self.rules, max_depth=1), [self.rows])[0]
        if not stump.asks[0]:
            return None
        values = np.flatnonzero(stump.branch[0] == 0).astype(float) if stump.branch else stump.threshold[:1]
        question = Question(int(stump.feature[0]), tuple(values.tolist()))
        return question, float(self.score(question).gain[0])

    def says_yes(self, question: Question) -> Bools:
        values = self.column(question.feature)
        if self.examples.values_of(question.feature):
            return np.isin(values, question.values)
        return answers_yes(values, question.values[0], self.rules.test)

    def divided(self, question: Question) -> list["Leaf"]:
        yes = self.says_yes(question)
        sides = ("y", self.rows[yes]), ("n", self.rows[~yes])
        return [Leaf(self.examples, self.rules, self.path + answer, rows) for answer, rows in sides]


def question_at(feature: int, found: Candidates, i: int) -> Question:
    if found.branch is None:
        return Question(feature, (float(found.threshold[i]),))
    return Question(feature, tuple(np.flatnonzero(found.branch[i] == 0).astype(float).tolist()))


def picked_tree(examples: Examples, rules: TreeRules, picks: Sequence[tuple[Leaf, Question]]) -> Tree:
    """The tree that asks each question at its leaf, and nothing else."""

    def choose(level: Level) -> Questions:
        asked = Questions.none(len(level.impurity))
        node_of_row = np.zeros(len(examples.y), np.intp)
        node_of_row[level.orders[0]] = level.runs.node
        for leaf, question in picks:
            if len(leaf.path) == level.depth[0]:
                node, found = int(node_of_row[leaf.rows[0]]), leaf.score(question)
                asked.feature[node], asked.threshold[node] = question.feature, found.threshold[0]
                if found.branch is not None:
                    asked.branch[node] = found.branch[0]
        return asked

    return build(examples, rules, [np.arange(len(examples.y))], choose)[0]
