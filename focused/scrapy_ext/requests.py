"""Scrapy's requests to and from the queue's entries."""

import json
import sys
from base64 import b64decode, b64encode
from collections.abc import Callable
from datetime import date, datetime
from decimal import Decimal
from pkgutil import resolve_name
from typing import Any

from itemadapter import ItemAdapter
from scrapy import Request, Spider

from focused.records.credentials import SECRETS, take_secrets
from focused.records.entry import Entry, Kind
from focused.records.errors import FocusedError
from focused.records.urls import fingerprint, host_of, resolve
from focused.scrapy_ext.fetch import META_KEY, Fetch
from focused.scrapy_ext.vault import vault_of

# What Scrapy notes about one download, and must not carry over to another.
_PASSING_META = ("_", "redirect_", "download_latency", "download_slot", "download_timeout", "depth", "verbatim_url")
_TYPE = "__type__"
_PARSERS: dict[str, Callable[[str], Any]] = {
    "bytes": b64decode,
    "Decimal": Decimal,
    "datetime": datetime.fromisoformat,
    "date": date.fromisoformat,
}


def build_request(fetch: Fetch, spider: Spider, errback: Callable[..., Any]) -> Request:
    entry = fetch.entry
    if entry.policy.builder:
        request: Request = resolve_name(entry.policy.builder)(fetch, errback)
        return request
    fields = json.loads(entry.request, object_hook=_decode) if entry.request and entry.kind != Kind.ROBOTS else {}
    vault_of(spider).put_back(entry, fields)
    fetch.errback = _method(spider, fields.pop("errback", None))
    callback = _method(spider, fields.pop("callback", None))
    meta = fields.pop("meta", {}) | {META_KEY: fetch, "depth": entry.depth, "verbatim_url": True}
    return Request(entry.url, callback, errback=errback, meta=meta, dont_filter=True, **fields)


def to_entry(request: Request, spider: Spider, is_start: bool = False) -> Entry:
    fields, vault = _fields(request, spider), vault_of(spider)
    entry = _entry(request, fields, spider)
    vault.take(entry, fields, is_start)
    return _with_fields(entry, fields, spider)


def redirected_entry(source: Entry, request: Request, spider: Spider) -> Entry:
    """The middlewares have added cookies, credentials and validators by now. Only the spider's own fields stay."""
    own = json.loads(source.request, object_hook=_decode) if source.request and source.kind != Kind.ROBOTS else {}
    fields = _fields(request, spider)
    entry = _entry(request, fields, spider)
    take_secrets(fields, request.body)
    fields["headers"] = {name: values for name, values in own.get("headers", {}).items() if name in request.headers}
    return _with_fields(entry, fields | {"meta": own.get("meta"), SECRETS: own.get(SECRETS)} if own else {}, spider)


def _fields(request: Request, spider: Spider) -> dict[str, Any]:
    fetch = Fetch.of(request)
    # A copy of a response's request has our errback, which stands for the spider's.
    errback = fetch.errback if fetch and not hasattr(request.errback, "__self__") else request.errback
    return {
        "callback": _name(spider, request.callback),
        "errback": _name(spider, errback),
        "method": None if request.method == "GET" else request.method,
        "body": request.body,
        "headers": {
            name.decode(): [v.decode("utf-8", "replace") for v in values] for name, values in request.headers.items()
        },
        "cookies": request.cookies,
        "cb_kwargs": dict(request.cb_kwargs),
        "meta": {name: value for name, value in request.meta.items() if not name.startswith(_PASSING_META)},
    }


def _entry(request: Request, fields: dict[str, Any], spider: Spider) -> Entry:
    url = resolve(request.url)
    if url is None:
        raise UnsupportedRequest(request.url)
    url = vault_of(spider).without_password(url, fields)
    return Entry(fingerprint(url, request.method, request.body), url, host_of(url))


def _with_fields(entry: Entry, fields: dict[str, Any], spider: Spider) -> Entry:
    if fields := {name: value for name, value in fields.items() if value}:
        try:
            entry.spider, entry.request = spider.name, json.dumps(fields, default=_encode)
        except (TypeError, ValueError) as error:
            raise FocusedError(f"cannot keep the request for {entry.url}: {error}") from error
    return entry


class UnsupportedRequest(Exception):
    """The URL is malformed, or of a scheme that is not crawled. Spiders take such URLs from pages all the time."""


def _name(spider: Spider, method: Callable[..., Any] | None) -> str | None:
    if method is None:
        return None
    name: str = getattr(method, "__name__", "")
    if getattr(spider, name, None) != method:
        raise FocusedError(f"a callback must be a method of the spider, so that it survives a restart: {method!r}")
    return name


def _method(spider: Spider, name: str | None) -> Callable[..., Any] | None:
    if name and not callable(getattr(spider, name, None)):
        raise FocusedError(f"the store has a request for {spider.name}.{name}, and the spider has no such method")
    return getattr(spider, name) if name else None


def _encode(value: Any) -> dict[str, Any]:
    kind = type(value)
    if kind.__name__ in _PARSERS:
        return {_TYPE: kind.__name__, "value": b64encode(value).decode() if kind is bytes else str(value)}
    if ItemAdapter.is_item(value):
        return {_TYPE: f"{kind.__module__}:{kind.__qualname__}", "value": dict(ItemAdapter(value))}
    raise TypeError(f"its cb_kwargs or meta hold a {kind.__name__}, which is neither JSON nor an item")


def _decode(value: dict[str, Any]) -> Any:
    if _TYPE not in value:
        return value
    if value[_TYPE] in _PARSERS:
        return _PARSERS[value[_TYPE]](value["value"])
    # The dictionary may have come from a page, so nothing is imported for it.
    module, _, name = str(value[_TYPE]).partition(":")
    kind = getattr(sys.modules.get(module), name, None)
    return kind(**value["value"]) if isinstance(kind, type) and ItemAdapter.is_item_class(kind) else value
