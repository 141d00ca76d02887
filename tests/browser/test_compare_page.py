from playwright.sync_api import expect


def test_each_slider_moves_its_own_model_and_the_hatching(lab):
    lab.open("view=compare")
    for slider, own, other in (("k", "knn", "tree"), ("depth", "tree", "knn")):
        before = {area: lab.pixels(area) for area in (own, other, "both")}
        lab.press("ArrowRight", slider=slider)
        assert [lab.pixels(area) == pixels for area, pixels in before.items()] == [False, True, False]
    lab.click("Log x1")
    expect(lab.sentence).to_contain_text("The tree divides the training points as before")
    expect(lab.slider("k")).to_have_attribute("aria-valuetext", "k = 7")
    assert {"warp": "log", "k": "7", "depth": "4"}.items() <= lab.address.items()
