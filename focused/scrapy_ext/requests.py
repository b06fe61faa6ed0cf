"""Scrapy's requests to and from the queue's entries."""

import json
from collections import Counter
from collections.abc import Callable
from copy import copy
from pkgutil import resolve_name
from typing import Any

from scrapy import Request, Spider

from focused.records.credentials import SECRETS, take_secrets
from focused.records.entry import ORIGIN, Entry, Kind
from focused.records.errors import FocusedError
from focused.records.urls import fingerprint, host_of, resolve
from focused.scrapy_ext.fetch import META_KEY, Fetch
from focused.scrapy_ext.judged import JUDGED
from focused.scrapy_ext.request_values import can_be_stored, decode, encode
from focused.scrapy_ext.session import Role
from focused.scrapy_ext.vault import HAS_CREDENTIALS, LACKS_CREDENTIALS, vault_of

# What is noted about one download, and must not carry over to another.
_PASSING_META = {
    "depth", "download_latency", "verbatim_url", "_auth_proxy", "_scheme_proxy", JUDGED, HAS_CREDENTIALS,
    LACKS_CREDENTIALS,
}  # fmt: skip
_REDIRECT_META = ("redirect_times", "redirect_ttl", "redirect_urls", "redirect_reasons", "retry_times")
_ORIGINAL = "original"  # among the fields: a request of a class that has attributes of its own


class UnsupportedRequest(Exception):
    """The URL is malformed, or of a scheme that is not crawled. Spiders take such URLs from pages all the time."""


def build_request(fetch: Fetch, errback: Callable[..., Any]) -> Request:
    entry, session = fetch.entry, fetch.session
    if entry.policy.builder:
        request: Request = resolve_name(entry.policy.builder)(fetch, errback)
        return request
    if entry.kind == Kind.ROBOTS:  # it takes the way of the request that waits for it
        waiting = session.crawl.frontier.robots.pending.get(entry.request or "")
        meta = restored(waiting, session.spider).meta if waiting and waiting.spider else {}
        request = Request(entry.url, meta={name: meta[name] for name in ("proxy", "bindaddress") if name in meta})
    else:
        request = restored(entry, session.spider)
        fetch.outcome.most_attempts = session.retrying.most_attempts(request)
    if entry.spider:  # Scrapy's middleware counts them
        fetch.outcome.most_redirects = (
            session.spider.settings.getint("REDIRECT_MAX_TIMES") + fetch.outcome.most_attempts
        )
    else:
        request.dont_filter = True
        request.meta.update({"redirect_times": entry.redirects} if entry.redirects else {})
        if session.role is Role.GUEST and not any(entry.url in each.definition.seeds for each in session.crawl.active):
            request.callback = None if not entry.depth and entry.kind != Kind.EXAMPLE else _no_callback
    fetch.errback, request.errback = request.errback, errback
    request.meta.update({META_KEY: fetch, "depth": entry.depth})
    return request


def restored(entry: Entry, spider: Spider) -> Request:
    """As the spider made it."""
    fields = json.loads(entry.request, object_hook=decode) if entry.request else {}
    vault_of(spider).put_back(entry, fields)
    methods = {name: _method(spider, fields.pop(name, None)) for name in ("callback", "errback")}
    original, meta = fields.pop(_ORIGINAL, None), fields.pop("meta", {}) | {"verbatim_url": True}
    request = Request(entry.url, meta=meta, dont_filter=bool(fields.pop(ORIGIN, None)), **methods, **fields)
    if original is None or entry.redirects:
        return request
    own_class: Request = copy(original)
    own_class._meta, own_class.headers = request.meta, request.headers
    return own_class


