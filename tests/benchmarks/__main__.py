"""Prints the speed figures as Markdown tables: python -m tests.benchmarks"""

import argparse
import os
import platform
import secrets

import numpy as np
from playwright.sync_api import sync_playwright

from boundary_lab.engine.registry import VIEWS
from tests.benchmarks import busy, targets, ways_in
from tests.support.lab import launch

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="default: a fresh one")
parser.add_argument("--views", nargs="*", default=list(VIEWS), help="to time through every way in. Default: all")
parser.add_argument("--sizes", nargs="*", type=int, default=[200, 2_000, 20_000], help="the last is for awkward inputs")
parser.add_argument("--busy", action="store_true", help="only the busy server, which needs no browser")
options = parser.parse_args()
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or every command would be timed compiling

random = np.random.default_rng(options.seed)
print(f"Seed {options.seed}, {os.cpu_count()} cores, Python {platform.python_version()}")
busy.run(random)
if options.busy:
    raise SystemExit
with sync_playwright() as playwright:
    browser = launch(playwright)
    print(f"\nChromium {browser.version}")
    baseline_step = targets.run(browser, random)
    if options.views:
        ways_in.run(browser, random, baseline_step, options.views, options.sizes)
