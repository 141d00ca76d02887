import gzip
from threading import Event
from urllib.request import Request, urlopen

import psutil
from boundary_lab.hosts.server.workers import Abandoned, Failure, Workers

from boundary_lab import Refusal
from boundary_lab.engine import handlers
from boundary_lab.hosts.server import workers
from boundary_lab.ml.cancellation import checkpoint
from tests.support.server import Server


def test_export_is_gzipped_and_small(server):
    with urlopen(
        Request(f"{server.url}/export?view=knn&data=moons&k=15", headers={"Accept-Encoding": "gzip"})
    ) as response:
        sent = response.read()
    assert response.headers["Content-Encoding"] == "gzip" and len(sent) < 1_000_000
    assert gzip.decompress(sent) == urlopen(f"{server.url}/export?k=15&data=moons&view=knn").read()


def test_it_listens_on_loopback_only_and_can_run_several_processes():
    with Server("--num-procs", "2") as server:
        assert urlopen(f"{server.url}/health").read() == b"ok\n"
        assert b"first-message" in urlopen(server.url).read()
        process = psutil.Process(server.process.pid)
        assert len(process.children()) == 2
        assert {c.laddr.ip for c in process.net_connections() if c.status == "LISTEN"} == {"127.0.0.1"}


def test_a_link_cannot_name_a_file(write):
    path = str(write("secret,kind\n1,a\n2,b\n"))
    for state in ({"data": path}, {"validation": path}, {"table": path}, {"tour": path}):
        reply = handlers.sheets(handlers.Request(state, {}, {}))
        assert reply["messages"] and reply["sheets"][0]["data_name"] == "band"


def test_many_requests_for_one_link_compute_it_once():
    pool, release, runs = Workers(), Event(), []

    def work():
        runs.append(release.wait())
        return b"page"

    jobs = [pool.start(work, "link") for _ in range(200)]
    release.set()
    assert {job.future.result() for job in jobs} == {pool.start(work, "link").future.result()} == {b"page"}
    assert len(runs) == 1


def test_the_cache_is_bounded_and_private_work_stays_out_of_it(monkeypatch):
    monkeypatch.setattr(workers, "CACHE_BYTES", 40)
    pool = Workers()
    for key in [*range(5), None]:
        pool.start(lambda: b"old" * 3, key).future.result()
    again = [pool.start(lambda: b"new", key).future.result() for key in (4, 0, None)]
    assert again == [b"old" * 3, b"new", b"new"]


def endless():
    while True:
        checkpoint()


def test_work_stops_when_nobody_wants_it_and_when_time_is_up(monkeypatch):
    pool = Workers()
    job = pool.start(endless, "link")
    pool.leave(job)
    assert isinstance(job.future.exception(), Abandoned)
    monkeypatch.setattr(workers, "SECONDS_ALLOWED", 0)
    assert isinstance(pool.start(endless, "link").future.exception(), Refusal)


def test_a_bug_becomes_a_message_without_its_details(caplog):
    error = Workers().start(lambda: {}["a visitor's data"], None).future.exception()
    assert isinstance(error, Failure) and "visitor" not in str(error) and "visitor" in caplog.text
