import gzip
import logging
import socket
import threading
import time
from contextlib import nullcontext, suppress
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import count, repeat

import httpx2
import pytest

from convert.loopback import CUT_OFF, DROP, SLOW_DOWN, Answer
from mkdocs_knowledge.convert import http
from mkdocs_knowledge.convert.items import SourceError


def get(url, **settings):
    with http.Client(**settings) as client:
        return client.get(url)


def moved(location, status=302, **headers):
    return Answer(status=status, headers={"Location": location, **headers})


def test_passing_faults_are_retried_with_growing_pauses(serve, pauses):
    server = serve(lambda _: b"fine")
    server.fail(DROP, CUT_OFF, Answer(status=503))
    assert get(server.url).content == b"fine"
    assert len(pauses) == 3
    assert pauses == sorted(pauses)


def test_retry_after_is_obeyed_in_seconds_and_as_a_date(serve, pauses):
    later = format_datetime(datetime.now(UTC) + timedelta(seconds=100), usegmt=True)
    server = serve(lambda _: b"fine")
    server.fail(SLOW_DOWN, Answer(status=503, headers={"Retry-After": later}))
    get(server.url)
    assert pauses == [7, pytest.approx(100, abs=50)]


def test_a_long_pause_is_reported_and_not_cut_short(serve):
    server = serve(lambda _: Answer(status=429, headers={"Retry-After": "3600"}))
    with pytest.raises(SourceError, match="pause of 3600 s"):
        get(server.url)
    assert len(server.requests) == 1


@pytest.mark.parametrize(("status", "requests"), [(401, 1), (404, 1), (500, http.ATTEMPTS)])
def test_an_error_names_the_origin_and_nothing_more(serve, caplog, status, requests):
    caplog.set_level(logging.INFO)
    server = serve(lambda _: Answer("sesame", status))
    with pytest.raises(http.StatusError, match=f"{server.url} answered {status}") as raised:
        get(server.url.replace("//", "//ada:sesame@") + "/sesame?token=sesame")
    assert "sesame" not in repr(raised.value) + repr(raised.value.reply) + caplog.text
    assert len(server.requests) == requests


@pytest.mark.parametrize(
    ("fault", "repeatable", "requests"),
    [(DROP, False, 1), (Answer(status=500), False, 1), (SLOW_DOWN, False, 2), (DROP, True, 2)],
)
def test_a_post_is_repeated_only_if_that_is_safe(serve, fault, repeatable, requests):
    server = serve(lambda _: b"made")
    server.fail(fault)
    with http.Client() as client:
        if requests == 1:
            with pytest.raises(SourceError):
                client.post(server.url, b"{}", repeatable=repeatable)
        else:
            assert client.post(server.url, b"{}", repeatable=repeatable).content == b"made"
    assert [request.body for request in server.requests] == [b"{}"] * requests


def test_a_post_follows_no_redirect(serve):
    other = serve(lambda _: b"")
    server = serve(lambda _: moved(other.url, 307))
    with http.Client() as client, pytest.raises(http.StatusError, match="307"):
        client.post(server.url, b"private", repeatable=True)
    assert not other.requests


def test_credentials_and_cookies_stay_with_their_origin(serve):
    other = serve(lambda _: moved(f"{home.url}/back"))
    away = moved(other.url, **{"Set-Cookie": "session=sesame"})
    home = serve(lambda request: b"done" if request.path == "/back" else away)
    credentials = http.Credentials(home.url, {"X-Token": "sesame"})
    assert get(home.url, credentials=credentials).content == b"done"
    assert [request.headers["X-Token"] for request in home.requests] == ["sesame"] * 2
    assert "sesame" not in str(other.requests[0].headers) + repr(credentials)


def test_a_header_stays_one_header(serve):
    server = serve(lambda _: b"")
    with pytest.raises(SourceError, match="X-Token") as raised:
        get(server.url, credentials=http.Credentials(server.url, {"X-Token": "sesame\r\nA: b"}))
    assert "sesame" not in repr(raised.value)
    assert not server.requests