def to_entry(request: Request, spider: Spider, source: Entry | None, unfiltered: Counter[int] | None) -> Entry:
    """`source` is the entry whose callback gave it. `unfiltered` counts that one's requests with dont_filter."""
    fields = _fields(request, spider)
    entry = _entry(request, fields, spider)
    if request.dont_filter and unfiltered is not None:
        unfiltered[entry.key] += 1
        fields[ORIGIN] = f"{source.key if source else 'start'}/{entry.key}/{unfiltered[entry.key]}"
    vault_of(spider).take(entry, fields, source, _take_objects(fields))
    return _with_fields(entry, fields, spider)


def redirected_entry(source: Entry, request: Request, spider: Spider) -> Entry:
    """The middlewares have added cookies, credentials and validators by now. Only the spider's own fields stay."""
    own = json.loads(source.request, object_hook=decode) if source.request and source.kind != Kind.ROBOTS else {}
    fields = _fields(request, spider)
    entry = _entry(request, fields, spider)
    take_secrets(fields, request.body)
    _take_objects(fields)
    fields["headers"] = {name: values for name, values in own.get("headers", {}).items() if name in request.headers}
    fields["meta"] = own.get("meta", {}) | {name: request.meta[name] for name in _REDIRECT_META if name in request.meta}
    return _with_fields(entry, fields | {name: own.get(name) for name in (SECRETS, ORIGIN)} if own else {}, spider)


def _fields(request: Request, spider: Spider) -> dict[str, Any]:
    fetch = Fetch.of(request)
    # A copy of a response's request has our errback, which stands for the spider's.
    is_ours = fetch and getattr(request.errback, "__module__", "").startswith("focused.scrapy_ext")
    passing = _PASSING_META | ({"proxy"} if "_scheme_proxy" in request.meta else set())  # the environment's
    return {
        "callback": _name(spider, request.callback),
        "errback": _name(spider, fetch.errback if fetch and is_ours else request.errback),
        "method": None if request.method == "GET" else request.method,
        "body": request.body,
        "headers": {
            name.decode(): [v.decode("utf-8", "replace") for v in values] for name, values in request.headers.items()
        },
        "cookies": request.cookies,
        "cb_kwargs": dict(request.cb_kwargs),
        "meta": {
            name: value
            for name, value in request.meta.items()
            if name not in passing and not str(name).startswith("_focused")
        },
        "encoding": None if request.encoding == "utf-8" else request.encoding,
        "flags": list(request.flags),
        "priority": request.priority,
        _ORIGINAL: None if type(request).__module__.startswith("scrapy.") else request,
    }


def _take_objects(fields: dict[str, Any]) -> dict[str, Any]:
    """Move out what JSON cannot hold, such as a lambda or an item loader."""
    taken = {name: fields.pop(name) for name in ("callback", "errback", _ORIGINAL) if not can_be_stored(fields[name])}
    for part in ("meta", "cb_kwargs"):
        if names := [name for name, value in fields[part].items() if not can_be_stored((name, value))]:
            taken[part] = {name: fields[part].pop(name) for name in names}
    return taken


def _entry(request: Request, fields: dict[str, Any], spider: Spider) -> Entry:
    url = resolve(request.url)
    if url is None:
        raise UnsupportedRequest(request.url)
    url = vault_of(spider).without_password(url, fields)
    return Entry(fingerprint(url, request.method, request.body), url, host_of(url))


def _with_fields(entry: Entry, fields: dict[str, Any], spider: Spider) -> Entry:
    if fields := {name: value for name, value in fields.items() if value}:
        entry.spider, entry.request = spider.name, json.dumps(encode(fields))
    return entry


def _name(spider: Spider, method: Callable[..., Any] | None) -> Any:
    """A method of the spider is stored by its name."""
    name: str = getattr(method, "__name__", "")
    return name if method and getattr(spider, name, None) == method else method


def _method(spider: Spider, name: Any) -> Any:
    if isinstance(name, str) and not callable(getattr(spider, name, None)):
        raise FocusedError(f"the store has a request for {spider.name}.{name}, and the spider has no such method")
    return getattr(spider, name) if isinstance(name, str) else name


def _no_callback(_response: object) -> None:
    """For an example of the topic, which the spider did not ask for."""
