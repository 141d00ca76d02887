"""The compare view's sentence, titles and cards."""

from collections.abc import Callable

import numpy as np

from boundary_lab.evaluation.scores import Scores
from boundary_lab.ml.arrays import Ints
from boundary_lab.picture.dials import VALIDATION
from boundary_lab.picture.text import Pick, Text, button, class_name, count, html, if_on, inside, percent
from boundary_lab.plots.knn_probe import POINTER, Probe
from boundary_lab.plots.tree_frames import TreeFrames
from boundary_lab.views.compare.model import Result

CHANGED = html('<span class="class-name"><b class="accent">□</b> k-NN changed its answer</span>')


def sentence(result: Result) -> Text:
    change, ks = result.change, result.knn.ks.tolist()
    if change is None:
        leaves = [count(n, "leaf", "leaves") for n in result.tree.leaves.tolist()]
        return [
            Pick("k", [html("<b>k = {}</b> and ", f"{k:,}") for k in ks]),
            Pick("depth", [html("<b>a tree with {}</b> ", text) for text in leaves]),
            _for_both(result.disputes.disagree, lambda n: _disagreement(result, n)),
        ]
    opening = 'With {}, k-NN changes its answer at <b class="accent">{} of {}</b>. '
    points = count(change.knn.shape[1], "point")
    by_k = [
        html(opening, result.warp.label, f"{n:,}" if n else "none", points) for n in change.knn.sum(axis=1).tolist()
    ]
    divides = [html("The tree divides the training points <b>{}</b>.", how) for how in ("differently", "as before")]
    return [Pick("k", by_k), Pick("depth", divides, change.same_division.astype(int))]


def knn_title(result: Result) -> Text:
    return ["k-NN: ", _errors("k", result.knn.scores)]


def tree_title(result: Result) -> Text:
    return ["Tree: ", _errors("depth", result.tree.scores)]


def knn_card(result: Result, test: Probe) -> Text:
    rows = len(result.knn.data.train)
    cost = f"Stores {count(rows, 'point')}. Computes {count(rows, 'distance')} a prediction."
    return [inside("p", test.tally, css="readout"), inside("p", cost, css="aside")]


def tree_card(result: Result, frames: TreeFrames, leaves: Ints) -> Text:
    """`leaves` is (depths, spots). A rule gives its tightest bounds only, which keeps a deep one within the card."""
    costs = [
        f"Stores {count(n - 1, 'question')} and {count(n, 'leaf', 'leaves')}. Asks up to {depth} a prediction."
        for depth, n in enumerate(result.tree.leaves.tolist())
    ]
    reached, codes = np.unique(leaves.ravel(), return_inverse=True)
    rules = [
        html(
            "{} predict <b>{}</b> ({}).",
            f"If {frames.words.conditions(leaf)}, then" if leaf else "With no question,",
            class_name(frames.tree.prediction[leaf], frames.data.shown_classes),
            frames.words.support(leaf),
        )
        for leaf in reached.tolist()
    ]
    rule = inside("p", inside("span", Pick(("depth", POINTER), rules, codes)), css="readout")
    return [rule, inside("p", Pick("depth", costs), css="aside")]


def verdict_card(result: Result, test: Probe) -> Text:
    unpin = button("Unpin", "link", point="") if result.settings.point else ""
    hint = inside("span", "Point at a plane to move it. Click to pin it.", css="hint")
    who = [
        _for_both(result.disputes.disagree, lambda n: f"Of {count(n, _noun(result))} in dispute, "),
        _for_both(result.disputes.knn_right, lambda n: f"k-NN gets {n:,} right "),
        _for_both(result.disputes.tree_right, lambda n: f"and the tree {n:,}. "),
    ]
    disputed = Pick(
        ("k", "depth"), [f"No {_noun(result)} is in dispute. ", who], np.sign(result.disputes.disagree).ravel()
    )
    return [
        inside("p", inside("span", "Test point ", inside("b", test.where)), unpin or hint, css="readout"),
        inside("p", _about_the_warp(result) or if_on(VALIDATION, disputed), css="aside"),
    ]


def _about_the_warp(result: Result) -> str:
    settings = result.settings
    if settings.warp == "stretch" and settings.scale != "none":
        return "Scaling undoes a stretch. Try it with none."
    if settings.warp == "log" and settings.thresholds == "grid":
        return "A grid of thresholds moves under a logarithm."
    return ""


def _noun(result: Result) -> str:
    return "new point" if len(result.knn.data.validation) else "training point"


def _disagreement(result: Result, disputed: int) -> str:
    if not disputed:
        return html("agree on <b>every {}</b>.", _noun(result))
    return html("disagree on <b>{} of {}</b>.", f"{disputed:,}", count(len(result.disputes.judged), _noun(result)))


def _for_both(counts: Ints, say: Callable[[int], str]) -> Pick:
    """Words for a count that follows both sliders. Each count is worded once."""
    distinct, codes = np.unique(counts.ravel(), return_inverse=True)
    return Pick(("k", "depth"), [say(n) for n in distinct.tolist()], codes)


def _errors(slider: str, scores: Scores) -> Text:
    def shown(name: str, css: str, errors: list[float]) -> Pick:
        return Pick(slider, [html('<b class="{}">{} {}</b>', css, name, percent(error)) for error in errors])

    trained = shown("training error", "train", scores.train_error.tolist())
    if scores.validation_error is None:
        return trained
    return [trained, if_on(VALIDATION, [", ", shown("validation", "valid", scores.validation_error.tolist())])]
