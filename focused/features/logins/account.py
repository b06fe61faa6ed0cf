"""One site's secrets. They live here, in memory, and on the private copy of a request that goes to the network."""

import html
import json
import re
from base64 import b64encode
from contextlib import suppress
from http.cookiejar import Cookie, DefaultCookiePolicy
from pathlib import Path
from urllib.parse import quote, quote_plus, unquote

from scrapy import Request
from scrapy.http import Headers, Response
from scrapy.http.cookies import CookieJar

from focused.features.logins.cookie_files import site_cookies
from focused.features.logins.login import Login
from focused.records.errors import FocusedError

_REDACTED = b"redacted"
# Anything shorter may well be a word of the page. Blotting that out would spoil the text, and show what it was.
_SHORTEST_SECRET, _SHORTEST_SESSION = 8, 16
_SESSION_COOKIE = re.compile(r"sess|sid|token|auth|login|pass|ticket|jwt|remember", re.IGNORECASE)
_FORM_TOKEN = re.compile(r"[cx]srf", re.IGNORECASE)  # opens nothing by itself, and the site's forms need it
_SECRET_HEADER = re.compile(rb"cookie|token|auth|session|secret|api-?key", re.IGNORECASE)
_SESSIONS_REMEMBERED = 32


class Account:
    def __init__(self, login: Login) -> None:
        """Raises FocusedError if a variable or the cookie file is missing."""
        self.login = login
        self.user, self.password = login.expand(login.user or ""), login.expand(login.password or "")
        self._headers = {name: login.expand(value) for name, value in login.headers.items()}
        self._saved_at, self._saved_cookies = self._file_time(), site_cookies(login)
        secrets = login.secrets()
        if self.password and not login.form:
            secrets.append(b64encode(f"{self.user}:{self.password}".encode()).decode())
            self._headers.setdefault("Authorization", f"Basic {secrets[-1]}")
        for name, value in self._headers.items():
            if name.lower() == "cookie":
                pairs = (pair.strip().partition("=") for pair in value.split(";"))
                secrets += [each for key, _, each in pairs if _is_session(key, each)]
        self._secrets = {way for secret in secrets if len(secret) >= _SHORTEST_SECRET for way in _spellings(secret)}
        self._sessions: dict[str, set[bytes]] = {}
        self.forget_session()

    def forget_session(self) -> None:
        self._jar = CookieJar(DefaultCookiePolicy(strict_ns_domain=DefaultCookiePolicy.DomainStrictNonDomain))
        for cookie in self._saved_cookies:
            self._jar.set_cookie(cookie)
        self._note_sessions()

    def take_new_file(self) -> bool:
        """Return whether the user has saved the cookie file again. One that is half written is passed over."""
        if (saved_at := self._file_time()) != self._saved_at:
            self._saved_at = saved_at
            with suppress(FocusedError):
                self._saved_cookies = site_cookies(self.login)
                self.forget_session()
                return True
        return False

    def signed(self, request: Request) -> Request:
        """A copy with the credentials, so that no spider, middleware or log finds them on the request itself."""
        copy = request.copy()
        if self.login.covers(request.url):
            copy.headers.update(self._headers)
        elif not self.login.may_get_password(request.url):
            return copy
        given = b"; ".join(copy.headers.pop("Cookie", None) or []).decode("utf-8", "replace").split(";")
        self._jar.add_cookie_header(copy)
        kept = (copy.headers.pop("Cookie", None) or [b""])[0].decode("utf-8", "replace").split(";")
        renewed = {pair.partition("=")[0].strip() for pair in kept}
        pairs = [*kept, *(pair for pair in given if pair.partition("=")[0].strip() not in renewed)]
        if cookies := "; ".join(filter(None, map(str.strip, pairs))):
            copy.headers["Cookie"] = cookies
        return copy

    def take_cookies(self, request: Request, response: Response) -> None:
        if "Set-Cookie" in response.headers:
            self._jar.extract_cookies(response, request)
            self._note_sessions()

    def without_secrets(self, response: Response) -> Response:
        """Sites repeat tokens and session ids in their pages, links and headers."""
        secrets = sorted(self._secrets.union(*self._sessions.values()), key=len, reverse=True)

        def blot(data: bytes) -> bytes:
            for secret in secrets:
                data = data.replace(secret, _REDACTED)
            return data

        sent = {name.lower().encode() for name in self._headers}
        headers = {
            name: list(map(blot, values))
            for name, values in response.headers.items()
            if name.lower() not in sent and not _SECRET_HEADER.search(name)
        }
        return response.replace(headers=Headers(headers), body=blot(response.body), request=None)

    def _file_time(self) -> int | None:
        with suppress(OSError):
            return Path(self.login.cookies).expanduser().stat().st_mtime_ns if self.login.cookies else None
        return None

    def _note_sessions(self) -> None:
        """A session that has just been replaced may still be on the page."""
        for cookie in self._jar:
            if (value := cookie.value or "") and _is_session(cookie.name, value, _is_http_only(cookie)):
                self._sessions[value] = self._sessions.pop(value, set()) or _spellings(value.strip('"'))
        for value in list(self._sessions)[: -_SESSIONS_REMEMBERED - len(self._jar)]:
            del self._sessions[value]


def _is_http_only(cookie: Cookie) -> bool:
    return any(map(cookie.has_nonstandard_attr, ("HttpOnly", "httponly", "HTTPOnly", "Httponly")))


def _is_session(name: str, value: str, is_http_only: bool = False) -> bool:
    """Other cookies hold such things as the last page seen, which must stay in the links."""
    if len(value) < _SHORTEST_SESSION or _FORM_TOKEN.search(name) or unquote(value).startswith(("/", "http")):
        return False
    return is_http_only or bool(_SESSION_COOKIE.search(name))


def _spellings(secret: str) -> set[bytes]:
    ways = [secret, unquote(secret), quote(secret), quote(secret, ""), quote_plus(secret), json.dumps(secret)[1:-1]]
    ways += [html.escape(secret), html.escape(secret, quote=False)]
    return {way.encode(encoding, "replace") for way in ways for encoding in ("utf-8", "gb18030")}
