"""A seeded walk over every view's controls and links. WALK_STEPS and WALK_SEED make it longer, or another."""

import os
import random

import pytest

from boundary_lab.engine.registry import VIEWS

STEPS, SEED = int(os.environ.get("WALK_STEPS", 20)), int(os.environ.get("WALK_SEED", 0))
TYPED = ["0", "1", "2", "3", "5", "12", "0.1", "0.45", "40", "-1", "full", "", "x", "1e9"]
# These open dialogs or hold answers that a link is not meant to keep.
LEFT_ALONE = "#site button, #end-lecture, #open-settings, .play, .opens, #folds *, [data-copy], [data-upload]"
FIELDS = f":is(#heading, #settings, #stage) :is(select, input):visible:not({LEFT_ALONE})"
BUTTONS = f"main button:visible:enabled:not([aria-disabled=true], {LEFT_ALONE})"


def take_a_step(lab, luck):
    """Returns what was done."""
    page = lab.page

    def any_of(selector):
        found = page.locator(selector).all()
        return luck.choice(found) if found else None

    kind = luck.choices(
        ["view", "data", "field", "button", "slider", "plot", "draw", "back"], [2, 2, 7, 4, 3, 2, 1, 1]
    )[0]
    if kind == "view":
        lab.go_to(luck.choice(list(VIEWS)))
    elif kind == "data" and (picker := any_of(".opens")):
        picker.click()
        any_of("dialog .tile").click()
    elif kind == "field" and (field := any_of(FIELDS)):
        kind += f" {field.get_attribute('name')}"
        if field.evaluate("field => field.tagName") == "SELECT":
            field.select_option(index=luck.randrange(field.locator("option").count()))
        elif field.get_attribute("type") == "text":
            field.fill(luck.choice(TYPED))
            field.press("Enter")
        else:
            field.click()
    elif kind == "button" and (button := any_of(BUTTONS)):
        kind += f" {button.text_content()}"
        button.click()
    elif kind == "slider" and (slider := any_of("[role=slider]")):
        slider.press(luck.choice(["Home", "End", "ArrowLeft", "ArrowRight", "PageDown"]))
    elif kind == "plot" and (plot := any_of(".plot")):
        lab.click_at(luck.uniform(0.05, 0.95), luck.uniform(0.05, 0.95), plot.get_attribute("data-area"))
    elif kind == "draw" and lab.button("Draw").is_visible():
        lab.click("Draw")
    elif kind == "back" and page.evaluate("navigation.canGoBack"):
        page.go_back()
    page.mouse.move(0, 0)
    return kind


@pytest.mark.parametrize("start", ["knn", "prune"])
def test_the_page_and_a_fresh_load_of_its_link_always_agree(new_lab, start):
    luck, trail = random.Random(f"{SEED} {start}"), []
    lab, witness = new_lab().open(f"view={start}").click("Settings"), new_lab()
    for _ in range(STEPS):
        trail.append(take_a_step(lab, luck))
        story = f"{trail[-4:]} led to {lab.settle().address}"
        assert "went wrong" not in lab.messages.text_content() and not lab.problems, story
        witness.open(lab.page.url)
        assert witness.messages.text_content() == "", story
        for part in ("#sentence", "#notes", "#sliders"):
            assert witness.page.locator(part).inner_text() == lab.page.locator(part).inner_text(), story
