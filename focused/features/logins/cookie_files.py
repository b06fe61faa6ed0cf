"""Cookie files, as browsers' extensions and tools save them. No message quotes one, since it holds secrets.

The standard library's reader demands a first line that many tools leave out, takes curl's session cookies for expired
ones, and quotes the lines that it cannot read.
"""

import json
import re
from collections.abc import Iterator
from http.cookiejar import Cookie
from pathlib import Path
from typing import Any

from focused.features.logins.login import Login
from focused.pages.files import read_bytes, read_text
from focused.records.errors import FocusedError

# Tabs become spaces when a file is pasted, and an editor may trim the tab before an empty value.
_NETSCAPE = re.compile(
    r"(#HttpOnly_)?(\S+)\s+(TRUE|FALSE)\s+(/[^\t]*?)\s+(TRUE|FALSE)(?:\s+(-?\d+(?:\.\d*)?)|\t)"
    r"(?:\t([^\t]*)\t|\s+(\S+)\s*)(.*)",
    re.IGNORECASE,
)
_HEADER = re.compile(r'(?:cookie:\s*)?([^\s=;,"{]+=[^\t]*)', re.IGNORECASE)
_LOOKS_LIKE_A_COOKIE = re.compile(r"\b(?:TRUE|FALSE)\b|\t|=", re.IGNORECASE)
# In lower case: the keys of the browsers' extension interface, of Cookie Quick Manager, and of browser drivers.
_JSON_KEYS = {
    "name": ("name", "name raw"),
    "value": ("value", "content raw"),
    "domain": ("domain", "host raw"),
    "path": ("path", "path raw"),
    "expiry": ("expirationdate", "expires raw", "expires", "expiry"),
    "secure": ("secure", "send for raw"),
    "http_only": ("httponly", "http only raw"),
    "host_only": ("hostonly", "this domain only raw"),
}
_JSON = re.compile(r"^[ \t]*([\[{](?:.*[\]}]|.*))", re.MULTILINE | re.DOTALL)  # a title or a fence may stand around it
_LATEST_IN_SECONDS = 10**12
_LONGEST_LINE = 64 * 1024


def site_cookies(login: Login) -> list[Cookie]:
    """The site's cookies that have not expired. A browser's file has those of every other site too."""
    if login.cookies is None:
        return []
    path = Path(login.cookies).expanduser()
    if read_bytes(path).startswith(b"SQLite format"):
        raise FocusedError(f"{path} is a browser's own database: export the cookies with an extension")
    text = read_text(path)
    found = _from_json(match[1], path) if (match := _JSON.search(text)) else _from_lines(text, path, login)
    own = [cookie for cookie in found if _is_for(cookie, login)]
    if any(re.search(r"[\x00-\x1f\x7f\ud800-\udfff]", f"{cookie.name}{cookie.value}") for cookie in own):
        raise FocusedError(f"{path}: a cookie for {login.name} holds a control character")
    alive = [cookie for cookie in own if not cookie.is_expired()]
    if not alive and not login.form:
        problem = f"every cookie for {login.name} has expired" if own else f"there is no cookie for {login.name}"
        raise FocusedError(f"{path}: {problem}: log in with a browser, and save the file again")
    return alive


def _from_lines(text: str, path: Path, login: Login) -> Iterator[Cookie]:
    """The Netscape format, or a Cookie header, which names no site and so is for the login's."""
    for number, line in enumerate(map(str.strip, re.split(r"\r\n?|\n", text.replace("\xa0", " "))), 1):
        if line.startswith("#") and not line.lower().startswith("#httponly_"):
            continue
        if len(line) > _LONGEST_LINE:
            raise FocusedError(f"{path}, line {number}: it is too long for a cookie")
        if match := _NETSCAPE.fullmatch(line):
            http_only, domain, shared, place, secure, expiry, between_tabs, word, value = match.groups()
            name = word or between_tabs
            yield _cookie(name, value, domain, _is_true(shared), place, _is_true(secure), expiry, bool(http_only))
        elif match := _HEADER.fullmatch(line):
            pairs = [pair.partition("=") for pair in match[1].split(";") if "=" in pair]
            yield from (_cookie(name, value, login.name, "*" in login.site) for name, _, value in pairs)
        elif _LOOKS_LIKE_A_COOKIE.search(line):
            raise FocusedError(f"{path}, line {number}: a cookie in the Netscape format has seven fields between tabs")


def _from_json(text: str, path: Path) -> Iterator[Cookie]:
    try:
        found = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise FocusedError(f"{path} is not valid JSON: {error}") from None
    found = found.get("cookies", found) if isinstance(found, dict) else found
    for number, each in enumerate(found if isinstance(found, list) else [found], 1):
        given = {key.lower(): value for key, value in each.items()} if isinstance(each, dict) else {}
        said = {ours: next((given[key] for key in keys if key in given), None) for ours, keys in _JSON_KEYS.items()}
        if None in (said["name"], said["value"], said["domain"]):
            raise FocusedError(f"{path}: cookie {number} needs a name, a value and a domain")
        yield _cookie(
            str(said["name"]),
            str(said["value"]),
            re.sub(r"^https?://|/$", "", str(said["domain"])),
            str(said["host_only"]).lower() == "false",
            str(said["path"] or "/"),
            _is_true(said["secure"]),
            said["expiry"],
            _is_true(said["http_only"]),
        )


def _cookie(
    name: str,
    value: str,
    domain: str,
    is_shared: bool,
    path: str = "/",
    secure: bool = False,
    expiry: Any = None,
    http_only: bool = False,
) -> Cookie:
    is_shared = is_shared or domain.startswith(".")
    domain = re.sub(r":\d+$", "", domain.lstrip(".").lower())  # wget writes the port
    if "." not in domain:  # as the standard library's jar knows such a name
        domain, is_shared = f"{domain}.local", False
    elif domain.replace(".", "").isdigit():
        is_shared = False
    # Anything but a positive number leaves it to the site to say when the cookie has expired.
    expires = int(match[1]) if (match := re.fullmatch(r"(\d{1,20})(?:\.\d*)?", str(expiry))) else 0
    return Cookie(
        version=0,
        name=name.strip(),
        value=value.strip(),
        port=None,
        port_specified=False,
        domain=f".{domain}" if is_shared else domain,
        domain_specified=is_shared,
        domain_initial_dot=is_shared,
        path=path,
        path_specified=True,
        secure=secure,
        expires=(expires // 1000 if expires > _LATEST_IN_SECONDS else expires) or None,
        discard=False,
        comment=None,
        comment_url=None,
        rest={"HttpOnly": ""} if http_only else {},
    )


def _is_true(value: Any) -> bool:
    return str(value).lower() in ("true", "1")


def _is_for(cookie: Cookie, login: Login) -> bool:
    if cookie.domain in (login.name, f"{login.name}.local"):
        return True
    is_from_above = cookie.domain_specified and f".{login.name}".endswith(cookie.domain)
    return is_from_above or ("*" in login.site and cookie.domain.endswith(f".{login.name}"))
