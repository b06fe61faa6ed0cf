"""Who may ask: the user's own browser tab or script, and no other site that is open beside it."""

from collections.abc import Awaitable, Callable
from hmac import compare_digest
from ipaddress import ip_address
from urllib.parse import quote, unquote

from fastapi import Request, Response
from fastapi.responses import RedirectResponse

from focused.dashboard.peers import is_owner
from focused.dashboard.rendering import problem

MAX_BODY = 1 << 20
_READING = ("GET", "HEAD")
_HEADERS = {
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Guard:
    def __init__(self, token: str | None) -> None:
        self._token = token

    async def __call__(self, request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        response = self._sign_in(request) or self._refusal(request) or await answer(request)
        response.headers.update(_HEADERS)
        response.headers.setdefault("cache-control", "no-store")
        return response

    def _sign_in(self, request: Request) -> Response | None:
        """The token moves from the address to a cookie, so that it stays out of the history."""
        token = request.query_params.get("token", "")
        if request.method != "GET" or request.url.path != "/" or not self._is_token(token):
            return None
        response = RedirectResponse("/", 303)
        is_secure = request.url.scheme == "https"
        response.set_cookie(_cookie(request), quote(token), httponly=True, samesite="lax", secure=is_secure)
        return response

    def _refusal(self, request: Request) -> Response | None:
        headers, host = request.headers, request.headers.get("host", "")
        if self._token is None:
            # Any site can point a name of its own at 127.0.0.1, and would then count as the same origin.
            if not is_loopback(host if host.endswith("]") else host.rsplit(":", 1)[0]):
                return problem(request, 403, "without a token, the dashboard answers only to localhost")
            if not (request.client and is_owner(request.client.port, request.scope["server"][1])):
                return problem(request, 403, "without a token, the dashboard answers only to the user who started it")
        elif not (self._has_token(request) or request.url.path.startswith("/static/")):
            refusal = problem(request, 401, "this dashboard needs its token")
            refusal.headers["www-authenticate"] = "Bearer"
            return refusal
        is_foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        is_foreign |= "origin" in headers and headers["origin"].partition("://")[2] != host
        is_link = request.method in _READING and headers.get("sec-fetch-dest") == "document"
        if is_foreign and not (is_link and not request.url.path.startswith("/api/")):
            return problem(request, 403, "requests from other sites are refused")
        if request.method in _READING:
            return None
        size = headers.get("content-length", "0")
        if "transfer-encoding" in headers or not size.isdigit() or int(size) > MAX_BODY:
            return problem(request, 413, "a request must state its length, which is at most 1 MiB")
        if int(size) and headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            return problem(request, 415, "send application/json")
        return None

    def _has_token(self, request: Request) -> bool:
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        given = bearer if scheme.lower() == "bearer" else unquote(request.cookies.get(_cookie(request), ""))
        is_feed = request.method in _READING and request.url.path.endswith(".atom")  # a feed reader sends no header
        return self._is_token(given) or (is_feed and self._is_token(request.query_params.get("token", "")))

    def _is_token(self, given: str) -> bool:
        return self._token is not None and compare_digest(given.encode(), self._token.encode())


def _cookie(request: Request) -> str:
    """Cookies are shared between ports, and two dashboards must not sign each other out."""
    return f"focused-token-{request.scope['server'][1]}"
