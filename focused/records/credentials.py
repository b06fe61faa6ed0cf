"""The parts of a spider's request that open an account, and so are kept out of the store."""

import re
from typing import Any

SECRETS = "secrets"  # in a stored request: a note of what was taken out
_SECRET_NAME = re.compile(
    r"cookie(?!jar|s$)|token|auth(?!or(?!i[sz]ation))|session|secret|passw|(?:^|[-_])(?:pass|pwd|jwt|key)$"
    r"|apikey|accesskey|signature|credential",
    re.IGNORECASE,
)
# Cursors, and Scrapy's own switches.
_NO_SECRET = re.compile(r"page|next|continu|cursor|sort|domain|^dont_|^key$", re.IGNORECASE)
_SECRET_IN_BODY = re.compile(
    rb"(?:passw(?:or)?d\w*|\bpass|pwd|secret|api_?key|(?:access|refresh|auth)_?token)(?:%5D|\])?(?:=|\"\s*:|\"\r\n)",
    re.IGNORECASE,
)
_PASSWORD_IN_URL = re.compile(r"(?:\w+://)?[^/]*@")


def is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.search(name)) and not _NO_SECRET.search(name)


def has_secret(body: bytes) -> bool:
    return bool(_SECRET_IN_BODY.search(body))


def take_secrets(fields: dict[str, Any], body: bytes) -> dict[str, Any]:
    """Move them out of a request's fields. Those for the proxy come apart, since they serve every site."""
    secrets: dict[str, Any] = {}
    for part in ("headers", "meta", "cb_kwargs"):
        for name, value in list((values := fields.get(part) or {}).items()):
            is_proxy = str(name).lower() == "proxy-authorization" or (
                (part, name) == ("meta", "proxy") and bool(_PASSWORD_IN_URL.match(str(value)))
            )
            if is_proxy or (is_secret_name(str(name)) and not isinstance(value, int | None)):  # as in session=3
                group = "proxy" if is_proxy else "callback" if _is_for_the_callback(part, name) else "site"
                secrets.setdefault(group, {}).setdefault(part, {})[name] = values.pop(name)
    if fields.get("cookies"):
        secrets.setdefault("site", {})["cookies"] = fields.pop("cookies")
    if has_secret(body):
        secrets["body"] = {"body": fields.pop("body")}
    return secrets


def _is_for_the_callback(part: str, name: str) -> bool:
    return part != "headers" and not (part == "meta" and name.startswith(("http_", "ftp_")))


def note_of(secrets: dict[str, Any], key: int, origin: str, is_as_at_start: bool = False) -> dict[str, Any]:
    """Which request they were given for, which a redirect keeps, and whether the spider starts with the same."""
    return {"groups": sorted(secrets), "key": key, "origin": origin, "as_at_start": is_as_at_start}
