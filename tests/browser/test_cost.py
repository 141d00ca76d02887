from playwright.sync_api import expect


def test_the_slider_and_the_test_point_change_the_search(lab):
    lab.open("view=cost").press("End", slider="n")
    expect(lab.sentence).to_contain_text("10,000 distances")
    expect(lab.area("bill")).to_contain_text("10,000 rows")
    before = lab.pixels("plane")
    assert lab.click_at(0.3, 0.5).pixels("plane") != before
    assert "point" in lab.address and lab.address["n"] == "10000"
    lab.button("More dimensions").click()
    lab.press("End", slider="d")
    expect(lab.sentence).to_contain_text("no lead")
