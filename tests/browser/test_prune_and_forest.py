from playwright.sync_api import expect

from boundary_lab import explore, report


def test_an_exported_tree_is_pruned_by_both_methods(lab, tmp_path):
    explore("prune").save(tmp_path / "prune.html")
    lab.open((tmp_path / "prune.html").as_uri())
    full = lab.pixels("diagram")
    lab.click("Choose α by validation")
    best = report("prune", **report("prune")["best"])["tree"]
    expect(lab.sentence).to_contain_text(f"A tree with {best['leaves']} leaves")
    assert lab.pixels("diagram") != full
    lab.click("Reduced error").press("ArrowRight", slider="step")
    tried = report("prune", method="reduced-error")["curve"][1]["tried"]
    expect(lab.sentence).to_contain_text(f"{tried['before']} validation mistakes before, {tried['as_leaf']} after")


def test_a_forest_keeps_its_size_from_bagging_to_random_features(lab):
    lab.open("view=forest").press("Home", "ArrowRight", slider="trees")
    bagged = lab.pixels("plane")
    lab.click("Random forest")
    expect(lab.sentence).to_contain_text("A vote of 3 trees")
    assert lab.pixels("plane") != bagged
    assert {"ensemble": "random-forest", "trees": "3"}.items() <= lab.address.items()
    lab.click("Instability")
    expect(lab.sentence).to_contain_text("becomes")
