"""Each claim in a shipped tour, against the report for that step's own settings."""

import re

import numpy as np
import pytest

from boundary_lab import report
from boundary_lab.engine.pipeline import UserData, run
from boundary_lab.engine.tours import shipped_tours
from boundary_lab.picture.text import percent
from tests.support.pictures import picture_of

STEPS = [(name, number) for name, tour in shipped_tours().items() for number in range(1, len(tour.steps) + 1)]


class Step:
    def __init__(self, tour, number):
        step = shipped_tours()[tour].steps[number - 1]
        self.text, self.fields = step.text, step.fields
        self.report = report(**self.fields, query=self.fields["point"].split(",") if "point" in self.fields else ())
        self.data = run(self.fields, UserData()).data

    def __getitem__(self, name):
        return self.report[name]

    def says(self, *phrases):
        return all(phrase in self.text for phrase in phrases)

    @property
    def now(self):
        """The entry of the k-NN curve for this step's k."""
        return next(entry for entry in self["curve"] if entry["k"] == self["settings"]["k"])

    @property
    def validation_error(self):
        return self.now["validation_wrong"] / self["data"]["validation"]

    @property
    def question(self):
        asked = self["question"] if "question" in self.report else self["nodes"][0]
        return f"“{asked['feature']} ≤ {asked['threshold']:.3g}?”"

    def predicts(self, rows):
        return report(**self.fields, query=rows.tolist())["queries"]


def flipped(step):
    train = step.data.train
    return train[(step.data.truth.chance(train.x) > 0.5) != train.y]


def knn_1(step):
    assert step.says(f"{len(flipped(step))} of the {step['data']['train']} labels")
    assert (step.data.truth.chance(np.array([[5, 9.5], [5, 5], [5, 0.5]])) > 0.5).tolist() == [False, True, False]


def knn_2(step):
    assert step.says(f"k = {step.now['k']},") and step.now["train_wrong"] == 0
    assert [int(near["prediction"]) for near in step.predicts(flipped(step).x + 0.001)] == flipped(step).y.tolist()


def knn_3(step):
    assert step.says(f"The {step['data']['validation']} hollow", f"gets {percent(step.validation_error)} of")
    assert step.now["train_wrong"] == 0 and step["best"]["k"] > step.now["k"]


def knn_4(step):
    k, (vote,) = step.now["k"], step["queries"]
    tally = f"class {vote['prediction']} wins by {k * vote['shares']['1']:.0f} votes to {k * vote['shares']['0']:.0f}"
    assert step.says(f"k = {k},", tally, f"falls to {percent(step.validation_error)}") and step["best"]["k"] == k


def knn_5(step):
    assert step.says(f"k = {step.now['k']},", f"goes to class {step['queries'][0]['prediction']}", "above 30%")
    assert step.fields["point"] == Step("knn", 4).fields["point"]
    assert min(step.validation_error, step.now["train_wrong"] / step["data"]["train"]) > 0.3
    train = step.data.train
    voters = train.x[np.argsort(np.hypot(*(train.x - step["queries"][0]["at"]).T))[: step.now["k"]]]
    assert (step.data.truth.chance(voters) < 0.5).mean() > 0.5


def knn_6(step):
    rows = step["data"]["train"]
    assert step.now["k"] == rows
    assert step.says(f"k = {rows},", f"Class 0 has {step['data']['classes']['0']} of the {rows}")
    assert {spot["prediction"] for spot in step.predicts(step.data.validation.x)} == {"0"}


def knn_7(step):
    by_training = min(step["curve"], key=lambda entry: entry["train_wrong"])["k"]
    assert step.says(f"would choose k = {by_training},", f"chooses k = {step['best']['k']}.")
    assert step.now["k"] == step["best"]["k"]


def split_1(step):
    counts = "{} of class 0 and {} of class 1".format(*step["counts"].values())
    assert step.says(f"These {step['rows']} rows", counts, f"{step['impurity']:.3f} bits")
    assert step["question"]["no"] == step["question"]["gain"] == 0


def split_2(step):
    question = step["question"]
    assert step.says(step.question) and question["gain"] < 0.005
    assert [question["impurity_yes"], question["impurity_no"]] == pytest.approx([step["impurity"]] * 2, abs=0.03)


def split_3(step):
    question = step["question"]
    assert step.says(step.question, f"{question['no']} of the {step['rows']} rows", f"just {question['gain']:.3f}")
    assert question["impurity_no"] == 0


