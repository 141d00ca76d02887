from playwright.sync_api import expect


def test_turning_w_and_then_sliding_the_far_points(lab):
    before = lab.open("view=linear").pixels("plane")
    lab.click("Lowest step")
    expect(lab.sentence).to_contain_text("every training point right")
    assert lab.pixels("plane") != before
    lab.click("Far points").press("Home", slider="far")
    expect(lab.sentence).to_contain_text("no mistakes")
    lab.press("End", slider="far")
    expect(lab.sentence).to_contain_text("30°")
    assert lab.address["lesson"] == "far"
