"""The answer key, worked out again by hand from what each question shows."""

import math
import re
from collections import Counter
from functools import cache
from urllib.parse import parse_qsl

import pytest

from boundary_lab import Refusal, report
from boundary_lab.views.quiz.model import MAKERS
from tests.support.pictures import picture_of, text_at

SEEDS = [*range(59), 2**32 - 1]
every_kind = pytest.mark.parametrize("kind", MAKERS)


@cache
def key_for(seed):
    return {question["kind"]: question for question in report("quiz", seed=seed)["questions"]}


def asked(kind):
    return [key_for(seed)[kind] for seed in SEEDS]


def pairs(text):
    return [(int(a), int(b)) for a, b in re.findall(r"\((-?\d+), (-?\d+)\)", text.replace("−", "-"))]


def points(question, role="Training"):
    lists = [re.match(rf"{role} points of class (\S+): (.*)", fact) for fact in question["picture"]]
    return [(spot, found[1]) for found in lists if found for spot in pairs(found[2])]


def cuts(text):
    """Each question as (feature, threshold, the answer that follows it, if any)."""
    return [(int(f) - 1, float(at), said) for f, at, said in re.findall(r"x(\d)\s≤\s([\d.]+)\? ?(yes|no)?", text)]


def nearest(rows, spot, k):
    ordered = sorted(rows, key=lambda row: math.dist(row[0], spot))
    assert math.dist(ordered[k][0], spot) - math.dist(ordered[k - 1][0], spot) > 0.5
    return [name for _, name in ordered[:k]]


def entropy(rows, log=math.log2):
    return -sum(n / len(rows) * log(n / len(rows)) for n in Counter(name for _, name in rows).values())


def accepts(question, value):
    return abs(value - question["answer"]) <= question["tolerance"] + 1e-9


def accepts_only(question, right, *wrong):
    assert question["answer"] == pytest.approx(right)
    assert accepts(question, round(right, 2)) and accepts(question, math.floor(100 * right) / 100)
    assert not any(accepts(question, value) or accepts(question, round(value, 2)) for value in wrong)


def test_the_loss_does_not_depend_on_the_sign_of_zero():
    for question in asked("loss"):
        (w,), rows = pairs(question["question"]), points(question)
        margins = [int(name) * (w[0] * x[0] + w[1] * x[1]) for x, name in rows]
        wrong, n = sum(margin < 0 for margin in margins), len(rows)
        assert 0 not in margins
        accepts_only(question, wrong / n, wrong, 1 - wrong / n, (wrong + 1) / n, (wrong - 1) / n)


def test_a_vote_has_no_tie_in_distance():
    for question in asked("vote"):
        k, rows = int(re.search(r"k = (\d+)", question["question"])[1]), points(question)
        share = nearest(rows, pairs(question["question"])[0], k).count("B") / k
        accepts_only(question, share, 1 - share, [name for _, name in rows].count("B") / len(rows))


def test_one_neighbour_errs_on_validation_points_alone():
    for question in asked("k_1"):
        train, validation = points(question), points(question, "Validation")
        accepts_only(question, sum(nearest(train, spot, 1) != [name] for spot, name in train + validation), 0)


def test_every_neighbour_gets_the_smaller_class_wrong():
    for question in asked("k_n"):
        smaller, larger = sorted(Counter(name for _, name in points(question)).values())
        assert smaller < larger and f"k = {smaller + larger}," in question["question"]
        accepts_only(question, smaller / (smaller + larger), 0, larger / (smaller + larger))


def test_entropy_is_in_bits():
    for question in asked("entropy"):
        rows = points(question)
        p = [name for _, name in rows].count("A") / len(rows)
        accepts_only(question, entropy(rows), entropy(rows, math.log), entropy(rows, math.log10), 2 * p * (1 - p), 1)


def test_gain_weighs_its_sides_and_allows_rounded_steps():
    for question in asked("gain"):
        ((feature, at, _),), rows = cuts(question["question"]), points(question)
        sides = [[row for row in rows if (row[0][feature] <= at) == yes] for yes in (True, False)]
        left = sum(len(side) / len(rows) * entropy(side) for side in sides)
        gain = entropy(rows) - left
        accepts_only(question, gain, left, entropy(rows) - sum(map(entropy, sides)) / 2, gain * math.log(2))
        rounded = round(entropy(rows), 2) - sum(len(side) / len(rows) * round(entropy(side), 2) for side in sides)
        assert accepts(question, round(rounded, 2))


