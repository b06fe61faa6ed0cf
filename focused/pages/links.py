"""A page's links, each with its anchor, its surroundings and its place."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from focused.pages.limits import MAX_LINKS, Unreadable
from focused.records.page import Link
from focused.records.urls import fingerprint, resolve

_CONTEXT_CHARACTERS = 80
_ANCHOR_CHARACTERS = 200
_PATH_ELEMENTS = 4
_MARK = "\0"  # HTML has no way to put this in a text node


def find_links(tree: LexborHTMLParser, url: str, base: str, encoding: str, nofollow: bool) -> list[Link]:
    """One link for each distinct target, in page order. Marks the tree's text, so read that first."""
    tree.strip_tags(["script", "style", "template"])
    found = _link_nodes(tree, url, base, encoding)
    if not found or tree.root is None:
        return []
    paths: dict[int, tuple[str, ...]] = {}
    for node, _, _, _ in found:
        node.insert_before(_MARK)
    opening, *pieces = " ".join(tree.root.text(separator=" ").split()).split(_MARK)
    length = len(opening) + sum(map(len, pieces)) or 1
    links, offset, before = [], len(opening), opening[-_CONTEXT_CHARACTERS:].strip()
    for (node, target, key, anchor), piece in zip(found, pieces, strict=True):
        gap = piece.lstrip().removeprefix(anchor).strip()
        after, rest = _split_near(gap, _CONTEXT_CHARACTERS)
        path = " ".join(_path(node.parent, paths))
        place, is_barred = round(offset / length, 3), nofollow or "nofollow" in (node.attrs.get("rel") or "").lower()
        links.append(Link(target, key, anchor[:_ANCHOR_CHARACTERS], before, after, place, path, is_barred))
        offset, before = offset + len(piece), _split_near(rest, len(rest) - _CONTEXT_CHARACTERS)[1]
    return links


def _link_nodes(tree: LexborHTMLParser, url: str, base: str, encoding: str) -> list[tuple[LexborNode, str, int, str]]:
    own_key = fingerprint(url)
    found: dict[int, tuple[LexborNode, str, int, str]] = {}
    nodes = tree.css("a[href], area[href], frame[src], iframe[src]")
    if len(nodes) > MAX_LINKS:
        raise Unreadable("too many links")
    for node in nodes:
        attributes = node.attributes
        target = resolve(attributes.get("href") or attributes.get("src") or "", base, encoding)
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


def _split_near(text: str, place: int) -> tuple[str, str]:
    """Split at a space close to the place, if there is one, so that no word is cut in two."""
    if place <= 0:
        return "", text
    space = text.find(" ", place, place + 15)
    return (text[:place], text[place:]) if space < 0 else (text[:space], text[space + 1 :])


def _path(node: LexborNode | None, known: dict[int, tuple[str, ...]], levels: int = _PATH_ELEMENTS) -> tuple[str, ...]:
    if node is None or not levels or node.tag in ("html", "-document"):
        return ()
    # Ancestors are shared by many links. The level is part of the key: the same node ends shorter paths too.
    key = node.mem_id * _PATH_ELEMENTS + levels
    if key not in known:
        classes = (node.attrs.get("class") or "").split(maxsplit=1)
        step = f"{node.tag}.{classes[0][:40]}" if classes else str(node.tag)
        known[key] = (*_path(node.parent, known, levels - 1), step)
    return known[key]
