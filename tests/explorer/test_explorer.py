"""The explorer's own unit tests, and that the committed bundles are built from its source."""

import os
import subprocess

import pytest

from tests.support.server import ROOT


def test_the_typescript_passes_its_tests_and_the_bundles_are_fresh():
    if not (ROOT / "node_modules").exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("This test needs Node 20 or later, and: npm ci")
    done = subprocess.run(["npm", "test"], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
