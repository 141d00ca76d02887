import os
import shutil

import pytest
from filelock import FileLock
from playwright.sync_api import sync_playwright

from tests.support.course import EXAM, WEEK
from tests.support.lab import CHROMIUM, PROJECTOR, Lab, launch
from tests.support.static import PATH, StaticHost, build_site
from tests.support.workbooks import marked_workbook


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


@pytest.fixture(scope="session")
def site_root(tmp_path_factory):
    """A folder with a site in it, built once for all the processes of a run."""
    if not shutil.which("npm"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Building the static site needs npm.")
    base = tmp_path_factory.getbasetemp()
    root = (base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base) / "www"
    with FileLock(f"{root}.lock"):
        if not (root / PATH / "index.html").exists():
            given = tmp_path_factory.mktemp("course")
            (given / "Exam Marks.xlsx").write_bytes(marked_workbook(EXAM))
            (given / "week.toml").write_text(WEEK)
            own = "--table", given / "Exam Marks.xlsx", "--tour", f"week-3={given / 'week.toml'}"
            build_site(root / PATH, *own, "--link", "view=knn&data=moons&k=15&embed=1")
    return root


@pytest.fixture
def host(site_root):
    with StaticHost(site_root) as running:
        yield running
