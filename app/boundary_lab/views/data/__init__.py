"""Your own data: how a table was read, and which of its columns make a good picture."""

import json
from dataclasses import dataclass

import numpy as np

from boundary_lab.datasets.dataset import Dataset
from boundary_lab.datasets.table import MOST_BYTES, MOST_CLASSES, MOST_COLUMNS
from boundary_lab.errors import Refusal
from boundary_lab.picture.page import Card, Layout, Picture, Plot
from boundary_lab.picture.text import Text, button, button_with, count, figure, glyph, html, inside, percent
from boundary_lab.plots.plane import Plane
from boundary_lab.plots.thumbnail import thumbnail
from boundary_lab.settings.shared import MOST_ROWS, Settings
from boundary_lab.settings.text import written
from boundary_lab.view import Report, View
from boundary_lab.views.data.pairs import NEIGHBOURS, best_pairs

UPLOAD = """<div class="drop" data-needs-python>
<p><b>Drop a file here, or paste cells.</b> CSV, TSV, text, Excel or a saved scene, up to {} rows, {} columns and {} MB.
It stays in this tab<span class="on-a-server"> and in the server's memory</span>.</p>
<div class="buttons"><label class="button primary">Choose a file<input type="file" data-upload></label>
<textarea data-paste rows="1" placeholder="Paste cells here" aria-label="Paste cells from a spreadsheet"></textarea>
<button type="button" data-use-pasted>Use these cells</button>
<button type="button" data-draw data-set="{}">Draw your own</button></div></div>"""
DRAW = json.dumps({"view": "knn", "data": "blank"})
AUTHOR = "for-the-author"  # the class of what a saved picture leaves out


@dataclass(frozen=True)
class Result:
    data: Dataset

    @property
    def has_classes(self) -> bool:
        return 0 < self.data.n_classes <= MOST_CLASSES


def report(result: Result) -> Report:
    """The part that every report has is all there is, but its ranges must not rest on a guess."""
    for column in result.data.source.table.columns:
        if column.doubt:
            raise Refusal(column.doubt)
    return {}


def draw(result: Result) -> Picture:
    data = result.data
    upload = html(UPLOAD, f"{MOST_ROWS:,}", MOST_COLUMNS, MOST_BYTES >> 20, DRAW)
    blocks: list[Plot | Card] = [Card("upload", upload), Card("columns", [_notes(data), _columns(data)])]
    layout, legend = Layout(["upload", "columns"], "1fr", "auto 1fr"), []
    if (
        data.features
        and (result.has_classes or not data.classes)
        and all(len(f.values or ()) <= 50 for f in data.features[:2])
    ):
        plane = Plane.of(data)
        points = (
            plane.points() if data.classes else [plane.marks(data.train[plane.train_drawn], color="accent", shape=0)]
        )
        blocks.append(plane.plot(points, "The rows in use, on the first two features.", editable=True))
        layout = Layout(["upload plane", "columns plane"], "1fr 1fr", "auto 1fr")
        if pairs := _pairs(result):
            blocks.append(Card("pairs", pairs))
            layout = Layout(["upload plane", "columns plane", "columns pairs"], "1fr 1fr", "auto 1fr auto")
        counts = [int((data.train.y == c).sum() + (data.validation.y == c).sum()) for c in range(data.n_classes)]
        legend = [
            inside("span", glyph(c), f"{data.shown_classes[c]} ({n:,})", css="class-name") for c, n in enumerate(counts)
        ]
    return Picture(sentence=_sentence(result), layout=layout, blocks=blocks, legend=legend)


