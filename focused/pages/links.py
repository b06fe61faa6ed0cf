"""A page's links, each with its anchor, its surroundings and its place."""

from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from focused.pages.limits import MAX_LINKS
from focused.records.page import Link
from focused.records.urls import SCHEMES, fingerprint, origin_of, resolve

_CONTEXT_CHARACTERS = 80
_ANCHOR_CHARACTERS = 200
_PATH_ELEMENTS = 4
_MARK = "\0"  # HTML has no way to put this in a text node
_FROM_ROOT = ("/", "http://", "https://")
_resolve = lru_cache(maxsize=1 << 15)(resolve)


def find_links(tree: LexborHTMLParser, url: str, base: str, encoding: str, nofollow: bool) -> list[Link]:
    """One link for each distinct target, in page order. Marks the tree's text, so read that first."""
    tree.strip_tags(["script", "style", "template"])
    found = _link_nodes(tree, url, base, encoding)
    if not found or tree.root is None:
        return []
    paths: dict[int, str] = {}
    for node, _, _, _ in found:
        node.insert_before(_MARK)
    opening, *pieces = tree.root.text(separator=" ", strip=True).split(_MARK)
    length = len(opening) + sum(map(len, pieces)) or 1
    links, offset, before = [], len(opening), _ends(opening)[-_CONTEXT_CHARACTERS:]
    for (node, target, key, anchor), piece in zip(found, pieces, strict=True):
        after, rest = _ends(piece).removeprefix(anchor).lstrip(), ""
        if len(after) > _CONTEXT_CHARACTERS:
            after, rest = _split_near(after, _CONTEXT_CHARACTERS)
            rest = _split_near(rest, len(rest) - _CONTEXT_CHARACTERS)[1]
        is_barred = nofollow or "nofollow" in (node.attrs.get("rel") or "").lower()
        path = _path(node.parent, paths)
        links.append(
            Link(
                target, key, anchor[:_ANCHOR_CHARACTERS], before, after, offset * 1000 // length / 1000, path, is_barred
            )
        )
        offset, before = offset + len(piece), rest
    return links


def with_unshown(links: list[Link], unshown: list[Link], url: str, nofollow: bool) -> list[Link]:
    """The first MAX_LINKS links that a page shows, and then those that it names in other ways."""
    found = {link.key: link for link in links[:MAX_LINKS]}
    for link in unshown:
        found.setdefault(link.key, link._replace(nofollow=link.nofollow or nofollow))
    found.pop(fingerprint(url), None)
    return list(found.values())


def _link_nodes(tree: LexborHTMLParser, url: str, base: str, encoding: str) -> list[tuple[LexborNode, str, int, str]]:
    own_key, root = fingerprint(url), origin_of(base) if base.startswith(SCHEMES) else base
    found: dict[int, tuple[LexborNode, str, int, str]] = {}
    for node in tree.css("a[href], area[href], frame[src], iframe[src]"):
        if len(found) > MAX_LINKS:  # the one more shows that they were cut
            break
        attributes = node.attributes
        reference = attributes.get("href") or attributes.get("src") or ""
        # Menus repeat from page to page, and a reference from the root means the same on all of them.
        target = _resolve(reference, root if reference.startswith(_FROM_ROOT) else base, encoding)
        if target is None or (key := fingerprint(target)) == own_key or (key in found and found[key][3]):
            continue
        found.pop(key, None)  # a picture's link gives way to the worded one after it
        found[key] = (node, target, key, _anchor(node))
    return list(found.values())


def _anchor(node: LexborNode) -> str:
    text = node.text(separator=" ")
    if not text.strip():
        described = node.css_first("img[alt]") or node
        text = described.attrs.get("alt") or node.attrs.get("title") or node.attrs.get("aria-label") or ""
    return " ".join(text.split())


def _ends(text: str) -> str:
    """Only the start and the end of the text between two links are wanted, however long it is."""
    if len(text) > 6 * _CONTEXT_CHARACTERS:
        text = f"{text[: 4 * _CONTEXT_CHARACTERS]} {text[-2 * _CONTEXT_CHARACTERS :]}"
    return " ".join(text.split())


def _split_near(text: str, place: int) -> tuple[str, str]:
    """Split at a space close to the place, if there is one, so that no word is cut in two."""
    if place <= 0:
        return "", text
    space = text.find(" ", place, place + 15)
    return (text[:place], text[place:]) if space < 0 else (text[:space], text[space + 1 :])


def _path(node: LexborNode | None, known: dict[int, str]) -> str:
    """Ancestors are shared by many links, so each is worked out once."""
    climbed = []
    while node is not None and node.mem_id not in known and node.tag != "html":
        climbed.append(node)
        node = node.parent
    path = known.get(node.mem_id, "") if node is not None else ""
    for ancestor in reversed(climbed):
        classes = ancestor.attributes.get("class", "")
        step = f"{ancestor.tag}.{classes.split()[0][:40]}" if classes and classes.strip() else ancestor.tag
        above = path.partition(" ")[2] if path.count(" ") >= _PATH_ELEMENTS - 1 else path
        known[ancestor.mem_id] = path = f"{above} {step}".lstrip()
    return path
