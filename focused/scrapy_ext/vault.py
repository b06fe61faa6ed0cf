"""A spider's own credentials. They live here for one run, and the stored request has only a note of them."""

from base64 import b64encode
from typing import Any
from urllib.parse import unquote_to_bytes
from weakref import WeakKeyDictionary

from scrapy import Request, Spider

from focused.records.credentials import SECRETS, note_of, take_secrets
from focused.records.entry import Entry
from focused.records.sites import covers
from focused.records.urls import origin_of

# In a request's meta:
HAS_CREDENTIALS, LACKS_CREDENTIALS = "_has_credentials", "_lacks_credentials"


class Vault:
    def __init__(self) -> None:
        self.first_cookies: list[Request] = []  # for the jar, since a resumed crawl does not repeat its first requests
        self._by_key: dict[int, dict[str, Any]] = {}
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

    def take(self, entry: Entry, fields: dict[str, Any], is_start: bool) -> None:
        if not (secrets := take_secrets(fields, fields["body"])):
            return
        origin = origin_of(entry.url)
        self._by_key[entry.key] = self._latest = self._latest if secrets == self._latest else secrets  # one copy
        if is_start:
            self._at_start.setdefault(origin, secrets)
            if cookies := secrets.get("site", {}).get("cookies"):
                jar = {"cookiejar": fields["meta"].get("cookiejar")}
                self.first_cookies.append(Request(entry.url, cookies=cookies, meta=jar))
        fields[SECRETS] = note_of(secrets, entry.key, origin, secrets == self._at_start.get(origin))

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
        secrets = self._by_key.get(note["key"]) or (self._at_start.get(note["origin"]) if note["as_at_start"] else None)
        if not groups <= (secrets or {}).keys():
            meta[LACKS_CREDENTIALS] = True
            return
        meta[HAS_CREDENTIALS] = bool(groups & {"site", "body"})
        for part, values in (pair for group in groups for pair in (secrets or {})[group].items()):
            if part != "cookies" or entry.key == note["key"]:  # later the jar has them, or newer ones
                fields[part] = fields.get(part, {}) | values if isinstance(values, dict) else values


_VAULTS: WeakKeyDictionary[Spider, Vault] = WeakKeyDictionary()


def vault_of(spider: Spider) -> Vault:
    if spider not in _VAULTS:
        _VAULTS[spider] = Vault()
    return _VAULTS[spider]
