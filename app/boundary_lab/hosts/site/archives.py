"""The engine's files as a few archives, which `worker.ts` unpacks into Pyodide's file system."""

import io
import pickle
import re
import shutil
import subprocess
import tempfile
import zipfile
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

import numpy as np

from boundary_lab.engine.course import Course
from boundary_lab.hosts.document import asset
from boundary_lab.hosts.site.downloads import PYODIDE, PYTHON, Files, Tell, cache_folder, remember
from boundary_lab.picture.encoding import pack

STDLIB = "python_stdlib.zip"
NOT_RUN = re.compile(
    r"\.dist-info/|(^|/)(tests|testing|f2py|fft|include|_examples)/|_tests\.|\.(pyi|pxd|a|c|h|pyd|typed)$"
)
LICENCE = re.compile(r"\.dist-info/(licenses/.*[^/]|LICEN[CS]E.*)$")
# What the engine needs of the project's three packages. The assets are for saving an offline page.
OWN_FILES = {
    "boundary_lab": "**/*.py",
    "boundary_lab_data": "**/*.*",
    "boundary_lab_assets": "**/*.*",
}
NOT_OWN = re.compile(r"__pycache__|\.ts$|/styles/|/bundles/(?!page\.)")


def engine_archives(runtime: Files, wheels: Files, course: Course, tell: Tell) -> Files:
    """Those that change least come first. A rebuilt site keeps their names, so visitors keep their copies."""
    packages = {
        path: content
        for wheel in wheels.values()
        for path, content in _unzip(wheel).items()
        if not NOT_RUN.search(path)
    }
    own = _own_files()
    node = shutil.which("node")
    key = sha256(pickle.dumps((runtime, packages, own, asset("bundles/compile.js"), bool(node)))).hexdigest()
    made = cache_folder() / f"engine-{key}"
    if not made.exists():
        tell("Packing the engine")
        stdlib = _unzip(runtime[STDLIB])
        if not node or not _compile(node, runtime, stdlib, packages, own):
            tell("Node.js could not compile it, so it will start more slowly in the browser")
        # The whole archive is compressed, which the browser undoes far sooner than Python would.
        parts = {"runtime": runtime | {STDLIB: _zip(stdlib)}, "packages": packages, "engine": own}
        for older in cache_folder().glob("engine-*"):
            if older != made:
                older.unlink(missing_ok=True)
        remember(made.name, _zip({name: _archive(part) for name, part in parts.items()}))
    return _unzip(made.read_bytes()) | {"course": _archive({"course.pickle": pickle.dumps(course, 5)})}


def licences(wheels: Files) -> str:
    """The notices that go with the copies on the site."""
    heading = f"This site holds Pyodide {PYODIDE} (Mozilla Public License 2.0), Python {PYTHON} (PSF License), "
    heading += "BokehJS (BSD 3-Clause, with its notice in the script), Boundary Lab (MIT) and these packages.\n"
    found = ((path, text) for wheel in wheels.values() for path, text in _unzip(wheel).items() if LICENCE.search(path))
    return heading + "".join(f"\n\n==== {path}\n\n{text.decode(errors='replace')}" for path, text in found)


def _own_files() -> Files:
    found = {
        f"{package}/{path.relative_to(root).as_posix()}": path
        for package, pattern in OWN_FILES.items()
        for root in [Path(str(files(package)))]
        for path in sorted(root.glob(pattern))
    }
    return {name: path.read_bytes() for name, path in found.items() if not NOT_OWN.search(name)}


def _compile(node: str, runtime: Files, stdlib: Files, *libraries: Files) -> bool:
    """Replaces source by bytecode, which only Pyodide's own Python can write."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        tree = runtime | {"compile.mjs": asset("bundles/compile.js").encode()}
        tree |= {f"library/{path}": content for library in libraries for path, content in library.items()}
        for path, content in tree.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(content)
        if subprocess.run([node, "compile.mjs"], cwd=root, capture_output=True).returncode:
            return False
        for path, bytecode in _unzip((root / "library/compiled.zip").read_bytes()).items():
            for part in (stdlib, *libraries):
                if part.pop(path.removesuffix("c"), None) is not None:
                    part[path] = bytecode
    return True


def _archive(contents: Files) -> bytes:
    return pack({path: np.frombuffer(content, np.uint8) for path, content in sorted(contents.items())}, level=9)


def _unzip(content: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


def _zip(contents: Files) -> bytes:
    """With no compression and no dates, so that the same files give the same bytes."""
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for path, content in contents.items():
            archive.writestr(zipfile.ZipInfo(path), content)
    return output.getvalue()
