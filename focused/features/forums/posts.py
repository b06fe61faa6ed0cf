"""The text of a thread's posts."""

import re

from resiliparse.extract.html2text import extract_plain_text
from selectolax.lexbor import LexborHTMLParser, LexborNode

from focused.features.forums.signs import links_like_a_forum
from focused.features.forums.software import is_declared_article, json_ld_posts, known_bodies, microdata_bodies
from focused.features.forums.structure import repeated_bodies

_MOST_POSTS = 5000  # no forum shows more on a page
# What the software adds inside a post. Discuz! hides random characters there, against copying.
_NOT_WRITTEN = [".signature", ".postsignature", ".jammer", ".pstatus", ".aimg_tip", ".bbp-reply-revision-log", "button"]
_SEVERAL = 3
_PIECE = 12  # characters
_NOT_LETTERS = re.compile(r"\W+")


def read_posts(tree: LexborHTMLParser) -> list[str]:
    """Of a page that seems to be a forum's, in page order; none if it is no thread."""
    if posts := _texts(known_bodies(tree)):
        return posts
    declared = _declared(tree)
    if not declared and is_declared_article(tree):
        return []
    # Many sites declare the opening post only, or the start of each.
    opening, others = repeated_bodies(tree)
    guessed = _texts([*opening, *others])
    return guessed if _length(guessed) > 1.2 * _length(declared) else declared


def posts_around(tree: LexborHTMLParser, article: str) -> list[str]:
    """Of a page with no sign of a forum. It is a thread if what passed for its article is among several posts."""
    if is_declared_article(tree):
        return []
    if known_bodies(tree) or _declared(tree) or links_like_a_forum(tree):
        return read_posts(tree)
    opening, others = repeated_bodies(tree)
    posts, letters = _texts(others), _NOT_LETTERS.sub("", article)
    said = _NOT_LETTERS.sub("", "".join(posts))
    starts = range(0, len(letters), max(_PIECE, len(letters) // 100))
    is_among_them = 2 * sum(letters[start : start + _PIECE] in said for start in starts) >= len(starts)
    return [*_texts(opening), *posts] if is_among_them and len(posts) >= _SEVERAL else []


def _declared(tree: LexborHTMLParser) -> list[str]:
    return max(_texts(microdata_bodies(tree)), [_text(post) for post in json_ld_posts(tree)[:_MOST_POSTS]], key=_length)


def _length(posts: list[str]) -> int:
    return sum(map(len, posts))


def _texts(bodies: list[LexborNode]) -> list[str]:
    """A body inside another, such as a quotation, is read as part of that."""
    if len(bodies) > _MOST_POSTS:
        return []
    chosen = {body.mem_id for body in bodies}
    shown: dict[int, str] = {}
    spare: dict[int, str] = {}  # for browsers without scripts; a page that has run its scripts holds both
    for body in bodies:
        above, texts = body.parent, shown
        while above is not None and above.mem_id not in chosen:
            texts = spare if above.tag == "noscript" else texts
            above = above.parent
        if above is None:
            texts[body.mem_id] = _text(body.inner_html or "")
    return max(list(filter(None, shown.values())), list(filter(None, spare.values())), key=_length)


def _text(html: str) -> str:
    text: str = extract_plain_text(html, alt_texts=False, list_bullets=False, skip_elements=_NOT_WRITTEN)
    return text.strip()
