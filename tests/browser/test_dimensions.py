from playwright.sync_api import expect

from boundary_lab import explore


def test_an_export_slides_and_shows_every_effect(lab, tmp_path):
    explore("dimensions").save(tmp_path / "dimensions.html")
    before = lab.open((tmp_path / "dimensions.html").as_uri()).pixels("histogram")
    lab.press("End", slider="d")
    expect(lab.sentence).to_contain_text("998 of noise")
    assert lab.pixels("histogram") != before
    for effect, words in (("Cube", "In 1,000 dimensions"), ("k-NN or tree", "and a tree"), ("Sheet", "flat sheet")):
        lab.button(effect).click()
        expect(lab.sentence).to_contain_text(words)
