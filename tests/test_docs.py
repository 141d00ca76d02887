"""The manual's commands, code and links work as they are written."""

import re
import runpy
import shlex

import pytest

from boundary_lab import explore
from boundary_lab.cli import main
from boundary_lab.engine.registry import VIEWS
from tests.engine.tab import Tab
from tests.support.server import ROOT

PAGES = {path: path.read_text("utf-8") for path in sorted([ROOT / "README.md", *ROOT.glob("docs/*.md")])}


def blocks(language):
    return [block for text in PAGES.values() for block in re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)]


@pytest.fixture(autouse=True)
def in_an_empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("line", [line for block in blocks("console") for line in block.splitlines()])
def test_a_command_runs(line, write):
    write(blocks("toml")[0], "my-tour.toml")
    assert main(shlex.split(line.removeprefix("$ boundary-lab"))) == 0


@pytest.mark.parametrize("code", blocks("python"), ids=lambda code: code.split("\n")[0])
def test_an_example_runs(code, write, monkeypatch):
    if view := runpy.run_path(write(code, "example.py")).get("VIEW"):
        monkeypatch.setitem(VIEWS, view.name, view)
        assert explore(view.name).page


@pytest.mark.parametrize("link", sorted(set(re.findall(r"`((?:view|tour)=[\w=&,.]+)`", "".join(PAGES.values())))))
def test_a_link_opens_with_no_message(link):
    assert Tab(link).said == ""


def test_the_pages_link_to_files_that_exist():
    links = [(path, link) for path, text in PAGES.items() for link in re.findall(r"\]\((?!http)([^)#]+)", text)]
    assert links and [link for path, link in links if not (path.parent / link).exists()] == []


def test_the_settings_reference_is_up_to_date():
    assert PAGES[ROOT / "docs/settings.md"] == runpy.run_path(ROOT / "docs/make_settings.py")["reference"]()
