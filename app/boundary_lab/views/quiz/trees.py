"""Questions on a tree diagram: a walk down it, and a question that is useless below a node."""

from dataclasses import replace

import numpy as np
from numpy.random import RandomState

from boundary_lab.evaluation.nodes import path_of
from boundary_lab.ml.fast.growing import grow
from boundary_lab.ml.fast.splits import TreeRules, number_candidates
from boundary_lab.ml.fast.tree import Tree
from boundary_lab.picture.layers import Hotspots, Labels, Layer
from boundary_lab.picture.page import Axis
from boundary_lab.picture.text import figure, html
from boundary_lab.plots.questions import Wording
from boundary_lab.plots.tree_diagram import tree_diagram
from boundary_lab.plots.tree_frames import POINTER, TreeFrames
from boundary_lab.views.quiz.figure import Figure, once_marked
from boundary_lab.views.quiz.points import FEATURES, HEIGHT, WIDTH, Points, scatter, spot_text, two_sides
from boundary_lab.views.quiz.question import Answer, Question

DEPTH = 3
MOST_NODES = 11  # more would not be readable on a phone
CHOICES = 4


def walk(random: RandomState) -> Question | None:
    points, tree = _grown(random)
    query = scatter(random, 1)
    leaf, swapped = tree.leaf_of(np.vstack([query, query[:, ::-1]])).tolist()
    if not MOST_NODES - 2 <= len(tree) <= MOST_NODES or tree.depth[leaf] < DEPTH:
        return None
    words, leaves = Wording(tree, points.data), _leaves(tree)
    names, place = [f"leaf {i}" for i in range(1, len(leaves) + 1)], leaves.index(leaf)
    steps = [
        f"{words.question(node)} {words.feature(node)} is {figure(query[0, tree.feature[node]])}, "
        f"so {words.answer(child)}."
        for child in tree.ancestry(leaf)[1:]
        for node in [int(tree.parent[child])]
    ]
    return Question(
        topic="A walk down a tree",
        given=f"A new point, {spot_text(query[0])}, comes to this tree for a prediction.",
        asks=f"The point has x1 = {figure(query[0, 0])} and x2 = {figure(query[0, 1])}. In which leaf does it end?",
        hint="Start at the top. Answer each question with the point's own value, and follow that branch.",
        answer=Answer(place + 1, names[place], choices=names, slips={"x1 and x2 swapped": leaves.index(swapped) + 1}),
        solution=[*steps, html("That is {}, which predicts {}.", names[place], points.named(tree.prediction[leaf]))],
        figure=_diagram(points, tree, leaf, dict(zip(leaves, names, strict=True)), lit_from_the_start=False),
        shown_by=points.link("tree", depth=DEPTH, point=query[0].tolist()),
    )


def useless(random: RandomState) -> Question | None:
    points, tree = _grown(random)
    node, train = int(np.argmax(tree.rows * (tree.impurity > 0) * ~tree.asks)), points.data.train
    if not MOST_NODES - 2 <= len(tree) <= MOST_NODES or not node:
        return None
    rows = train[tree.leaf_of(train.x) == node]
    settled: list[tuple[int, float]] = []
    useful: list[tuple[int, float]] = []
    for feature, size in enumerate((WIDTH, HEIGHT)):
        thresholds = np.arange(1.5, size - 1)
        low, high = (side[node] for side in tree.boxes(feature, 0, size))
        gains = number_candidates(rows.x[:, feature], rows.y, 2, tree.rules, thresholds).gain
        settled += [(feature, at) for at in thresholds[(thresholds < low) | (thresholds > high)].tolist()]
        useful += [(feature, at) for at in thresholds[gains > 0].tolist()]
    if not settled or len(useful) < CHOICES - 1:
        return None
    feature, threshold = right = settled[random.randint(len(settled))]
    others = [useful[i] for i in random.permutation(len(useful))[: CHOICES - 1]]
    if all(other != feature for other, _ in others):  # "a feature is asked about only once" must not find it
        return None
    others.insert(place := random.randint(CHOICES), right)
    choices = [f"{FEATURES[f]} ≤ {at}?" for f, at in others]
    always = "yes" if rows.x[0, feature] <= threshold else "no"
    return Question(
        topic="A useless question",
        given=f"The tree is to grow further at the outlined node, which holds {len(rows)} rows.",
        asks="Which of these questions is sure to gain nothing at the outlined node?",
        hint="Follow the path from the top. What do you already know about every row that gets this far?",
        answer=Answer(place + 1, f"“{choices[place]}”", choices=choices),
        solution=[
            f"Every row at this node has {Wording(tree, points.data).conditions(node)}.",
            f"So all of them answer {always} to “{choices[place]}” One side is empty, and the gain is 0.",
            "The other three cut through the node's rectangle. A feature can be asked about again.",
        ],
        figure=_diagram(points, tree, node, {node: "this node"}, lit_from_the_start=True),
        shown_by=points.link(
            "split", node=path_of(tree, points.data, node), feature=FEATURES[feature], threshold=threshold
        ),
    )


def _grown(random: RandomState) -> tuple[Points, Tree]:
    spots = scatter(random, 40)
    points = Points(spots, two_sides(random, spots, 0.15))
    return points, grow(points.data.examples, TreeRules(max_depth=DEPTH))


def _leaves(tree: Tree) -> list[int]:
    """From left to right."""
    return [node for node in np.argsort(tree.preorder[0]).tolist() if not tree.asks[node]]


def _diagram(points: Points, tree: Tree, lit: int, names: dict[int, str], *, lit_from_the_start: bool) -> Figure:
    """The tree view's diagram held still, with the path to one node lit and names under some leaves."""
    frames = TreeFrames.growing(tree, points.data, "depth", 1, (~tree.asks).astype(int))
    number, layers = tree.preorder[0], list[Layer]()
    for layer in tree_diagram(frames).layers:
        if isinstance(layer, Hotspots):
            texts = [names.get(node, "") for node in np.argsort(number)[layer.frames].tolist()]
            middle = (np.asarray(layer.x0) + layer.x1) / 2
            layers.append(Labels(middle, layer.y0, texts, dy=12, color="accent", bold=True, avoid=False))
        else:
            still = replace(layer, during=[span for span in layer.during if span.follows == POINTER])
            layers += once_marked(still) if still.during and not lit_from_the_start else [still]
    facts = [
        f"{names.get(leaf, 'a leaf').capitalize()}: "
        + ", ".join(
            f"{frames.words.question(tree.parent[node])} {frames.words.answer(node)}"
            for node in tree.ancestry(leaf)[1:]
        )
        + f", predict {frames.words.prediction(leaf)}."
        for leaf in _leaves(tree)
    ]
    return Figure(Axis(0, 1), Axis(-0.07, 1), layers, facts, [points.named(0), points.named(1)], number[lit])
