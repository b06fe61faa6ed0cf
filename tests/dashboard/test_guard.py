import os
import socket
import sys
from http.client import HTTPConnection

import pytest

from focused.dashboard.server import token_for

LABELS, LABEL = "/api/crawls/birds/labels", {"url": "http://b.test/train", "relevant": True}


def test_other_sites_can_neither_read_nor_act(dashboard, birds):
    board = dashboard()
    assert board.ask("/api/crawls", host="rebound.test").status == 403
    assert board.ask("/api/crawls", host="localhost.rebound.test:80").status == 403
    assert board.ask("/api/crawls", host="localhost:9").status == 200
    assert board.ask("/api/crawls", sec_fetch_site="same-site").status == 403
    for origin in ("http://other.test", "null", "http://127.0.0.1:1"):
        assert board.ask(LABELS, LABEL, origin=origin).status == 403
    assert board.ask(LABELS, LABEL, content_type="text/plain").status == 415
    assert board.ask(LABELS, b"{}", content_length=str(2 << 20)).status == 413
    assert board.ask(LABELS, b"{").status == 422
    assert board.api("/birds")["relevant"] == 3

    link = {"sec_fetch_site": "cross-site", "sec_fetch_dest": "document"}
    assert board.ask("/api/crawls/birds/export", **link).status == 403
    headers = board.ask("/", **link).headers
    assert "frame-ancestors 'none'" in headers["content-security-policy"]
    assert "access-control-allow-origin" not in headers


def test_with_a_token_nothing_is_shown_without_it(dashboard, birds):
    board = dashboard("--token", "open sesame;")
    for path in ("/", "/crawls/birds", "/api/crawls", "/openapi.json", "/?token=wrong", "/?token=错"):
        assert board.ask(path).status == 401
    assert board.ask(LABELS, LABEL, authorization="Bearer wrong").status == 401
    assert board.ask("/api/crawls", authorization="Bearer open sesame;", host="server.test").status == 200


@pytest.mark.parametrize("host", ["0.0.0.0", "", "::", "192.0.2.1", "server.test"])
def test_beyond_loopback_there_is_always_a_token(host):
    assert len(token_for(host, None)) >= 32 and token_for(host, None) != token_for(host, None)


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="only root can act as another user")
def test_another_user_of_the_machine_is_refused(dashboard, birds):
    board = dashboard()
    connection = HTTPConnection(board.origin.removeprefix("http://"))
    connection.sock = socket.socket()
    os.fchown(connection.sock.fileno(), 12345, -1)
    connection.sock.connect((connection.host, connection.port))
    connection.request("GET", "/api/crawls/birds/export")
    with connection.sock, connection.getresponse() as response:
        assert response.status == 403 and b"the user who started it" in response.read()
    assert board.ask("/api/crawls", x_forwarded_for="127.0.0.1:1").status == 200


def test_loopback_needs_none_where_users_can_be_told_apart():
    assert token_for("127.0.0.1", None, knows_users=False)
    assert [token_for(host, None) for host in ("127.0.0.1", "::1", "localhost")] == [None] * 3
