from playwright.sync_api import expect

from boundary_lab import explore


def test_the_slider_moves_the_curve_and_the_models_share_k(lab):
    lab.open("view=regression")
    before = lab.pixels("plane")
    lab.press("ArrowRight")
    expect(lab.sentence).to_contain_text("The mean of 7 neighbours")
    assert lab.pixels("plane") != before
    expect(lab.click("Local line").sentence).to_contain_text("A line through 7 neighbours")
    assert lab.address.items() >= {"model": "local", "k": "7"}.items()
    expect(lab.click_at(0.5, 0.5).area("working")).to_contain_text("Test point: x = 5")
    expect(lab.click("Tree").area("working")).to_contain_text("reduced the variance")


def test_an_exported_surface_switches_models_offline(lab, tmp_path):
    path = tmp_path / "cars.html"
    explore("regression", "auto_mpg", features="horsepower,weight_lb").save(path)
    before = lab.open(path.as_uri()).pixels("plane")
    expect(lab.click("Weighted").sentence).to_contain_text("The weighted mean of 9 neighbours")
    assert lab.pixels("plane") != before
