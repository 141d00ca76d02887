"""The split view's picture, and its readouts."""

from collections.abc import Mapping

import numpy as np

from boundary_lab.ml.arrays import Ints
from boundary_lab.picture.dials import BEST, REGIONS, Slider
from boundary_lab.picture.page import Card, Layout, Picture, Plot
from boundary_lab.picture.stages import Stage
from boundary_lab.picture.text import Pick, Text, button, count, gain_sum, html, if_on, inside, share_bar
from boundary_lab.plots.plane import Plane, point_text
from boundary_lab.plots.questions import Wording, tree_conventions
from boundary_lab.views.split.cut import counts_plot, cut_plot, features_plot, gain_plot
from boundary_lab.views.split.gap import SYMBOLS, bars_plot, chord_plot, overlays
from boundary_lab.views.split.hiding import best_toggle
from boundary_lab.views.split.model import RANKED, Node, Result, reach
from boundary_lab.views.split.sweep import SLIDER, Sweep, question_settings, sweep_of

MOST_FEATURE_BUTTONS = 4
MOST_BRANCH_ROWS = 3
LAYOUT = Layout(["plane gap gap", "gain sums ranking"], "11fr 9fr 5.5fr", "minmax(0, 1fr) minmax(min-content, 0.46fr)")


def siblings(result: Result) -> list[Mapping[str, str]]:
    names, opening = result.node.data.names, best_toggle(result).hidden_opens
    changes = [_feature_change(names[f]) for f in sorted(_offered(result), key=lambda f: f != result.feature)]
    # While the best is hidden this picture leads to another feature, so its own feature's button needs one that stays.
    leads_away = opening and opening["feature"] != names[result.feature]
    return [*([_feature_change("")] if leads_away else []), *changes]


def draw(result: Result, stage: Stage = Stage.FINAL) -> Picture:
    node, sweep = result.node, sweep_of(result)
    worded = sweep.on_screen() if sweep and stage is Stage.FRAME else sweep
    data, plane = node.data, Plane.of(node.data, result.feature)
    has_plane = data.has_numbers
    sentence = [_outcome(result, worded), *([_way_of_the_point(result, sweep)] if sweep else []), _place(result)]
    described = ["The rows, and the question that divides them. ", sentence]
    blocks: list[Plot | Card] = [
        cut_plot(result, plane, sweep, described) if has_plane else counts_plot(node, result.feature, sweep, described)
    ]
    toggles = [best_toggle(result)]
    if sweep and worded:
        has_chord = data.n_classes == 2 and sweep.is_binary
        blocks += [
            features_plot(sweep) if sweep.is_category else gain_plot(sweep, worded, plane),
            chord_plot(worded) if has_chord else bars_plot(worded),
            Card("sums", _sums(worded)),
        ]
        toggles += [
            *([REGIONS] if not sweep.is_category else []),
            *(toggle for toggle, _ in overlays(node.rules.criterion) if has_chord),
        ]
    else:  # the plane keeps its place, since the next point drawn may bring a question
        blocks += [Card(area, "") for area in ("gain", "gap", "sums")]
    blocks.append(Card("ranking", [_ranking(node) if node.ranking else "", _versus(result)]))
    features = if_on(BEST, _feature_buttons(result, _offered(result)), _feature_buttons(result, _offered(result, 0)))
    best = _question_button("Best question", "primary", node, *node.ranking[0]) if node.ranking else ""
    return Picture(
        sentence=sentence,
        layout=LAYOUT,
        blocks=blocks,
        sliders=[sweep.slider() if sweep else Slider(SLIDER, ["no question"], 0, {})],
        toggles=toggles,
        actions=[features, if_on(BEST, best)],
        legend=plane.legend(validation=False, mistakes=False, truth=False),
        details=[_all_features(result)] if len(data.features) > MOST_FEATURE_BUTTONS else [],
        conventions=tree_conventions(node.rules, data),
        notes=plane.sampling_notes if has_plane else [],
    )


def _feature_buttons(result: Result, offered: list[int]) -> Text:
    features = result.node.data.features
    buttons = [
        button(features[f].shown, "chosen" * (f == result.feature), **_feature_change(features[f].name))
        for f in offered
    ]
    return inside("span", buttons, css="segments") if len(buttons) > 1 else ""


def _offered(result: Result, ranked: int = RANKED) -> list[int]:
    """The features that have a button: the plane's two and those of the top questions, or all of a few."""
    total = len(result.node.data.features)
    return (
        list(range(total))
        if total <= MOST_FEATURE_BUTTONS
        else sorted({0, 1, result.feature, *(f for f, _ in result.node.ranking[:ranked])})
    )


def _feature_change(name: str) -> dict[str, str]:
    return {"feature": name, "threshold": "", "subset": ""}


def _all_features(result: Result) -> Card:
    buttons = [button(feature.shown, **_feature_change(feature.name)) for feature in result.node.data.features]
    return Card("features", inside("div", buttons, css="buttons"), "Other features")


