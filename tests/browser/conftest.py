import os

import pytest
from playwright.sync_api import sync_playwright

from tests.support.lab import CHROMIUM, PROJECTOR, Lab, launch


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        advice = "Browser tests need Chromium on PATH: apt-get install chromium, or brew install chromium."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(advice)
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def new_lab(browser, server):
    """Opens a tab in a browser profile of its own. The test fails if the tab logs an error."""
    labs = []

    def open_tab(base=server.url, **options):
        labs.append(Lab(browser.new_context(**{"viewport": PROJECTOR} | options).new_page(), base))
        return labs[-1]

    yield open_tab
    for lab in labs:
        lab.page.context.close()
    assert [problem for lab in labs for problem in lab.problems] == []


@pytest.fixture
def lab(new_lab):
    return new_lab()
