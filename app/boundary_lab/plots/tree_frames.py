"""A tree that grows or shrinks along a slider, and the readouts that go with it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from boundary_lab.datasets.dataset import Dataset
from boundary_lab.evaluation.nodes import step_name
from boundary_lab.ml.arrays import Bools, Floats, Ints
from boundary_lab.ml.cancellation import checked
from boundary_lab.ml.fast.tree import Tree
from boundary_lab.picture.dials import Pointer, Span
from boundary_lab.picture.page import Card
from boundary_lab.picture.text import Items, Pick, Text, button, class_name, copyable, html, inside
from boundary_lab.plots.drafts import pick_of_some
from boundary_lab.plots.questions import Wording

POINTER = "node"
MOST_RULES = 300
BLANK = "BLANK"  # marks where a button follows the dials


@dataclass(frozen=True)
class TreeFrames:
    """Each node asks its question from frame `first` to frame `last`, inside its parent's span.

    Either every span runs to the last frame, and the tree grows, or every span starts at 0, and it shrinks.
    """

    tree: Tree
    data: Dataset
    slider: str
    count: int
    first: Ints
    last: Ints
    only: int | None = None  # the one frame that a draft lays out and words

    @classmethod
    def growing(cls, tree: Tree, data: Dataset, slider: str, count: int, asks_from: Ints) -> Self:
        return cls(tree, data, slider, count, np.minimum(asks_from, count), np.full(len(tree), count - 1))

    @classmethod
    def shrinking(cls, tree: Tree, data: Dataset, slider: str, count: int, asks_until: Ints) -> Self:
        """`asks_until` is the last frame in which a node asks, or −1."""
        return cls(tree, data, slider, count, np.zeros(len(tree), int), asks_until)

    @cached_property
    def words(self) -> Wording:
        return Wording(self.tree, self.data)

    @property
    def drawn(self) -> range:
        return range(self.count) if self.only is None else range(self.only, self.only + 1)

    def pick(self, texts: Sequence[Text]) -> Pick:
        """One text for each frame that is drawn."""
        return pick_of_some(self.slider, texts, self.drawn, self.count)

    def asks(self, frame: int) -> Bools:
        return np.asarray((self.first <= frame) & (frame <= self.last))

    @cached_property
    def present(self) -> tuple[Ints, Ints]:
        """Each node's first and last frame in the tree."""
        first, last = self.first[self.tree.parent], self.last[self.tree.parent]
        first[0], last[0] = 0, self.count - 1
        return first, last

    @cached_property
    def as_leaf(self) -> tuple[Ints, Ints]:
        """Each node's first and last frame as a leaf."""
        first, last = self.present
        asks = self.first <= self.last
        later = asks & (self.first == first) & (self.last < last)
        return np.where(later, self.last + 1, first), np.where(asks & ~later, self.first - 1, last)

    @cached_property
    def in_sight(self) -> Bools:
        """The nodes that need words and marks: all of them, or those of a draft's frame."""
        return np.ones(len(self.tree), bool) if self.only is None else self.tree.present(self.asks(self.only))

    def span(self, frames: tuple[Ints, Ints], nodes: Ints) -> Span:
        return Span(self.slider, frames[0][nodes], frames[1][nodes])

    def leaves_of(self, x: Floats) -> Ints:
        """(frames, rows): the leaf that each row falls in."""
        if self.first.any():
            return self.tree.leaves_along(x, self.first, self.count)
        # Read backwards, a tree that shrinks is one that grows.
        return self.tree.leaves_along(x, self.count - 1 - self.last, self.count)[::-1]

    def pointer(self, point: Floats | None, node: int | None) -> Pointer:
        """Rests on the test point's leaf, or else on the chosen node for as long as the tree has it."""
        number = self.tree.preorder[0]
        if point is not None:
            return Pointer(POINTER, len(number), number[self.leaves_of(point)[:, 0]], self.slider)
        rest = np.full(self.count, -1)
        for step in self.tree.ancestry(node) if node else []:
            rest[self.present[0][step] : self.present[1][step] + 1] = number[step]
        return Pointer(POINTER, len(number), rest, self.slider)

    def on_the_way(self, nodes: Ints) -> Span:
        """While the pointer is at one of these nodes, or below it."""
        number, last = self.tree.preorder
        return Span(POINTER, number[nodes], last[nodes])

    def rule_of_pointer(self, *, explain: bool = True) -> Text:
        """The path to the node under the pointer, read out as a rule. `explain` adds "Why this cut?"."""
        tree, words = self.tree, self.words
        nodes = tree.left_to_right
        children = nodes[self.in_sight[nodes]][1:]
        steps = [("If " if tree.depth[n] == 1 else " and ") + words.condition(n) for n in checked(children.tolist())]
        _, alike, support = np.unique(
            (self.in_sight * (tree.rows.astype(np.int64) << 32 | tree.counts.max(axis=1, initial=0)))[nodes],
            return_index=True,
            return_inverse=True,
        )
        if self.data.classes:
            names = [class_name(c, self.data.shown_classes) for c in range(self.data.n_classes)]
            verdict = Pick(POINTER, names, tree.prediction[nodes])
        else:
            verdict = Pick(POINTER, [words.prediction(n) for n in checked(nodes.tolist())])
        rule: Text = [
            Items(steps, [self.on_the_way(children)]),
            Pick(POINTER, ["With no question, predict ", ", then predict "], np.minimum(nodes, 1)),
            inside("b", verdict),
            Pick(POINTER, [f" ({words.support(n)})." for n in checked(nodes[alike].tolist())], support),
        ]
        hint = inside("span", "Point at a node or at the plane to follow its path. Click to pin it.", css="hint")
        text = inside("p", Pick(POINTER, [rule], np.zeros(len(tree), int), hint))
        text = [text, self._why_buttons()] if explain and tree.asks[0] else text
        return text if self.only is None else self.pick([text])

    def _why_buttons(self) -> Text:
        """A node that asks opens its own cut in `split`, and a leaf the cut that made it."""
        tree = self.tree
        # Either way that is the last node on the pointer's path that asks, so the link is spelt by those that do.
        asking = tree.left_to_right[(self.in_sight & (self.first <= self.last))[tree.left_to_right]]
        asking = asking[asking > 0]
        steps = [json.dumps(step_name(tree, self.data, node))[1:-1] for node in checked(asking.tolist())]
        path = Items(steps, [self.on_the_way(asking), self.span((self.first, self.last), asking)])
        # It is the first cut until the pointer is under a child of the root that asks.
        tops, frames = tree.children(0), np.arange(self.count)
        labels: list[Text] = ["Why the first cut?", "Why this cut?"]
        by_top: list[Text] = [
            Pick(self.slider, labels, ((self.first[top] <= frames) & (frames <= self.last[top])).astype(int))
            for top in tops
        ]
        under = np.searchsorted(tree.preorder[0][tops], np.arange(len(tree)), side="right")
        label = Pick(POINTER, [labels[0], *by_top], under, labels[0])
        why = button(BLANK, "link", view="split", node=BLANK, feature="", threshold="", subset="", versus="")
        opening, middle, closing = why.split(BLANK)
        return [opening, path, middle, label, closing]

    def rules(self) -> Card:
        """The tree in plain words, one rule a leaf."""
        first, last = self.as_leaf
        leaves = np.flatnonzero(first <= last)
        sizes = np.cumsum(
            np.bincount(first[leaves], minlength=self.count + 1)
            - np.bincount(last[leaves] + 1, minlength=self.count + 1)
        )
        codes = np.full(self.count, 2)
        codes[self.drawn] = sizes[self.drawn] > MOST_RULES
        short = np.flatnonzero(codes == 0)
        leaves = leaves[(first[leaves] <= short.max(initial=-1)) & (last[leaves] >= short.min(initial=self.count))]
        leaves = leaves[np.argsort(self.tree.preorder[0][leaves])]
        text = copyable(
            Items([self.words.rule(leaf) + "\n" for leaf in leaves.tolist()], [self.span(self.as_leaf, leaves)])
        )
        too_long = html(
            "<p>This tree has more than {} rules. <code>boundary-lab report</code> lists them.</p>", MOST_RULES
        )
        return Card("rules", Pick(self.slider, [text, too_long, ""][: 2 + (self.only is not None)], codes), "Rules")
