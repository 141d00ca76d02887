"""A visitor's requests and uploads, with no server."""

import asyncio
import base64
import threading

import pytest

from boundary_lab.engine import handlers
from boundary_lab.hosts import session, uploads
from boundary_lab.hosts.session import Session
from boundary_lab.hosts.uploads import Uploads
from boundary_lab.hosts.workers import Busy, Workers
from tests.datasets.files import CLEAN, with_cell, xls_with_date
from tests.engine.tab import decoded
from tests.hosts.test_workers import HANG, Clock, Endless

MB = 2**20
SHOW = {"ask": "show", "state": {"shared": {"view": "data"}}, "action": {"upload": "own-a"}}


def ask(visitor, request):
    return asyncio.wait_for(visitor.answer({"id": 7, "request": request}), HANG)


async def upload_and_show(content):
    visitor, half = Session(), len(content) // 2
    for part, is_first in ((content[:half], True), (content[half:], False)):
        about = {"key": "own-a", "name": "a", "first": is_first, "last": not is_first}
        assert await ask(visitor, {"ask": "upload", "part": base64.b64encode(part).decode(), **about}) == {"id": 7}
    reply = await ask(visitor, SHOW)
    visitor.close()
    assert decoded((await ask(visitor, SHOW))["packed"]) == {"send": "own-a"}
    return decoded(reply["packed"])


def test_a_workbook_that_makes_its_reader_panic_gets_a_reply():
    assert "impossible date" in asyncio.run(upload_and_show(xls_with_date(0)))["error"]
    assert "impossible date" in str(asyncio.run(upload_and_show(with_cell("S0", "B3", -1e18, "yyyy-mm-dd")))["screens"])


def test_an_upload_is_read_and_its_reply_packed_off_the_event_loop(monkeypatch):
    threads = []
    for module, name in ((handlers, "open_bytes"), (session, "packed")):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *a, real=real: threads.append(threading.current_thread()) or real(*a))
    assert asyncio.run(upload_and_show(CLEAN.encode()))["screens"]
    assert len(threads) == 3 and threading.current_thread() not in threads


def test_the_event_loop_never_goes_through_a_large_request(monkeypatch):
    monkeypatch.setattr(session, "json", None)
    long = asyncio.run(ask(Session(), {"ask": "show", "action": {"set": {"title": "x" * MB}}}))
    assert "longer than" in decoded(long["packed"])["error"]
    assert "too large" in asyncio.run(ask(Session(), {"ask": "show", "done": [{}] * MB}))["error"]


def test_a_request_that_makes_no_sense_gets_a_reply():
    for request in ({}, {"ask": "what"}, {"ask": "show", "state": {"a": 1}}, {"ask": "upload"}):
        assert "went wrong" in asyncio.run(ask(Session(), request))["error"]


@pytest.mark.parametrize("ending", ["show", "cancel", "leave", "close"])
def test_work_stops_when_it_is_overtaken_or_its_visitor_leaves(monkeypatch, ending):
    work, present = Endless(), [True]
    monkeypatch.setattr(session, "handle", lambda request, *_: work() if "slow" in request else {})
    monkeypatch.setattr(session, "WORKERS", Workers())

    async def visit():
        visitor = Session(lambda: bool(present))
        slow = asyncio.ensure_future(ask(visitor, {"ask": "show", "slow": True}))
        assert await asyncio.to_thread(work.begun.wait, HANG)
        assert "packed" in await ask(visitor, {"ask": "tiles"}) and not slow.done()
        if ending in ("show", "cancel"):
            assert bool(await ask(visitor, {"ask": ending})) == (ending == "show")
        else:
            present.clear() if ending == "leave" else visitor.close()
        assert await slow is None

    asyncio.run(visit())
    assert work.ended.wait(HANG)


@pytest.fixture
def held(monkeypatch):
    monkeypatch.setattr(uploads, "MOST_BYTES_HELD", 10 * MB)
    return Uploads(Clock())


def send(held, owner, size=MB, last=True):
    held.receive(owner, "own-a", "a.csv", bytes(size), first=True, last=last)


def has(held, owner):
    with held.lent(owner, lambda _: True) as found:
        return bool(found)


def test_uploads_are_bounded_across_visitors_and_the_oldest_go_first(held):
    for owner in range(30):
        send(held, owner)
        held._clock.now += uploads.SECONDS_BETWEEN_PARTS
        assert held.nbytes <= 10 * MB
    assert has(held, 29) and not has(held, 0) and not has(held, "another")


def test_room_is_set_aside_for_reading_and_a_file_in_use_is_never_dropped(held):
    send(held, "reader")
    with held.lent("reader", lambda _: True):
        held._clock.now += 100
        with pytest.raises(Busy):
            send(held, "other", 3 * MB)
    send(held, "other", 3 * MB)
    assert held.nbytes == 4 * MB


def test_a_file_that_was_dropped_on_its_way_in_is_not_read_by_halves(held):
    send(held, "slow", 6 * MB, last=False)
    held._clock.now += 100
    send(held, "other", 6 * MB)
    with pytest.raises(Busy):
        held.receive("slow", "own-a", "a.csv", b"the rest", first=False, last=True)


def test_empty_files_are_bounded_too(held):
    with pytest.raises(Busy):
        for owner in range(1_000):
            send(held, owner, 0)
