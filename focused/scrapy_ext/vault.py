"""A request's credentials, and its objects that JSON cannot hold. The stored request has only a note of them."""

import json
from base64 import b64encode
from typing import Any
from urllib.parse import unquote_to_bytes
from weakref import WeakKeyDictionary

from scrapy import Request, Spider

from focused.records.credentials import SECRETS, note_of, take_secrets
from focused.records.entry import ORIGIN, Entry
from focused.records.sites import covers
from focused.records.urls import origin_of

# In a request's meta:
HAS_CREDENTIALS, LACKS_CREDENTIALS = "_has_credentials", "_lacks_credentials"


class Vault:
    def __init__(self) -> None:
        self.first_cookies: list[Request] = []  # for the jar, since a resumed crawl does not repeat its first requests
        self._by_key: dict[tuple[int, str | None], tuple[int | None, dict[str, Any]]] = {}  # with the source's key
        self._at_start: dict[str, dict[str, Any]] = {}  # by origin
        self._from_urls: dict[str, str] = {}  # by origin. As in a browser, they serve its other pages too
        self._latest: dict[str, Any] = {}

    def without_password(self, url: str, fields: dict[str, Any]) -> str:
        scheme, _, authority, *path = url.split("/", 3)
        account, _, name = authority.rpartition("@")
        if not account:
            return url
        pair = unquote_to_bytes(account if ":" in account else f"{account}:")
        header = f"Basic {b64encode(pair).decode()}"
        self._from_urls.setdefault(origin_of(url), header)
        fields["headers"].setdefault("Authorization", [header])
        return "/".join([scheme, "", name, *path])

    def take(self, entry: Entry, fields: dict[str, Any], source: Entry | None, objects: dict[str, Any]) -> None:
        if not (secrets := take_secrets(fields, fields["body"]) | ({"objects": objects} if objects else {})):
            return
        origin, is_start, giver = origin_of(entry.url), source is None, source.key if source else None
        if not objects:
            secrets = self._latest = self._latest if secrets == self._latest else secrets  # one copy
        # The queue keeps the first of two requests that are the same, and so does this.
        if self._by_key.get(name := (entry.key, fields.get(ORIGIN)), (giver,))[0] == giver or not objects:
            self._by_key[name] = giver, secrets
        if is_start:
            self._at_start.setdefault(origin, secrets)
            if cookies := secrets.get("site", {}).get("cookies"):
                jar = {"cookiejar": fields["meta"].get("cookiejar")}
                self.first_cookies.append(Request(entry.url, cookies=cookies, meta=jar))
        fields[SECRETS] = note_of(secrets, entry.key, origin, not objects and secrets == self._at_start.get(origin))

    def put_back(self, entry: Entry, fields: dict[str, Any]) -> None:
        """After a redirect to another origin, those for the site stay behind."""
        if header := self._from_urls.get(origin_of(entry.url)):
            fields.setdefault("headers", {}).setdefault("Authorization", [header])
        if (note := fields.pop(SECRETS, None)) is None:
            return
        groups, meta = set(note["groups"]), fields.setdefault("meta", {})
        if not covers(note["origin"], entry.url):
            groups -= {"site", "body"}
        if "method" not in fields:
            groups -= {"body"}
        _, secrets = self._by_key.get((note["key"], fields.get(ORIGIN)), (None, None))
        secrets = secrets or (self._at_start.get(note["origin"]) if note["as_at_start"] else None)
        if not groups <= (secrets or {}).keys():
            meta[LACKS_CREDENTIALS] = True
            return
        meta[HAS_CREDENTIALS] = bool(groups & {"site", "body"})
        for part, values in (pair for group in groups for pair in (secrets or {})[group].items()):
            if part != "cookies" or not entry.redirects:  # later the jar has them, or newer ones
                fields[part] = fields.get(part, {}) | values if isinstance(values, dict) else values

    def forget_objects(self, entry: Entry) -> None:
        """Its callback has had them, and they may be large."""
        if entry.request and '"objects"' in entry.request:
            fields = json.loads(entry.request)
            self._by_key.pop((fields.get(SECRETS, {}).get("key"), fields.get(ORIGIN)), None)


_VAULTS: WeakKeyDictionary[Spider, Vault] = WeakKeyDictionary()


def vault_of(spider: Spider) -> Vault:
    if spider not in _VAULTS:
        _VAULTS[spider] = Vault()
    return _VAULTS[spider]
