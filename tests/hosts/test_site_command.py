"""What building a site refuses, and what a course publishes."""

import io
import os
import pickle
import subprocess
import tarfile
from hashlib import sha256
from unittest.mock import patch
from urllib.request import urlopen

import pytest

from boundary_lab import Refusal
from boundary_lab.datasets.catalogue import CATALOGUE
from boundary_lab.engine.course import open_course
from boundary_lab.engine.tours import shipped_tours
from boundary_lab.hosts.site import downloads
from tests.support.course import EXAM, WEEK
from tests.support.server import BIN, Server
from tests.support.workbooks import marked_workbook


def site(*options, cwd, **environment):
    command = [BIN / "boundary-lab", "site", "-o", "out", *options]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, env=os.environ | environment)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--table iris=table.csv", "named iris already"),
        ("--table table.csv", "named table already"),
        ("--table own-x=table.csv", "no name for a link"),
        ("--table a=table.csv --table A=table.csv", "named a already"),
        ("--table missing.csv", "Cannot read missing.csv"),
        ("--tour week.toml", "In week: Step 1 of the tour: data"),
        ("--link view=knn&k=0", "from 1 to"),
        ("--link view=linked", "Panel app"),
        ("--link knn", "no settings"),
        ("--pyodide table.csv", "neither a Pyodide release"),
        ("--pyodide .", "is not Pyodide"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(options, cause, write, tmp_path):
    write("a,b\n1,p\n2,q\n"), write(WEEK, "week.toml")
    done = site(*options.split(), cwd=tmp_path)
    assert done.returncode == 2 and cause in done.stderr and not (tmp_path / "out").exists()


def test_another_index_page_is_never_replaced(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/index.html").write_text("<h1>Boundary Lab in my course</h1>")
    assert "another page" in site(cwd=tmp_path).stderr and "my course" in (tmp_path / "out/index.html").read_text()


def test_with_no_cache_it_says_that_it_needs_the_network_or_npm(tmp_path):
    empty = {"XDG_CACHE_HOME": str(tmp_path), "HOME": str(tmp_path)}
    assert "--pyodide" in site(cwd=tmp_path, **empty, PATH=str(tmp_path)).stderr
    done = site(cwd=tmp_path, **empty, npm_config_offline="true")
    assert done.returncode == 2 and ("needs the network" in done.stderr or "npm is not installed" in done.stderr)


def test_a_release_is_checked_and_cached_and_a_damaged_copy_is_never_used(monkeypatch, tmp_path):
    monkeypatch.setattr(downloads, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(downloads, "RUNTIME", {"pyodide.mjs": (hashed := sha256(b"right").hexdigest())})
    monkeypatch.setenv("PATH", "")
    with tarfile.open(release := tmp_path / "release.tar.bz2", "w:bz2") as archive:
        member = tarfile.TarInfo("pyodide/pyodide.mjs")
        member.size = 5
        archive.addfile(member, io.BytesIO(b"right"))
    assert downloads.pyodide(release, print) == downloads.pyodide(None, print) == {"pyodide.mjs": b"right"}
    (tmp_path / hashed).write_bytes(b"wrong")
    with pytest.raises(Refusal, match="npm is not installed"):
        downloads.pyodide(None, print)


def test_a_course_holds_its_cells_and_steps_and_no_more(write):
    with patch.dict(CATALOGUE), patch.dict(shipped_tours()):
        course = open_course(
            [f"Exam-Marks={write(marked_workbook(EXAM), 'MARK.xlsx')}"], [f"a={write(WEEK, 'MARK.toml')}"]
        )
    assert b"hours" in pickle.dumps(course) and b"MARK" not in pickle.dumps(course)


def test_the_server_takes_the_same_tables_and_tours(write):
    own = "--table", write(marked_workbook(EXAM), "exam-marks.xlsx"), "--tour", write(WEEK, "week.toml")
    with Server(*own) as server:
        for link in ("export?view=tree&data=exam-marks", "export?tour=week"):
            assert urlopen(f"{server.url}/{link}").status == 200
        assert '<a href="?tour=week"><b>Week &lt;3&gt;</b>' in urlopen(f"{server.url}/app").read().decode()
