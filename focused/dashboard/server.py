"""Listening."""

import secrets
import socket
import sys
from urllib.parse import quote

import uvicorn

from focused.dashboard.app import make_app
from focused.dashboard.guard import is_loopback
from focused.dashboard.peers import can_tell_users
from focused.records.errors import FocusedError
from focused.service.crawls import Crawls

_SHORTEST_TOKEN = 8


def token_for(host: str, given: str | None, knows_users: bool = True) -> str | None:
    """There is always one, unless the system says which of its users asks."""
    if given is not None and (len(given) < _SHORTEST_TOKEN or not (given.isascii() and given.isprintable())):
        raise FocusedError(f"a token needs at least {_SHORTEST_TOKEN} characters, all of them ASCII")
    return given or (None if is_loopback(host) and knows_users else secrets.token_urlsafe(24))


def run_server(crawls: Crawls, host: str, port: int, token: str | None) -> None:
    host = host.strip("[]")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise FocusedError(f"cannot listen on {host}:{port}: {reason}; choose another --port or --host") from None
    token = token_for(host, token, can_tell_users(listener.getsockname()[1]))
    name = socket.gethostname() if host in ("", "0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    address = f"http://{name}:{listener.getsockname()[1]}/" + (f"?token={quote(token, safe='')}" if token else "")
    # A proxy's headers can name any client, so they count only beside a token.
    config = uvicorn.Config(
        make_app(crawls, token), log_level="warning", timeout_graceful_shutdown=5, proxy_headers=token is not None
    )
    server = uvicorn.Server(config)
    print(f"The dashboard is at {address}", flush=True)
    print("Ctrl-C stops it, and the crawls that it started.", file=sys.stderr, flush=True)
    server.run([listener])
