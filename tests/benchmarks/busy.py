"""A server that computes slow links, through real sockets."""

import asyncio
import statistics
import time

from tornado.httpclient import AsyncHTTPClient

from tests.benchmarks.measure import heading, row
from tests.support.server import Server, Visitor

SLOW_LINKS, TARGET = 16, 5
SLOW = {"view": "tree", "data": "moons", "rows": "5000", "folds": "3500"}


def run(random):
    heading(f"While {SLOW_LINKS} slow links compute", "What is waited for", "Idle", "Busy", "Worst", "Ratio", "Target")
    with Server() as server:
        asyncio.run(_measure(server, random))


async def _measure(server, random):
    visitor = await (await Visitor(server).load()).connect()

    async def change():
        assert "packed" in await visitor.ask("show", action={"set": {"seed": str(random.integers(10**9))}})

    async def begin(link):
        link = link | {"seed": str(random.integers(10**9))}
        other = await (await Visitor(server).load("&".join(map("=".join, link.items())))).connect()
        return asyncio.ensure_future(other.ask("show", action={"open": link}))

    async def new_link():
        assert "packed" in await (await begin({"view": "knn"}))

    def health():
        return AsyncHTTPClient().fetch(f"{server.url}/health")

    waits = {"A changed setting in k-NN": change, "A k-NN link that is new": new_link, "/health": health}
    idle = {what: await _times(wait) for what, wait in waits.items()}
    slow = await asyncio.gather(*map(begin, [SLOW] * SLOW_LINKS))
    for what, wait in waits.items():
        busy = await _times(wait)
        before, during = statistics.median(idle[what]), statistics.median(busy)
        verdict = f"at most {TARGET}×: {'met' if during <= TARGET * before else 'MISSED'}" if wait is change else ""
        row(what, *(f"{ms:,.1f} ms" for ms in (before, during, max(busy))), f"{during / before:.1f}×", verdict)
    assert not any(link.done() for link in slow), "The slow links must outlast the measurement"


async def _times(wait):
    """In milliseconds, at a person's pace, so that the slow work is running when each request arrives."""
    times = []
    for _ in range(15):
        await asyncio.sleep(0.2)
        start = time.perf_counter()
        await wait()
        times.append(1000 * (time.perf_counter() - start))
    return times
