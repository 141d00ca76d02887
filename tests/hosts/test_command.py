import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from boundary_lab import Refusal, explore, report
from boundary_lab.cli import main

TABLE = "a,b,kind\n1,5,p\n2,7,q\n4,1,p\n8,2,q\n9,9,q\n"


def test_report_prints_what_the_function_returns(capsys, write):
    validation = write("b,kind,a\n5,p,1.5\n9,p,9.5\n", "held.csv")
    files = "--data", str(write(TABLE)), "--validation", str(validation)
    assert main(["report", "knn", *files, "--set", "k=1", "--query=-1,2"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed == report("knn", write(TABLE), validation=validation, k=1, query=[-1, 2])
    assert printed["curve"][0]["validation_wrong"] == 1 and printed["queries"][0]["at"] == [-1, 2]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("report forest2", "forest2"),
        ("report knn --data nowhere.csv", "nowhere.csv"),
        ("report knn --data pengins", "penguins"),
        ("report knn --data /", "directory"),
        ("report knn --set k=0", "from 1 to"),
        ("report knn --set k=2.5", "whole number"),
        ("report knn --set k", "NAME=VALUE"),
        ("report knn --set kk=3", "kk"),
        ("report knn --set depth=-1", "depth"),
        ("report knn --set folds=1", "from 2 to the 61"),
        ("report knn --set validation=nan", "0 to 0.9"),
        ("report knn --set noise=0.7", "0 to 0.5"),
        ("report knn --data penguins --set features=island", "no distance"),
        ("report knn --data penguins --set features=beak", "bill_length_mm"),
        ("report knn --query=1", "x1, x2"),
        ("report knn --query=1,two", "two"),
        ("report split --query=1,2", "knn"),
        ("report split --set node=yyyyyy", "node"),
        ("export knn", "-o"),
        ("export knn -o /", "directory"),
        ("export nosuchview --set tour=knn -o x.html", "nosuchview"),
        ("export all --tour missing.toml -o site", "missing.toml"),
        ("export all --set tour=knn -o site", "every tour"),
        ("export knn -o fig.png", ".png"),
        ("export tree --set play=1 -o x.html", "live page"),
        ("export knn --data blank -o x.html", "live page"),
        ("export linked -o x.html", "Panel app"),
        ("serve --port 99999", "65535"),
    ],
)
def test_a_refusal_is_one_line_that_names_the_cause(capsys, arguments, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(arguments.split()) == 2
    printed = capsys.readouterr()
    assert cause in printed.err and printed.err.count("\n") == 1 and not printed.out
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "note"),
    [
        ("tree --set controls=criterion", "does not use controls"),
        ("tree --set metric=cosine", "does not use metric"),
        ("tree --set hide=nothing", "hide does nothing"),
        ("tree --set step=2", "does not use step"),
        ("tree --set tour=tree --set depth=9", "does not use depth"),
        ("tree --data balls --set rows=50", "does not use rows"),
        ("tree --set controls=none --set depth=2 --set hide=regions", ""),
    ],
)
def test_an_export_names_each_setting_that_did_nothing(capsys, tmp_path, arguments, note):
    assert main(["export", *arguments.split(), "-o", str(tmp_path / "x.html")]) == 0
    printed = capsys.readouterr().err
    assert note in printed and printed.count("\n") == bool(note)


def test_explore_warns_of_an_unused_setting_at_the_callers_line():
    with pytest.warns(UserWarning, match="does not use k") as caught:
        explore("tree", k=3)
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("view", "plain", "setting"),
    [
        ("regression", {"model": "tree"}, {"alpha": 0.05}),
        ("regression", {}, {"folds": 3}),
        ("knn", {}, {"validation": 0}),
    ],
)
def test_a_setting_that_is_given_acts(view, plain, setting):
    before, after = (report(view, **plain, **more) | {"settings": None} for more in ({}, setting))
    assert before != after and before["notes"] == after["notes"]


def test_the_look_changes_no_number():
    assert report("split", hide="best", show="gini", theme="dark") == report("split")


def test_an_export_never_overwrites_its_own_data(write):
    path = write(TABLE)
    assert main(["export", "knn", "--data", str(path), "-o", str(path)]) == 2
    assert path.read_text() == TABLE


@pytest.mark.parametrize(
    ("arguments", "spared"), [("--help", {"panel", "bokeh", "numpy"}), ("report knn", {"panel", "bokeh"})]
)
def test_commands_import_only_what_they_need(arguments, spared):
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-c",
        "from boundary_lab.cli import main; main()",
        *arguments.split(),
    ]
    imported = {
        line.split()[-1]
        for line in subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    }
    assert "boundary_lab.cli" in imported and not imported & spared


def test_a_frame_arrays_and_a_file_give_the_same_numbers(write):
    path = write(TABLE)
    frame = pd.read_csv(path)
    curves = [
        report("knn", data)["curve"]
        for data in (path, frame, (frame[["a", "b"]], frame.kind), (frame.values[:, :2], list(frame.kind)))
    ]
    assert all(curve == curves[0] for curve in curves)


def test_gaps_in_a_frame_are_gaps():
    frame = pd.DataFrame({"a": pd.array([1, None, 3, 7, 9], "Int64"), "kind": ["p", "q", None, "NA", np.nan]})
    assert report("knn", frame)["data"]["used"] == 2


def test_bad_python_input_is_a_value_error_with_the_cause():
    assert issubclass(Refusal, ValueError)
    with pytest.raises(Refusal, match="one length"):
        explore("knn", (np.zeros((3, 2)), [0, 1]))
