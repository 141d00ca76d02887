"""Run under Pyodide while a site is built, since compiling would be most of each visitor's wait."""

import marshal
import sys
import zipfile
from importlib import import_module
from importlib.util import MAGIC_NUMBER
from pathlib import Path

IMPORTED = ("boundary_lab.hosts.site.worker", "numpy.ma", "numpy.random")


def write_bytecode(library: Path, output: Path) -> None:
    """Of every package in `library`, and of as much of the standard library as they import."""
    for name in IMPORTED:
        import_module(name)
    sources = {path.relative_to(library).as_posix(): path.read_bytes() for path in library.rglob("*.py")}
    for module in list(sys.modules.values()):
        _, is_standard, path = (getattr(module, "__file__", None) or "").partition(".zip/")
        if is_standard and hasattr(module.__loader__, "get_data"):
            sources[path] = module.__loader__.get_data(path)  # type: ignore[union-attr]
    with zipfile.ZipFile(output, "w") as archive:
        for path, source in sources.items():
            # Docstrings are a third of NumPy's bytecode. The engine's own asserts stay.
            code = compile(source, path, "exec", dont_inherit=True, optimize=0 if "boundary_lab" in path else 2)
            archive.writestr(f"{path}c", MAGIC_NUMBER + bytes(12) + marshal.dumps(code))
