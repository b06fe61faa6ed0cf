"""The links that a page declares without showing them: its next part, and its translations."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from selectolax.lexbor import LexborHTMLParser

from focused.pages.limits import MAX_LINKS
from focused.records.page import Download, Link
from focused.records.urls import fingerprint, resolve

_IN_A_SERIES = {"next", "prev", "previous"}
_MOST = 500
_ANCHOR_CHARACTERS = 200
# RFC 8288: <target>; name=value; name="value", <target> ...
_HEADER_LINK = re.compile(r"""<([^<>]*+)>((?:[^",<]++|"[^"]*+"?)*+)""")
_PARAMETER = re.compile(r""";\s*+([\w-]++)\s*+=\s*+(?:"([^"]*+)"|([^;\s]*+))""")
_LANGUAGE = re.compile(r"[a-z]{2,3}(?=-|$)")
_USUAL_VARIANTS = {"zh-cn", "zh-hans", "zh-hans-cn", "en-us"}


def declared_links(download: Download, tree: LexborHTMLParser | None = None, base: str = "") -> list[Link]:
    """From <link> elements and Link headers. Of each other language's variants, such as en-GB, one is enough."""
    elements = ((node.attributes, base) for node in (tree.css("link[href][rel]") if tree else ()))
    headers = ((values, download.url) for values in _header_links(download))
    links, own_key = [], fingerprint(download.url)
    translations: dict[str, list[tuple[int, Link]]] = {}
    for values, relative_to in islice(chain(elements, headers), _MOST):
        relations = set((values.get("rel") or "").lower().split())
        tag = (values.get("hreflang") or "").strip().lower().replace("_", "-")
        language = (
            _LANGUAGE.match(tag) if "alternate" in relations and "xml" not in (values.get("type") or "") else None
        )
        if (language or relations & _IN_A_SERIES) and (url := resolve(values.get("href") or "", relative_to)):
            title = " ".join((values.get("title") or "").split())[:_ANCHOR_CHARACTERS]
            link = Link(url, fingerprint(url), title, path="head link", nofollow="nofollow" in relations)
            if language:
                rank = 0 if link.key == own_key else 1 if tag == language[0] or tag in _USUAL_VARIANTS else 2
                translations.setdefault(language[0], []).append((rank, link._replace(language=language[0])))
            else:
                links.append(link)
    return links + [min(variants, key=lambda each: each[0])[1] for variants in translations.values()]


def _header_links(download: Download) -> Iterator[dict[str, str | None]]:
    for line in download.header_values("link"):
        for target, rest in _HEADER_LINK.findall(line.encode("latin-1").decode(errors="replace")):
            yield {name.lower(): quoted or bare for name, quoted, bare in _PARAMETER.findall(rest)} | {"href": target}


def with_unshown(links: list[Link], unshown: list[Link], url: str, nofollow: bool) -> list[Link]:
    """The first MAX_LINKS links that a page shows, and then those that it names in other ways."""
    found = {link.key: link for link in links[:MAX_LINKS]}
    for link in unshown:
        found.setdefault(link.key, link._replace(nofollow=link.nofollow or nofollow))
    found.pop(fingerprint(url), None)
    return list(found.values())
