from playwright.sync_api import expect


def cut(lab, steps, question):
    """By keyboard, so many steps from the leaf's first question."""
    lab.press("Home", *["ArrowRight"] * steps)
    expect(lab.sentence).to_contain_text(question)
    lab.click("Cut here")


def test_a_round_on_balls_beats_greedy(lab, new_lab):
    lab.open("view=tree&data=balls").click("You pick the split")
    lab.drag((0.2, 0.5), (0.45, 0.5))
    expect(lab.sentence).to_contain_text("x ≤ 8.5?")
    expect(lab.click("Cut here").area("cuts")).to_contain_text("x ≤ 8.5?0.0000.161x ≤ 12.5?")
    cut(lab, 1, "x ≤ 1.5?")
    expect(lab.click("Undo").sentence).to_contain_text("Cut 2: x ≤ 1.5?")
    cut(lab, 4, "x ≤ 4.5?")
    cut(lab, 0, "x ≤ 0.5?")
    cut(lab, 3, "x ≤ 12.5?")
    cut(lab, 5, "x ≤ 18.5?")
    expect(lab.sentence).to_contain_text("You beat greedy. Within depth 3, you get 0 of 20")
    lab.press("End")
    verdict = "yours has depth 3 and greedy's has depth 4"
    expect(lab.sentence).to_contain_text(verdict)
    assert lab.address["depth"] == "4"
    expect(new_lab().open(lab.page.url).sentence).to_contain_text(verdict)
    expect(lab.click("Leave the exercise").sentence).to_contain_text("A tree with")
