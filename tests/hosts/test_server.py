"""Real servers, through their sockets."""

import asyncio
import base64
import gzip
import signal
from random import Random
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import psutil
import pytest
from bokeh.util.token import get_session_id
from tornado.httpclient import HTTPClientError

from tests.engine.tab import decoded
from tests.support.server import Server, Visitor, panel_serve

PRIVATE = base64.b64encode(b"x,kind\n1,secret\n2,other\n5,other\n").decode()
UPLOAD = {"key": "own-a", "name": "a.csv", "part": PRIVATE, "first": True, "last": True}
SHOW_IT = {"state": {"shared": {"view": "data", "data": "own-a"}}}


def run(visit):
    """The limit only turns a hang into a failure."""
    return asyncio.run(asyncio.wait_for(visit, 60))


@pytest.fixture(scope="module", params=["boundary-lab serve", "panel serve app"])
def either(request, server):
    if request.param == "boundary-lab serve":
        yield server
    else:
        with panel_serve() as running:
            yield running


@pytest.mark.parametrize("is_connected", [True, False])
def test_no_link_header_or_cookie_joins_another_visitors_session(either, is_connected):
    async def visit():
        first = await Visitor(either).load("view=data")
        name = get_session_id(first.token)
        if is_connected:
            await first.connect()
        others = [
            await Visitor(either).load(f"view=data&bokeh-token={first.token}"),
            await Visitor(either).load(f"view=data&bokeh-session-id={name}"),
            await Visitor(either).load(f"view=data&bokeh%2Dsession%2Did={name}&bokeh-session-id={name}"),
            await Visitor(either).load("view=data", **{"bokeh-session-id": name}),
            await Visitor(either).load("view=data", Cookie=f"bokeh-session-id={name}; bokeh-token={first.token}"),
            await Visitor(either).load("view=data", **{"Sec-WebSocket-Protocol": f"bokeh, {first.token}"}),
        ]
        assert len({name, *(get_session_id(other.token) for other in others)}) == 1 + len(others)
        if not is_connected:
            await first.connect()
        await (await others[0].connect()).ask("upload", **UPLOAD)
        assert "secret" in str(decoded((await others[0].ask("show", **SHOW_IT))["packed"]))
        assert decoded((await first.ask("show", **SHOW_IT))["packed"]) == {"send": "own-a"}

    run(visit())


def test_a_session_only_ever_has_one_socket(either):
    async def visit():
        token = (await Visitor(either).load("view=data")).token
        at_once = await asyncio.gather(*(Visitor(either).connect(token) for _ in range(3)))
        (owner,) = [visitor for visitor in at_once if visitor.document]
        assert await owner.ask("upload", **UPLOAD)
        script = f"{owner.url}/autoload.js?bokeh-autoload-element=x&bokeh-token={token}"
        assert PRIVATE not in urlopen(script).read().decode()
        assert (await Visitor(either).connect(token)).document is None
        owner.socket.close()
        await owner.socket.read_message()
        assert (await Visitor(either).connect(token)).document is None

    run(visit())


def test_a_long_query_leaves_the_sockets_header_small(either):
    title = base64.urlsafe_b64encode(Random(0).randbytes(4_500)).decode()
    assert len(run(Visitor(either).load(f"view=data&title={title}")).token) < 1_000


def test_localhost_works_on_any_port_and_no_other_site_does(server):
    async def visit(origin):
        return (await (await Visitor(server).load("view=data")).connect(Origin=origin)).document

    assert run(visit("http://localhost:8080")) and run(visit("http://127.0.0.1:81")) and run(visit("http://[::1]:81"))
    with pytest.raises(HTTPClientError, match="403"):
        run(visit("http://localhost.example.org"))


def test_a_link_that_has_been_opened_comes_inside_the_page(server):
    async def visit():
        first = await (await Visitor(server).load("view=split")).connect()
        reply = await first.ask("show", state=None, done=[], action={"open": {"view": "split"}})
        assert reply["packed"] in (await Visitor(server).load("view=split&utm_source=mail")).html

    run(visit())


def test_export_is_gzipped_and_small_or_says_what_is_wrong(server):
    asking = Request(f"{server.url}/export?view=knn&data=moons&k=15", headers={"Accept-Encoding": "gzip"})
    with urlopen(asking) as response:
        sent = response.read()
    assert response.headers["Content-Encoding"] == "gzip" and len(sent) < 1_000_000
    assert gzip.decompress(sent) == urlopen(f"{server.url}/export?k=15&data=moons&view=knn").read()
    with pytest.raises(HTTPError, match="400") as refused:
        urlopen(f"{server.url}/export?view=tree&play=1")
    assert b"live page" in refused.value.read()


def test_several_processes_listen_on_loopback_only_and_all_end_on_sigterm():
    with Server("--num-procs", "2") as server:
        assert urlopen(f"{server.url}/health").read() == b"ok\n"
        assert urlopen(Request(f"{server.url}/health", method="HEAD")).status == 200
        process = psutil.Process(server.process.pid)
        children = process.children()
        assert {c.laddr.ip for c in process.net_connections() if c.status == "LISTEN"} == {"127.0.0.1"}
        process.send_signal(signal.SIGTERM)
        assert server.process.wait(60) == 0
        assert len(children) == 2 and not any(child.is_running() for child in children)
