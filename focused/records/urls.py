"""What makes two URLs the same page, and which host a URL counts against."""

import re
from functools import cache, lru_cache
from hashlib import blake2b
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote, urlsplit

from ada_url import join_url, normalize_url

if TYPE_CHECKING:
    from tldextract import TLDExtract

SCHEMES = ("http://", "https://", "ftp://")
_LONGEST_ORIGIN = 270  # DNS allows a name 253 characters
_PATH_SESSION = re.compile(r";(?:jsessionid|phpsessid)=[^/?;]*", re.IGNORECASE)
# Only names that one program owns. `utm_zone` may be a map's, and `session_id` a parliament's.
_NOISE_PARAMETER = re.compile(
    r"(?:utm_(?:source|medium|campaign|term|content|id|name|reader|referrer|brand|cid|source_platform|creative_format"
    r"|marketing_tactic)|gclid|dclid|fbclid|msclkid|yclid|mc_[ce]id|_ga|jsessionid|phpsessid|aspsessionid\w*)="
    r"|spm=[\w-]+(?:\.[\w-]+){2}",
    re.IGNORECASE,
)
_MAY_BE_SESSION = re.compile(
    r"[?&;](\w*sess(?:ion)?[_-]?(?:id|key|token)?(?==)|(?:s|sid|oscsid|zenid|cfid|cftoken)(?==[\w%-]{8}))=([^&;?/]*)",
    re.IGNORECASE,
)
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_UNRESERVED = re.compile(r"[A-Za-z0-9_~-]")
_PRINTABLE_ASCII = "".join(map(chr, range(33, 127)))


def resolve(reference: str, base: str | None = None, encoding: str = "utf-8") -> str | None:
    """The absolute URL that a browser would request, or None if it is malformed or of another scheme."""
    reference = reference.partition("#")[0]
    if not reference.isascii() and "?" in reference and not encoding.startswith("utf"):
        # Browsers write a query in the page's encoding; ada always uses UTF-8.
        path, _, query = reference.partition("?")
        reference = f"{path}?{quote(query.strip(), _PRINTABLE_ASCII, encoding, 'xmlcharrefreplace')}"
    try:
        url = join_url(base, reference) if base else normalize_url(reference)
    except ValueError:
        return None
    if not url.startswith(SCHEMES) or (len(url) > _LONGEST_ORIGIN and len(origin_of(url)) > _LONGEST_ORIGIN):
        return None
    return url.partition("#")[0]


def normalise(url: str) -> str:
    """The form in which resolved URLs are compared. It is never requested: servers get the URL as written."""
    path, _, query = url.partition("#")[0].partition("?")
    if ";" in path:
        path = _PATH_SESSION.sub("", path)
    if "%" in url:
        path, query = _ESCAPE.sub(_plain_escape, path), _ESCAPE.sub(_plain_escape, query)
    kept = [pair for pair in query.split("&") if pair and not _NOISE_PARAMETER.match(pair)]
    kept.sort(key=lambda pair: pair.partition("=")[0])
    return f"{path}?{'&'.join(kept)}" if kept else path


def split_session(url: str) -> tuple[str, str, str] | None:
    """If a parameter may be a session id: the URL without it, its name and its value. Only the pages can tell."""
    if "=" not in url or not (match := _MAY_BE_SESSION.search(url)):
        return None
    before, after = url[: match.start()], url[match.end() :]
    return f"{before}?{after[1:]}" if match[0][0] == "?" else before + after, match[1].lower(), match[2]


def _plain_escape(match: re.Match[str]) -> str:
    character = chr(int(match[0][1:], 16))
    return character if _UNRESERVED.match(character) else match[0].upper()


@lru_cache(maxsize=1 << 14)
def fingerprint(url: str, method: str = "GET", body: bytes = b"") -> int:
    """A request's key in the store: 64 bits, signed as SQL integers are."""
    digest = blake2b(f"{method} {normalise(url)} ".encode() + body, digest_size=8).digest()
    return int.from_bytes(digest, "big", signed=True)


def origin_of(url: str) -> str:
    """Scheme, name and port: the part of a URL that one robots.txt speaks for."""
    scheme, _, authority = url.split("/", 3)[:3]
    return f"{scheme}//{authority.rpartition('@')[2]}"


def host_of(url: str) -> str:
    """The unit of politeness: a registered domain with all its subdomains, or else an address and port."""
    return _host_of_origin(origin_of(url))


@lru_cache(maxsize=1 << 14)
def _host_of_origin(origin: str) -> str:
    parts = urlsplit(origin)
    return suffix_list()(parts.hostname or "").top_domain_under_public_suffix or parts.netloc


@cache
def suffix_list() -> "TLDExtract":
    from tldextract import TLDExtract

    # The bundled list, so that nothing is fetched. Private suffixes keep a.github.io apart from b.github.io.
    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)


def url_text(url: str) -> str:
    """The path and query as words. Chinese sites encode them in UTF-8 or GBK."""
    path = "".join(url.split("/", 3)[3:])
    try:
        return unquote(path, errors="strict")
    except UnicodeDecodeError:
        return unquote(path, "gb18030")