def split_4(step):
    question = step["question"]
    weighted = (question["yes"] * question["impurity_yes"] + question["no"] * question["impurity_no"]) / step["rows"]
    assert step.says(step.question, f"is {weighted:.3f}")
    assert question["gain"] == pytest.approx(step["impurity"] - weighted)
    assert question["impurity_yes"] - question["impurity_no"] > 0.5


def split_5(step):
    best = step["best"]
    assert step["question"] == best == Step("split", 4)["question"] and step.says(f"{best['gain']:.3f} bits")
    assert {candidate["feature"] for candidate in step["candidates"]} == {"f1", "f2"}
    assert best["impurity_yes"] > 0 and best["impurity_no"] > 0


def split_6(step):
    entropy = Step("split", 5)
    assert step["settings"]["criterion"] == "gini" and step["question"] == step["best"]
    assert step.question == entropy.question
    assert all(step["best"][name] < entropy["best"][name] for name in ("gain", "impurity_yes", "impurity_no"))


def split_7(step):
    root, best = Step("split", 5)["best"], step["best"]
    assert step.says(f"the {step['rows']} rows", f"on {best['feature']} once more", f"{best['gain']:.3f} bits")
    assert (step["rows"], best["feature"]) == (root["yes"], root["feature"]) and step["question"] == best


def tree_1(step):
    (leaf,) = step["nodes"]
    assert leaf["prediction"] == max(leaf["counts"], key=leaf["counts"].get)
    assert step.says(f"{step['tree']['train_wrong']} of the {step['data']['train']}")


def tree_2(step):
    assert step.says(step.question, f"fall to {step['tree']['train_wrong']}.") and step["tree"]["leaves"] == 2
    assert all(node["prediction"] == max(node["counts"], key=node["counts"].get) for node in step["nodes"])


def tree_3(step):
    assert [node["path"] for node in step["nodes"] if node["feature"]] == ["", "y", "n"]
    assert step.says(f"{step['tree']['leaves']} leaves", f"{step['tree']['train_wrong']} mistakes")


def tree_4(step):
    (walk,) = step["queries"]
    answers = "{}, {} and {}".format(*({"y": "yes", "n": "no"}[letter] for letter in walk["path"]))
    assert step.says(answers, f"class {walk['prediction']}")


def tree_5(step):
    tree, outlier = step["tree"], flipped(step)
    assert step.says(f"depth {tree['depth']},", f"all {step['data']['validation']} new")
    assert (tree["train_wrong"], tree["validation_wrong"], len(outlier)) == (1, 0, 1)
    assert int(step.predicts(outlier.x)[0]["prediction"]) != outlier.y[0]


def tree_6(step):
    tree, validation, box = step["tree"], step.data.validation, step.fields["node"]
    assert tree["depth"] == Step("tree", 5)["tree"]["depth"] + 2 and tree["train_wrong"] == 0
    assert step.predicts(flipped(step).x)[0]["path"] == box
    assert [node["rows"] for node in step["nodes"] if node["path"] == box] == [1]
    walks = zip(step.predicts(validation.x), validation.y, strict=True)
    assert [walk["path"] for walk, y in walks if int(walk["prediction"]) != y] == [box]


def tree_7(step):
    by_training = min(step["curve"], key=lambda entry: entry["train_wrong"])["depth"]
    assert step.says(f"would choose depth {by_training},", f"chooses depth {step['best']['depth']}.")
    assert step["tree"]["depth"] == step["best"]["depth"] and step["tree"]["train_wrong"] == 1


@pytest.mark.parametrize(("tour", "number"), STEPS)
def test_what_a_step_says_is_true(tour, number):
    """A new step fails until it has a function above, named for its tour and number."""
    globals()[f"{tour}_{number}"](Step(tour, number))


@pytest.mark.parametrize("name", ["knn", "split", "tree"])
def test_a_tour_is_short_and_hides_only_what_is_there(name):
    steps = shipped_tours()[name].steps
    assert 5 <= len(steps) <= 8
    for step in steps:
        assert len(re.findall(r"[.?](?: |$)", step.text)) <= 2 and len(step.text) <= 170
        assert step.fields["view"] == name
        toggles = {toggle.name for toggle in picture_of(**step.fields).toggles}
        assert set(step.fields.get("hide", "").split(",")) - {""} <= toggles
