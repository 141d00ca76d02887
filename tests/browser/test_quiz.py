"""A quiz, played live and from its offline file."""

import pytest
from playwright.sync_api import expect

from boundary_lab import explore, report
from tests.support.lab import PHONE

SEED = 5
KEY = {question["kind"]: question for question in report("quiz", seed=SEED)["questions"]}


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    path = tmp_path_factory.mktemp("quiz") / "quiz.html"
    explore("quiz", seed=SEED, embed=False).save(path)
    return path.as_uri()


def box(lab):
    return lab.area("answer").get_by_role("textbox")


def verdict(lab):
    return lab.area("answer").get_by_role("status")


def score(lab):
    return lab.page.locator("[data-score]")


def answer(lab, typed):
    box(lab).fill(typed)
    box(lab).press("Enter")


def test_a_whole_quiz_by_keyboard(lab):
    keyboard = lab.open(f"view=quiz&seed={SEED}").page.keyboard
    box(lab).focus()
    for number, question in enumerate(KEY.values(), 1):
        expect(lab.slider("question")).to_have_attribute("aria-valuetext", f"Question {number} of {len(KEY)}")
        expect(lab.area("solution")).not_to_contain_text("Answer:")
        if question["choices"]:
            for key in ["Space", *["ArrowDown"] * (question["answer"] - 1)]:
                keyboard.press(key)
        else:
            keyboard.type(f"{question['answer']:.2f}")
        keyboard.press("Enter")
        expect(verdict(lab)).to_have_text("✓ Right.")
        expect(lab.area("solution")).to_contain_text(question["solution"][-1])
        expect(score(lab)).to_have_text(f"Score {number} of {number}")
        keyboard.press("PageDown")
    assert lab.address == {"view": "quiz", "seed": str(SEED), "question": str(len(KEY))}
    lab.click("Another quiz")
    expect(score(lab)).to_have_text("Score 0 of 0")
    assert lab.address == {"view": "quiz", "seed": str(SEED + 1), "question": "1"}


def test_a_solution_opens_its_view_in_another_tab(lab):
    lab.open(f"view=quiz&seed={SEED}&question={KEY['gain']['number']}&criterion=gini").click("Show solution")
    with lab.page.expect_popup() as opened:
        lab.area("solution").get_by_role("link").click()
    expect(opened.value.locator("#sentence")).to_contain_text(f"gains {KEY['gain']['answer_text']}")
    expect(score(lab)).to_have_text("Score 0 of 1")


def test_an_export_marks_offline_and_keeps_what_was_typed(new_lab, exported):
    lab = new_lab(offline=True).open(exported)
    expect(box(lab)).to_have_accessible_name(lab.page.locator("#asked").inner_text())
    for unreadable in ("", "about half", "1/0", "0.3.1"):
        answer(lab, unreadable)
        expect(verdict(lab)).to_contain_text("could not be read" if unreadable else "no answer yet")
    expect(score(lab)).to_have_text("Score 0 of 0")
    unmarked = lab.pixels()
    answer(lab, "0.99")
    expect(verdict(lab)).to_contain_text("Not right")
    assert lab.pixels() != unmarked
    expect(lab.area("solution").get_by_role("link")).to_have_count(0)

    lab.click("Next question")
    box(lab).fill("2/")
    lab.click("Back")
    expect(box(lab)).to_have_value("0.99")
    expect(box(lab)).not_to_be_editable()
    expect(lab.area("solution")).to_contain_text(KEY["loss"]["answer_text"])
    lab.press("ArrowRight")
    expect(box(lab)).to_have_value("2/")
    expect(score(lab)).to_have_text("Score 0 of 1")


def test_the_ways_to_type_a_number(new_lab, exported):
    lab, value = new_lab(offline=True), {kind: question["answer"] for kind, question in KEY.items()}
    typed = {
        "loss": (KEY["loss"]["answer_text"].split(" =")[0].replace("/", " / "), "Right"),
        "vote": (f"{value['vote']:.0%}", "Right"),
        "k_1": (f"{value['k_1']}.4", "Not right"),
        "k_n": (f"{value['k_n']:.2f}".replace(".", ","), "Right"),
        "entropy": (f" {value['entropy']:.2f} bits".replace("0.", ".", 1), "Right"),
        "gain": (f"−{value['gain']:.3f}", "Not right"),
    }
    lab.open(exported)
    for text, outcome in typed.values():
        answer(lab, text)
        expect(verdict(lab)).to_contain_text(outcome)
        lab.page.keyboard.press("PageDown")
    expect(score(lab)).to_have_text("Score 4 of 6")


@pytest.mark.parametrize(("query", "options"), [("", {}), ("?lecture=1", {}), ("", {"viewport": PHONE})])
def test_every_solution_fits(new_lab, exported, query, options):
    lab = new_lab(**options).open(exported + query)
    overflowing = """() => [document.documentElement, ...document.querySelectorAll(".card")].filter((part) =>
        part.scrollWidth > part.clientWidth || (innerWidth > 760 && part.scrollHeight > part.clientHeight)).length"""
    for kind in KEY:
        lab.click("Show solution")
        assert not lab.page.evaluate(overflowing), kind
        lab.page.keyboard.press("PageDown")
