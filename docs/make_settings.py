"""Writes settings.md from the parameters: uv run python docs/make_settings.py"""

from pathlib import Path

from boundary_lab.datasets.catalogue import CATALOGUE
from boundary_lab.engine.registry import VIEWS, every_parameter, scope_of
from boundary_lab.settings.text import allowed, parameters, written_setting

INTRODUCTION = """# Settings

<!-- Written by make_settings.py from the parameters. -->

A setting has the same name and values in a link (`?k=7`), on the command line (`--set k=7`) and in Python
(`k=7`). A value out of range is refused, never clamped. In a list, a name that holds a comma goes in double
quotes. A built-in data set replaces some defaults with [its own](#built-in-data).

A link also takes `view`, the format version `v`, and `tour` with `step`. A setting that is given acts, or is
refused, or gets a note that the view does not use it.

In a live page, a setting's scope says what becomes of it when something else changes:

| Scope | Rule |
| --- | --- |
| look | Follows everywhere, and changes no number |
| data | Follows between views, and is never swapped unasked. What belongs to one data set comes back with it |
| place | Follows between views, and goes when its data changes |
| model | Follows between the views that use it, and waits through the others. Goes if new data does not fit it |
| view | Each view has a value of its own |
"""


def table(*rows: tuple[str, ...]) -> str:
    lines = [rows[0], ("---",) * len(rows[0]), *rows[1:]]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def reference() -> str:
    everywhere, some = [], []
    for name, parameter in every_parameter().items():
        default = written_setting(parameter, parameter.default)
        keepers = ", ".join(view.name for view in VIEWS.values() if name in view.own)
        scope = scope_of(name).kind + (f" (view in {keepers})" if keepers else "")
        row = f"`{name}`", allowed(parameter), default and f"`{default}`", scope, parameter.doc
        views = [view for view in VIEWS.values() if name in parameters(view.settings)]
        users = [view.name for view in views if name not in view.unused] or [view.name for view in views]
        if len(views) == len(VIEWS):
            everywhere.append(row)
        else:
            some.append((*row, ", ".join(users)))
    heads = "Name", "Values", "Default", "Scope", "Meaning"
    data = [
        (f"`{name}`", entry.about, " ".join(f"`{setting}={text}`" for setting, text in entry.defaults.items()))
        for name, entry in CATALOGUE.items()
    ]
    sections = {
        "In every view": table(heads, *everywhere),
        "In some views": table((*heads, "Views"), *some),
        "Built-in data": table(("`data`", "What it is", "Opens with"), *data),
    }
    return INTRODUCTION + "".join(f"\n## {title}\n\n{body}" for title, body in sections.items())


if __name__ == "__main__":
    Path(__file__).with_name("settings.md").write_text(reference(), encoding="utf-8")