@pytest.mark.parametrize(
    ("location", "cause"), [("/again", "redirects more than"), ("file:///notes.md", "not a web")]
)
def test_a_bad_redirect_is_refused(serve, location, cause):
    with pytest.raises(SourceError, match=cause):
        get(serve(lambda _: moved(location)).url)


@pytest.mark.parametrize(
    "answer",
    [
        Answer(headers={"Content-Length": "100001"}),
        Answer(repeat(bytes(10_000))),
        Answer(gzip.compress(bytes(5_000_000)), headers={"Content-Encoding": "gzip"}),
    ],
    ids=["declared", "endless", "packed"],
)
def test_a_large_reply_is_refused(serve, answer):
    with pytest.raises(http.TooLargeError, match=r"0\.1 MB"):
        get(serve(lambda _: answer).url, reply_bytes=100_000)


def test_a_reply_that_trickles_meets_the_deadline(serve, monkeypatch):
    monkeypatch.setattr(http, "monotonic", count(step=10).__next__)
    with pytest.raises(http.NoReplyError, match="took too long"):
        get(serve(lambda _: Answer(repeat(b"."))).url, attempts=1)


def test_headers_that_trickle_meet_the_deadline(serve):
    def trickle(listener):
        with suppress(OSError), listener.accept()[0] as connection:
            connection.sendall(b"HTTP/1.1 200 OK\r\nSlow: ")
            for _ in range(500):
                connection.sendall(b".")
                time.sleep(0.01)
            connection.sendall(b"\r\nContent-Length: 0\r\n\r\n")

    with socket.create_server(("127.0.0.1", 0)) as listener, http.Client(attempts=1) as client:
        threading.Thread(target=trickle, args=(listener,), daemon=True).start()
        client.seconds = 0.3
        with pytest.raises(http.NoReplyError, match="took too long"):
            client.get(f"http://127.0.0.1:{listener.getsockname()[1]}/")
        client.seconds = 60
        assert client.get(serve(lambda _: Answer(b"next")).url).content == b"next"


def test_a_silent_server_meets_the_deadline(serve):
    released = threading.Event()
    server = serve(lambda _: released.wait() and DROP)
    with pytest.raises(http.NoReplyError, match="took too long|cannot be reached"):  # noqa: RUF043
        get(server.url, seconds=0.1, attempts=1)
    released.set()


@pytest.mark.parametrize("body", [b"", b"<html>Log in</html>", b'{"a": "b"}'])
def test_other_json_than_expected_is_an_error(serve, body):
    with pytest.raises(SourceError, match="expected JSON"):
        get(serve(lambda _: body).url).json(list[int])


PUBLIC, OWN = "93.184.216.34", "127.0.0.1"


@pytest.mark.parametrize(
    ("start", "target", "is_followed"),
    [
        ([PUBLIC], [OWN], False),
        ([PUBLIC], ["::1"], False),
        ([PUBLIC], [f"::ffff:{OWN}"], False),
        ([PUBLIC], [PUBLIC, "192.168.0.9"], False),
        ([PUBLIC, OWN], [OWN], False),
        ([], [OWN], False),
        ([PUBLIC], [PUBLIC], True),
        (["192.168.0.9"], [OWN], True),
    ],
)
def test_only_a_private_server_may_redirect_to_one(monkeypatch, start, target, is_followed):
    """The names and the transport are made up, so nothing is looked up or sent."""
    hosts, asked = {"start.example.org": start, "target.example.org": target}, []

    def look_up(host, *_, **__):
        return [(0, 0, 0, "", (address, 0)) for address in hosts[host]]

    def answer(request):
        asked.append(request.url.host)
        status = 302 if len(asked) == 1 else 200
        return httpx2.Response(status, headers={"Location": "//target.example.org/"})

    connections = httpx2.Client(transport=httpx2.MockTransport(answer), trust_env=False)
    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    monkeypatch.setattr(httpx2, "Client", lambda: connections)
    with nullcontext() if is_followed else pytest.raises(SourceError, match="a private address"):
        get("https://start.example.org/")
    assert asked == list(hosts)[: 1 + is_followed]