def _sentence(result: Result) -> Text:
    data, table = result.data, result.data.source.table
    ids = np.append(data.train.ids, data.validation.ids)
    drawn, unused = int((ids >= data.first_drawn_id).sum()), len(table) - int((ids < len(table)).sum())
    rows = count(len(table) + drawn, "row") + f", {drawn:,} of them drawn," * bool(drawn and len(table))
    size = html("<b>{}</b> has {} and {}. ", table.name, rows, count(len(table.columns), "column"))
    further = " more" * bool(data.source.validation and data.validation)
    left_out = f", {unused:,} {'is' if unused == 1 else 'are'} left out" * bool(unused)
    roles = f"{len(data.train):,} train{left_out} and {len(data.validation):,}{further} are held out. "
    if not data.classes:
        return [
            size,
            roles,
            html("<b>{}</b> is a measurement. ", data.label.name),
            button("Predict it in Regression", "link", view="regression"),
        ]
    classes = html("<b>{}</b> has {}", data.label.name, count(data.n_classes, "class", "classes"))
    if not result.has_classes:
        return [size, classes, f", and the limit is {MOST_CLASSES}. Choose another label."]
    numeric = not data.has_categories
    return [
        size,
        roles,
        classes,
        ". ",
        button("Open in k-NN", "link", view="knn") if numeric else "",
        " ",
        button("Open in Tree", "link", view="tree"),
    ]


def _notes(data: Dataset) -> Text:
    items = [inside("li", note, css=AUTHOR * (note in data.reading_notes)) for note in data.notes]
    return inside("ul", items, css="notes") if items else ""


def _columns(data: Dataset) -> Text:
    rows, drawn = [], data.train[data.train.ids >= data.first_drawn_id]
    for column, about in zip(data.source.table.columns, data.summary()["columns"], strict=True):
        role = (
            "label" if column is data.label else "feature" if column.name in data.names else "row ID" * column.is_row_id
        )
        if column is data.label and len(drawn):
            values = count(len(np.union1d(data.train.y, data.validation.y)), "different value")
        elif about["kind"] == "category":
            # Many different texts are often people's names, which an exported page should not quote.
            few = about["distinct"] <= min(MOST_CLASSES, len(column) / 2)
            examples = ", ".join(value[:30] for value in column.values[:4]) + ", …" * (about["distinct"] > 4)
            values = examples if few else count(about["distinct"], "different value")
        else:
            ends = [] if about["min"] is None else [about["min"], about["max"]]
            ends += drawn.x[:, data.names.index(column.name)].tolist() if column.name in data.names else []
            values = f"{figure(min(ends), 4)} to {figure(max(ends), 4)}" if ends else ""
        cells = column.name, about["kind"], values, about["missing"] or "", role
        row = html('<th scope="row">{}</th><td>{}</td><td>{}</td><td>{}</td><td><b>{}</b></td>', *cells)
        rows.append(inside("tr", row, css=AUTHOR * (role not in ("label", "feature"))))
    heads = [html('<th scope="col">{}</th>', head) for head in ("Column", "Kind", "Values", "Gaps", "Role")]
    return inside("table", inside("thead", inside("tr", heads)), inside("tbody", rows), css="columns")


def _pairs(result: Result) -> Text:
    pairs = best_pairs(result.data) if result.has_classes else []
    if len(pairs) < 2:
        return ""
    buttons = [
        button_with(
            [
                thumbnail(pair.x[:, 0], pair.x[:, 1], pair.y),
                *(inside("span", name) for name in pair.names),
                inside("b", percent(pair.accuracy)),
            ],
            "tile" + " chosen" * (set(pair.names) == set(result.data.names)),
            features=written(pair.names),
        )
        for pair in pairs
    ]
    heading = inside(
        "h2", f"Pairs that separate the classes best, by the share that {NEIGHBOURS} other neighbours get right"
    )
    return [html("<div data-needs-python>"), heading, inside("div", buttons, css="tiles"), html("</div>")]


VIEW = View(
    name="data",
    title="How the table was read",
    menu="Your data",
    topic="own",
    settings=Settings,
    compute=lambda _settings, data: Result(data),
    report=report,
    draw=draw,
    data="penguins",
    label="any",
    controls=("data", "label", "features"),
)
