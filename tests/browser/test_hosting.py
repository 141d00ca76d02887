"""The other places that a page runs: a notebook, a container's steps, and behind nginx."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from playwright.sync_api import expect

from tests.support.lab import Lab
from tests.support.server import ROOT, Server, free_port


def test_a_notebook_still_moves_after_it_is_saved_as_html(lab, write):
    code = """
import boundary_lab, pandas
frame = pandas.DataFrame([{"a": i * 7 % 23, "b": i * i % 17, "kind": i % 2} for i in range(40)])
print(boundary_lab.report("knn", data=frame, k=7)["settings"]["k"])
boundary_lab.explore("knn", data=frame, k=7)
"""
    notebook = NotebookClient(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])).execute()
    assert notebook.cells[0].outputs[0].text == "7\n"
    # The full template loads scripts from other hosts, which has nothing to do with this page.
    html, _ = HTMLExporter(template_name="basic").from_notebook_node(notebook)
    lab.page.goto(write('<meta charset="utf-8">' + html, "notebook.html").as_uri())
    view = Lab(lab.page.main_frame.child_frames[0]).settle()
    before = view.pixels()
    expect(view.press("ArrowRight").sentence).to_contain_text("k = 9 ")
    assert view.pixels() != before


def test_the_dockerfiles_steps_give_a_healthy_server(new_lab, tmp_path):
    steps = re.findall(r"^([A-Z]+) (.*)", (ROOT / "Dockerfile").read_text().replace("\\\n", ""), re.MULTILINE)
    last, port = dict(steps), free_port()
    assert last["USER"] not in ("root", "0") and "--locked" in last["RUN"]
    environment = os.environ | dict(pair.split("=") for pair in shlex.split(last["ENV"]))
    environment |= {"PORT": str(port), "ALLOWED_ORIGINS": f"lab.localhost:{port}", "UV_NO_CACHE": "0"}
    environment["PATH"] = os.pathsep.join([sys.base_prefix + "/bin", *os.get_exec_path()])
    environment.pop("VIRTUAL_ENV", None)
    for *sources, target in (text.split() for step, text in steps if step == "COPY"):
        for source in sources:
            (shutil.copytree if (ROOT / source).is_dir() else shutil.copy)(ROOT / source, tmp_path / target)
    here = {"cwd": tmp_path, "env": environment}
    subprocess.run(last["RUN"], shell=True, check=True, **here)
    check_health = last["HEALTHCHECK"].removeprefix("CMD ")
    assert subprocess.run(check_health, shell=True, capture_output=True, **here).returncode != 0
    # A container listens on all its addresses. This machine should not.
    with Server(command=[*json.loads(last["CMD"]), "--address", "127.0.0.1"], port=port, name_port=False, **here):
        subprocess.run(check_health, shell=True, check=True, **here)
        lab = new_lab(f"http://lab.localhost:{port}").open("view=tree").set("criterion", "gini")
        expect(lab.page.locator("#notes")).to_contain_text("Gini")
        lab.page.close()


def test_the_documented_nginx_set_up_with_two_replicas_under_a_prefix(new_lab, tmp_path, write):
    nginx = shutil.which("nginx", path=os.pathsep.join([*os.get_exec_path(), "/usr/sbin"]))
    if not nginx:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("This test needs nginx: apt-get install nginx-light.")
    site = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text(), re.DOTALL)[1]
    port = free_port()
    options = "--prefix", "/lab", "--allow-websocket-origin", f"localhost:{port}"
    with Server(*options) as first, Server(*options) as second:
        site = site.replace(":5006", f":{first.port}").replace(":5007", f":{second.port}")
        site = site.replace("listen 80;", f"listen 127.0.0.1:{port};")
        folders = "".join(
            f"{kind}_temp_path {tmp_path};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        main = f"daemon off; master_process off; pid {tmp_path}/pid; error_log stderr notice; events {{}}"
        config = write(f"{main} http {{ access_log off; {folders} {site} }}", "nginx.conf")
        with Server(
            command=[nginx, "-e", "stderr", "-c", config], ready="getrlimit", port=port, name_port=False
        ) as proxy:
            lab = new_lab(f"{proxy.url}/lab").open("view=data")
            lab.page.locator("[data-upload]").set_input_files(write("a,b,kind\n1,5,p\n2,7,q\n4,1,p\n8,2,q\n"))
            words = lab.settle().go_to("knn").sentence.text_content()
            link = lab.click("Share").page.locator("[data-shares='class link']").text_content()
            assert link.startswith(f"{proxy.url}/lab/export?")
            expect(lab.open(link).sentence).to_have_text(words)
