"""A seeded walk over every view's controls and links. WALK_STEPS and WALK_SEED make it longer, or another."""

import os
import random

from playwright.sync_api import expect

from boundary_lab.engine.registry import VIEWS

STEPS, SEED = int(os.environ.get("WALK_STEPS", 22)), int(os.environ.get("WALK_SEED", 0))
TYPED = ["0", "1", "2", "3", "5", "12", "0.1", "0.45", "40", "-1", "full", "", "x", "1e9"]
# These open dialogs or hold answers that a link is not meant to keep.
LEFT_ALONE = "#site button, #end-lecture, #open-settings, .play, .opens, #details *, [data-copy], [data-upload]"
FIELDS = f":is(#heading, #settings, #stage) :is(select, input):visible:enabled:not([readonly], {LEFT_ALONE})"
BUTTONS = f"main button:visible:enabled:not([aria-disabled=true], {LEFT_ALONE})"


KINDS = {
    "view": 2,
    "data": 2,
    "field": 6,
    "button": 4,
    "slider": 3,
    "plot": 3,
    "draw": 2,
    "back": 1,
    "key": 3,
    "tour": 1,
    "outage": 1,
}


class Sockets:
    """Stands between a page and its server, so that the connection can be dropped."""

    def __init__(self, page):
        self.page, self.latest = page, None
        page.route_web_socket(lambda _: True, self._pass_on)

    def _pass_on(self, socket):
        self.latest = socket
        socket.connect_to_server()

    def drop(self):
        self.page.route("**/app?data=own-", lambda route: route.fulfill(body="Away"))
        self.latest.close(code=1001)

    def restore(self):
        self.page.unroute("**/app?data=own-")
        expect(self.page.locator(".lab")).to_have_attribute("data-line", "up")


def take_a_step(lab, luck, kind, sockets):
    """Returns what was done."""
    page = lab.page

    def any_of(selector):
        found = page.locator(selector).all()
        return luck.choice(found) if found else None

    if kind == "view":
        lab.go_to(luck.choice(list(VIEWS)))
    elif kind == "data" and (picker := any_of(".opens")):
        picker.click()
        expect(page.locator("dialog .tile").first).to_be_visible()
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
    elif kind == "plot" and (plot := any_of(".plot:visible")):
        lab.click_at(luck.uniform(0.05, 0.95), luck.uniform(0.05, 0.8), plot.get_attribute("data-area"))
    elif kind == "draw" and lab.button("Draw").is_visible():
        if not page.locator("#drawing").is_visible():
            lab.click("Draw")
        any_of("#drawing .segments button, #drawing button:has(.glyph)").click()
        lab.click_at(luck.uniform(0.05, 0.95), luck.uniform(0.05, 0.8))
    elif kind == "key":
        kind += f" {(key := luck.choice('rvb+-'))}"
        page.locator(".lab").press(key)
    elif kind == "tour" and (button := any_of("#start-tour:visible, #tour button:visible:enabled")):
        button.click()
    elif kind == "outage":
        sockets.drop()
        expect(page.locator("#status")).to_contain_text("No connection")
        for meanwhile in luck.sample(["field", "button", "slider", "key"], 3):
            kind += f", {take_a_step(lab, luck, meanwhile, sockets)}"
        sockets.restore()
    elif kind == "back" and page.evaluate("navigation.canGoBack"):
        page.go_back()
    page.mouse.move(0, 0)
    return kind


def test_the_page_and_a_fresh_load_of_its_link_always_agree(new_lab):
    luck, trail = random.Random(SEED), []
    lab, witness = new_lab(), new_lab()
    sockets = Sockets(lab.page)
    lab.open(f"view={luck.choice(list(VIEWS))}").click("Settings")
    kinds = [*KINDS, *luck.choices([*KINDS], KINDS.values(), k=STEPS - len(KINDS))]
    for kind in luck.sample(kinds, STEPS):
        trail.append(take_a_step(lab, luck, kind, sockets))
        story = f"{trail[-4:]} led to {lab.settle().address}"
        assert "went wrong" not in lab.messages.text_content() and not lab.problems, story
        witness.open(lab.page.url)
        assert witness.messages.text_content() == "", story
        for part in ("#sentence", "#notes", "#sliders", "#legend", "#tour"):
            assert witness.page.locator(part).inner_text() == lab.page.locator(part).inner_text(), story
