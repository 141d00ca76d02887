"""A shipped tour on the live page, and an instructor's own in an offline file."""

import subprocess

from playwright.sync_api import expect

from boundary_lab.engine.tours import shipped_tours
from tests.support.server import BIN

OWN_TOUR = """
title = "Irises"
data = "iris"

[[step]]
text = "One neighbour <b>decides</b>."
k = 1

[[step]]
text = "Now a tree."
view = "tree"
depth = 2
"""


def bar(lab):
    return lab.page.get_by_role("region", name="Tour")


def test_a_clicker_steps_through_a_shipped_tour(lab):
    steps = shipped_tours()["tree"].steps
    lab.open("view=tree&data=moons").button("Tour").click()
    for number, step in enumerate(steps, 1):
        expect(bar(lab)).to_contain_text(f"{number} of {len(steps)}")
        expect(bar(lab)).to_contain_text(step.text)
        expect(lab.button("Back to this step")).to_be_hidden()
        expect(lab.slider("depth")).to_have_attribute("aria-valuetext", f"depth {step.fields['depth']}")
        assert ("And new points?" in lab.sentence.inner_text()) == ("validation" in step.fields.get("hide", ""))
        lab.page.keyboard.press("PageDown")
    expect(lab.button("Next step")).to_be_disabled()
    lab.page.keyboard.press("PageUp")
    expect(lab.sentence).to_contain_text("every training point right")
    assert {"tour": "tree", "step": str(len(steps) - 1), "data": "rectangles"}.items() <= lab.address.items()
    lab.button("Leave").click()
    expect(bar(lab)).to_be_hidden()
    expect(lab.button("Data: Moons")).to_be_visible()


def test_an_instructors_own_tour_plays_offline(new_lab, write, tmp_path):
    page = tmp_path / "tour.html"
    command = [BIN / "boundary-lab", "export", "knn", "--tour", write(OWN_TOUR, "irises.toml"), "-o", page]
    subprocess.run(command, check=True)
    lab = new_lab(offline=True).open(page.as_uri())
    expect(bar(lab)).to_contain_text("One neighbour <b>decides</b>.")
    expect(lab.sentence).to_contain_text("k = 1 gets")
    lab.button("Next step").click()
    expect(bar(lab)).to_contain_text("Now a tree.")
    expect(lab.sentence).to_contain_text("A tree with 3 leaves")
    lab.page.keyboard.press("PageUp")
    expect(lab.slider("k")).to_have_attribute("aria-valuetext", "k = 1")
