"""Takes the README's animation and gallery from the running app: uv run python -m docs.make_pictures"""

import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from boundary_lab.engine.registry import VIEWS
from tests.support.lab import PROJECTOR, Lab, launch
from tests.support.server import Server

FOLDER = Path(__file__).with_name("pictures")
POSES = {"knn": "&k=5&point=3.5,5.5", "tree": "&depth=5", "prune": "&alpha=0.012"}
# A view, where its slider starts, and how many steps to film.
SCENES = (("view=knn&k=1", 11), ("view=split&feature=f1&threshold=0", 10), ("view=tree&depth=0", 5))


def shot(lab: Lab, width: int) -> Image.Image:
    image = Image.open(io.BytesIO(lab.settle().page.screenshot())).convert("RGB")
    return image.resize((width, width * image.height // image.width), Image.Resampling.LANCZOS)


with Server() as server, sync_playwright() as playwright:
    FOLDER.mkdir(exist_ok=True)
    lab = Lab(launch(playwright).new_page(viewport=PROJECTOR), server.url)
    for view in VIEWS:
        shot(lab.open(f"view={view}{POSES.get(view, '')}"), 1024).save(FOLDER / f"{view}.webp", quality=85)
    lab.page.goto(f"{server.url}/app?view=linked&data=moons")
    knn, tree, split = (lab.component(number).settle() for number in range(3))
    knn.click_at(0.45, 0.4)
    expect(split.sentence).to_contain_text("The test point")
    lab.page.mouse.move(0, 0)
    split.settle()
    shot(tree, 1366).save(FOLDER / "linked.webp", quality=85)
    frames, pauses = [], []
    for link, steps in SCENES:
        lab.open(link)
        for step in range(steps + 1):
            frames.append(shot(lab, 1024).quantize(200, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE))
            pauses.append(1400 if step in (0, steps) else 2600 // steps + 100)
            lab.page.keyboard.press("PageDown")
    frames[0].save(FOLDER / "sliders.gif", save_all=True, append_images=frames[1:], duration=pauses, loop=0)