def _question_button(label: str, css: str, node: Node, feature: int, candidate: int) -> Text:
    settings = question_settings(node, feature, node.candidates[feature][[candidate]])
    return button(label, css, **{name: values[0] for name, values in settings.items()})


def _place(result: Result) -> Text:
    if not result.node.number:
        return ""
    conditions = Wording(result.node.tree, result.all_classes).conditions(result.node.number)
    return [f" This node: {conditions}. ", button("Back to the root", "link", node="", **_feature_change(""))]


def _outcome(result: Result, sweep: Sweep | None) -> Text:
    node, rows = result.node, count(len(result.node.rows), "row")
    if sweep is None:
        return f"{node.data.features[result.feature].shown} offers no question that divides the {rows} here."
    unit = " bits" * (node.rules.criterion == "entropy")
    said = []
    for question, sizes, gain, ratio in zip(
        sweep.questions, sweep.rows.T.tolist(), sweep.found.gain, node.ratios(sweep.found), strict=True
    ):
        parts = f"into {sizes[0]:,} and {sizes[1]:,}" if sweep.is_binary else f"{len(sizes)} ways"
        does = f"splits {rows} {parts}" if min(sizes) else f"sends all {rows} one way"
        after = f", a gain ratio of {ratio:.3f}" * (node.rules.rank == "ratio")
        said.append(
            html('<b>{}</b> {} and gains <b class="valid">{}</b>{}.', question, does, f"{gain:.3f}{unit}", after)
        )
    return sweep.pick(said)


def _way_of_the_point(result: Result, sweep: Sweep) -> Text:
    node, point = result.node, result.point
    if point is None:
        return ""
    value, found = point[0, sweep.feature], sweep.found
    way: Text = "never comes to this node"
    if reach(node.tree, node.number, point)[0]:
        ways = [html("takes the <b>{}</b> branch", name) for name in sweep.branch_names]
        if found.branch is not None:
            branch = found.branch[:, int(value)]
        else:
            branch = value > found.threshold if node.rules.test == "le" else value >= found.threshold
        way = Pick(SLIDER, ["has a value that no row here has", *ways], branch.astype(int) + 1)
    return [f" The test point {point_text(point[0])} ", way, ". ", button("Unpin", "link", point="")]


def _sums(sweep: Sweep) -> Text:
    """Each side's counts and impurity, and the formula with those numbers in it."""
    node, symbol = sweep.node, SYMBOLS[sweep.node.rules.criterion]

    def line(name: str, counts: Ints, impurity: float) -> str:
        shown = " + ".join(f"{n:,}" for n in counts) if len(counts) <= 4 else f"{counts.sum():,}"
        return html(
            '<tr><th scope="row">{}</th><td>{}</td><td class="wide">{}</td><td>{} = {}</td></tr>',
            name,
            shown,
            share_bar(counts),
            symbol,
            f"{impurity:.3f}",
        )

    sides, frames = sweep.found.sides.astype(int), []
    for i, gain in enumerate(sweep.found.gain):
        branches = list(enumerate(sweep.branch_names))[:MOST_BRANCH_ROWS]
        lines = [
            line(html("D<sub>{}</sub>", name), sides[:, side, i], sweep.impurities[side, i]) for side, name in branches
        ]
        terms, total = gain_sum(node.impurity, sweep.rows[:, i], sweep.impurities[:, i], gain)
        gamma = html(
            "γ = |D<sub>yes</sub>| / |D| = {}<br>",
            f"{sweep.rows[0, i]:,} / {len(node.rows):,} = {sweep.shares[0, i]:.3f}",
        )
        formula = html(
            '</table><p class="formula">{}gain = {} '
            '<span style="white-space:nowrap">= <b class="valid">{}</b></span></p>',
            gamma if sweep.is_binary else "",
            terms,
            total,
        )
        frames.append(html("").join([*lines, formula]))
    return [html('<table class="sums">'), line("D", node.counts, node.impurity), sweep.pick(frames)]


def _ranking(node: Node) -> Text:
    items = []
    for feature, i in node.ranking:
        found = node.candidates[feature][np.array([i])]
        score = (node.ratios(found) if node.rules.rank == "ratio" else found.gain)[0]
        question = _question_button(node.questions(feature, found)[0], "link", node, feature, i)
        items.append(inside("li", question, inside("b", f"{score:.3f}")))
    heading = inside("h2", "Top questions" + ", by gain ratio" * (node.rules.rank == "ratio"))
    return [
        heading,
        if_on(BEST, inside("ol", items, css="ranking"), inside("p", "Hidden. Which would you ask?", css="hint")),
    ]


def _versus(result: Result) -> Text:
    """With more than two classes the curve needs one of them set against the rest."""
    data = result.all_classes
    if result.settings.versus is not None:
        return button("Back to all classes", "link", versus="")
    if data.n_classes <= 2:
        return ""
    options = [
        html('<option value="{}">{}</option>', name, shown)
        for name, shown in zip(data.classes, data.shown_classes, strict=True)
    ]
    opening = html(
        '<select data-setting="versus" data-needs-python aria-label="One class against the rest">'
        '<option value="">One class against the rest…</option>'
    )
    return [opening, options, html("</select>")]
