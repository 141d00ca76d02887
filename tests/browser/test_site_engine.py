"""The engine under Pyodide, where integers have 32 bits, against the same engine here."""

import base64
import inspect
import json

import numpy as np
import pytest

from boundary_lab.engine.registry import VIEWS
from tests.datasets.files import FORMS


def outcome(view, settings, content):
    """Runs in both."""
    import base64
    import json
    import warnings

    from boundary_lab.datasets.user_data import open_bytes
    from boundary_lab.engine.pipeline import UserData, run
    from boundary_lab.engine.report import report_of
    from boundary_lab.errors import Refusal

    try:
        with warnings.catch_warnings(action="error"):
            table = content and open_bytes(base64.b64decode(content), "table")[0]
            fields = {"view": view, **settings} | ({"data": "own-table"} if table else {})
            return json.dumps(report_of(run(fields, UserData({"own-table": lambda: table})), []))
    except Refusal as refusal:
        return json.dumps(str(refusal))


def table(x, y):
    header = ",".join([*(f"x{i}" for i in range(x.shape[1])), "y"])
    return "\n".join(
        [header, *(",".join(map(repr, [*row, label])) for row, label in zip(x.tolist(), y.tolist(), strict=True))]
    )


def cases():
    random = np.random.RandomState(0)
    x, y = random.normal(size=(300, 2)), random.randint(3, size=300)
    awkward = {
        "timestamps": table(1.7e9 + np.rint(1e4 * x), y),
        "beyond 32 bits": table(np.rint(1e12 * x), y * 2**33),
        "tiny": table(1e-9 * x, y),
        "duplicates": table(np.rint(x), y),
        "20 classes": table(x, np.arange(300) % 20),
    }
    for view in VIEWS:
        yield view, {}, ""
        yield view, {"seed": str(2**32 - 1), "data": "wave" if view == "regression" else "moons", "rows": "150"}, ""
    for view in ("knn", "split", "tree", "prune"):
        yield from ((view, {}, content) for content in awkward.values())
    yield "knn", {"data": "penguins", "metric": "cosine", "weights": "inverse", "folds": "5"}, ""
    yield "knn", {"features": ",".join(f"x{i}" for i in range(40))}, table(random.normal(size=(300, 40)), y)
    yield "tree", {"data": "picnic", "rank": "ratio"}, ""
    yield "forest", {"data": "wine", "ensemble": "random-forest", "criterion": "error"}, ""
    yield "dimensions", {"data": "gym", "scale": "none"}, ""
    yield "regression", {}, table(x, 1e9 * x[:, 0] + y)
    for view in ("knn", "tree", "prune"):  # a product of two counts passes 2³¹
        yield view, {"data": "moons", "rows": "100000", "criterion": "gini"}, ""
    yield from (("data", {}, content) for content in FORMS.values())


def differences(here, there, path=""):
    if isinstance(here, dict) and isinstance(there, dict) and here.keys() == there.keys():
        return [found for key in here for found in differences(here[key], there[key], f"{path}.{key}")]
    if isinstance(here, list) and isinstance(there, list) and len(here) == len(there):
        return [
            found
            for i, pair in enumerate(zip(here, there, strict=True))
            for found in differences(*pair, f"{path}[{i}]")
        ]
    is_same = there == pytest.approx(here, rel=1e-9, abs=1e-13) if isinstance(here, float) else here == there
    return [] if is_same else [f"{path}: {str(here)[:80]} here, {str(there)[:80]} there"]


def test_the_browsers_engine_reports_what_this_one_does(host, new_lab):
    (worker,) = new_lab().open(f"{host.site}?view=tree&seed=1").page.workers
    assert worker.evaluate("pyodide.runPython('import numpy; numpy.arange(1).itemsize')") == 4
    worker.evaluate("code => void pyodide.runPython(code)", inspect.getsource(outcome))
    wrong = []
    for view, settings, content in cases():
        given = view, settings, base64.b64encode(content if isinstance(content, bytes) else content.encode()).decode()
        here, there = (
            json.loads(outcome(*given)),
            json.loads(worker.evaluate("code => pyodide.runPython(code)", f"outcome{given}")),
        )
        assert isinstance(here, dict), here
        wrong += [(view, settings, content[:40], found) for found in differences(here, there)[:2]]
    assert wrong == []
