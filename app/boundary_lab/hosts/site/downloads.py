"""Pyodide and the wheels that the engine imports: pinned by hash, fetched by npm and pip, and cached."""

import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from hashlib import sha256
from pathlib import Path, PurePosixPath

from platformdirs import user_cache_path

from boundary_lab.errors import Refusal

Files = dict[str, bytes]
Tell = Callable[[str], None]

PYODIDE, PYTHON = "314.0.8", "3.14"
RUNTIME = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
}
# MarkupSafe has no wheel for the browser. It works without its extension, so any platform's will do.
PLATFORMS = ("pyemscripten_2026_0_wasm32", "win_amd64")
WHEELS = {
    "charset-normalizer==3.5.3": "2e7fbd98443f28a5ed8004f0b058edcc4720a3d344adf007c0b7f1adbff2f59f",
    "contourpy==1.4.0": "fa1b787362a3856e63dd2b89449f6c384d55ee1beb8f94f4bcc871b40f02462c",
    "jinja2==3.1.6": "85ece4451f492d0c13c5dd7c13a64681a86afae63a5f347908daf103ce6d2f67",
    "markupsafe==3.0.4": "c1bc67752d5f21013cfe430df4062441714eab79f65a6a05e01505957e9c35fe",
    "numpy==2.6.0": "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
    "param==2.6.0": "57cb4d3134cee7f0d2c207ee9eb4bbfeef97a836dfbdd268b44fec75d9a81def",
    "python-calamine==0.12.0": "5ecb19e9637f41008c670023bf54615478f03dc78a356f096ed91fca21ddb603",
    "segno==1.6.6": "28c7d081ed0cf935e0411293a465efd4d500704072cdb039778a2ab8736190c7",
}
WITHOUT_NPM = f"download pyodide-core-{PYODIDE}.tar.bz2 from Pyodide's releases, and name it with --pyodide"


def cache_folder() -> Path:
    return user_cache_path("boundary-lab", appauthor=False, ensure_exists=True)


def remember(name: str, content: bytes) -> None:
    """In one step, since another build may be reading the cache."""
    with tempfile.NamedTemporaryFile(dir=cache_folder(), delete=False) as file:
        file.write(content)
    Path(file.name).replace(cache_folder() / name)


def pyodide(release: Path | None, tell: Tell) -> Files:
    def fetch(scratch: Path) -> Iterator[bytes]:
        if release:
            return _runtime_in(release)
        if not (npm := shutil.which("npm")):
            raise Refusal(f"The site needs Pyodide {PYODIDE}, and npm is not installed. Install it, or {WITHOUT_NPM}.")
        tell(f"Fetching Pyodide {PYODIDE} with npm (6 MB)")
        _run([npm, "pack", f"pyodide@{PYODIDE}", "--fetch-retries=0", "--loglevel=error"], scratch, "npm", "Pyodide")
        return _runtime_in(next(scratch.glob("*.tgz")))

    return _pinned(RUNTIME, fetch, f"{release or 'What npm fetched'} is not Pyodide {PYODIDE}", is_forced=bool(release))


def wheels(tell: Tell) -> Files:
    def fetch(scratch: Path) -> Iterator[bytes]:
        tell(f"Fetching NumPy and {len(WHEELS) - 1} smaller packages with pip (7 MB)")
        (scratch / "pins.txt").write_text("".join(f"{pin} --hash=sha256:{hashed}\n" for pin, hashed in WHEELS.items()))
        wanted = ["-r", "pins.txt", "--no-deps", "--only-binary=:all:", f"--python-version={PYTHON}"]
        quietly = ["--quiet", "--retries=1", "--disable-pip-version-check"]
        platforms = [f"--platform={platform}" for platform in PLATFORMS]
        _run([sys.executable, "-m", "pip", "download", *wanted, *platforms, *quietly], scratch, "pip", "the packages")
        return (wheel.read_bytes() for wheel in scratch.glob("*.whl"))

    return _pinned(WHEELS, fetch, "What pip fetched is not what was pinned")


def _pinned(
    pins: Mapping[str, str], fetch: Callable[[Path], Iterator[bytes]], wrong: str, *, is_forced: bool = False
) -> Files:
    """The cache names each file by its hash, so a damaged one counts as missing."""

    def by_hash(contents: Iterator[bytes]) -> Files:
        return {sha256(content).hexdigest(): content for content in contents}

    found = by_hash(path.read_bytes() for hashed in pins.values() if (path := cache_folder() / hashed).exists())
    if is_forced or set(pins.values()) - found.keys():
        with tempfile.TemporaryDirectory() as scratch:
            found = by_hash(fetch(Path(scratch)))
        for name, hashed in pins.items():
            if hashed not in found:
                raise Refusal(f"{wrong}: {name} is missing, or differs.")
            remember(hashed, found[hashed])
    return {name: found[hashed] for name, hashed in pins.items()}


def _runtime_in(release: Path) -> Iterator[bytes]:
    if release.is_dir():
        yield from (path.read_bytes() for name in RUNTIME for path in release.rglob(name))
        return
    try:
        with tarfile.open(release) as archive:
            for member in archive:
                if PurePosixPath(member.name).name in RUNTIME and (file := archive.extractfile(member)):
                    yield file.read()
    except (tarfile.TarError, EOFError):
        raise Refusal(f"{release} is neither a Pyodide release's archive nor its folder.") from None


def _run(command: Sequence[str], folder: Path, client: str, what: str) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        said = next((line for line in done.stderr.splitlines() if "error" in line.lower()), "").strip()[:200]
        cause = f"{client} could not fetch {what}, and there is no copy in {cache_folder()}."
        raise Refusal(f"{cause} The first build needs the network.\n{client} said: {said}")