def test_a_walk_ends_in_one_leaf():
    for question in asked("walk"):
        (spot,) = pairs(question["question"])
        reached = [
            fact.split(":")[0].lower()
            for fact in question["picture"]
            if all((spot[f] <= at) == (said == "yes") for f, at, said in cuts(fact))
        ]
        assert reached == [question["choices"][question["answer"] - 1]]


def test_the_path_settles_exactly_one_of_the_choices():
    for question in asked("useless"):
        (path,) = [cuts(fact) for fact in question["picture"] if fact.startswith("This node")]
        settled = [
            any(f == feature and (at >= bound if said == "yes" else at <= bound) for f, bound, said in path)
            for feature, at, _ in cuts(" ".join(question["choices"]))
        ]
        assert settled == [number == question["answer"] for number in (1, 2, 3, 4)]
        assert len(set(question["choices"])) == 4


def test_validation_error_first_rises_at_its_lowest_point():
    for question in asked("overfitting"):
        train, validation = zip(
            *(map(float, re.findall(r"([\d.]+)%", fact)) for fact in question["picture"]), strict=True
        )
        best = question["answer"]
        assert all(validation[depth] > validation[depth + 1] for depth in range(best))
        assert min(validation[best + 1 :]) > validation[best] + 1 and max(train[best + 1 :]) < train[best]


@every_kind
def test_one_guess_does_not_serve_a_whole_class(kind):
    questions = asked(kind)
    guesses = {question["answer"] for question in questions}
    assert len(guesses) >= 4
    assert max(sum(accepts(question, guess) for question in questions) for guess in guesses) < 0.6 * len(questions)


def shown_answer(kind, question):
    """The same number, read from the report of the view that the question links to."""
    link = dict(parse_qsl(question["link"][1:]))
    shown = report(**link, query=link["point"].split(",") if "point" in link else ())
    match kind:
        case "loss":
            return shown["line"]["loss"]
        case "vote":
            return shown["queries"][0]["shares"]["B"]
        case "k_1" | "k_n":
            (now,) = [entry for entry in shown["curve"] if entry["k"] == shown["settings"]["k"]]
            wrong = now["train_wrong"] + (now["validation_wrong"] or 0)
            return wrong if kind == "k_1" else wrong / shown["data"]["train"]
        case "entropy":
            return shown["impurity"]
        case "gain":
            return shown["question"]["gain"]
        case "walk":
            leaves = sorted((node["path"] for node in shown["nodes"] if not node["feature"]), reverse=True)
            return leaves.index(shown["queries"][0]["path"]) + 1
        case "useless":
            assert min(shown["question"]["yes"], shown["question"]["no"]) == 0
            return question["choices"].index("{feature} ≤ {threshold}?".format(**shown["question"])) + 1
    return shown["best"]["depth"]


@every_kind
def test_its_link_shows_the_same_answer(kind):
    for question in asked(kind)[:12]:
        assert shown_answer(kind, question) == pytest.approx(question["answer"])


def test_the_page_asks_what_the_key_answers_and_holds_the_solution_back():
    picture = picture_of("quiz", seed=7)
    _, form, solution = picture.blocks
    for frame, question in enumerate(key_for(7).values()):
        assert question["question"].endswith(text_at(picture, form.body, question=frame).split("?")[0] + "?")
        assert "Answer:" not in text_at(picture, solution.body, question=frame)
        marked = text_at(picture, solution.body, question=frame, **{f"unmarked-7-{frame + 1}": 0})
        assert all(line in marked for line in [*question["solution"], question["answer_text"]])


def test_only_the_seed_changes_the_questions():
    assert report("quiz", "iris", seed=3, question=4)["questions"] == list(key_for(3).values())
    assert key_for(3) != key_for(4)


def test_a_question_that_is_not_there_is_refused():
    with pytest.raises(Refusal, match=r"question.*10.*1 to 9"):
        report("quiz", question=10)
