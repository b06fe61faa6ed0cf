"""Where a thread's posts are."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from focused.features.forums.software import is_declared_article, json_ld_posts, known_bodies, microdata_bodies
from focused.features.forums.structure import repeated_bodies

_MOST_POSTS = 5000  # no forum shows more on a page
# What the software adds inside a post. Discuz! hides random characters there, against copying.
NOT_WRITTEN = ".signature, .postsignature, .jammer, .pstatus, .aimg_tip, .bbp-reply-revision-log, button"
_TAG_OR_SPACE = re.compile(r"<[^<>]*>|\s")
_NEARLY = 0.9


class Posts(NamedTuple):
    """In page order: nodes, or else the HTML of posts that the page holds only as data."""

    nodes: Sequence[LexborNode] = ()
    unshown: Sequence[str] = ()


def find_posts(tree: LexborHTMLParser) -> Posts:
    """Of a page that seems to be a forum's; none if it is no thread."""
    if known := _outermost(known_bodies(tree)):
        return Posts(known)
    marked, unshown = _outermost(microdata_bodies(tree)), json_ld_posts(tree)[:_MOST_POSTS]
    marked_length, unshown_length = _length(marked), sum(len(_TAG_OR_SPACE.sub("", post)) for post in unshown)
    if not (marked or unshown) and is_declared_article(tree):
        return Posts()
    # Many sites declare the opening post only, or the start of each.
    opening, others = repeated_bodies(tree)
    if _length(guessed := _outermost([*opening, *others])) > 1.2 * max(marked_length, unshown_length):
        return Posts(guessed)
    return Posts(marked) if marked_length >= _NEARLY * unshown_length else Posts(unshown=unshown)


def _length(bodies: list[LexborNode]) -> int:
    return sum(len("".join(body.text().split())) for body in bodies)


def _outermost(bodies: list[LexborNode]) -> list[LexborNode]:
    """A body inside another, such as a quotation, is read as part of that."""
    if len(bodies) > _MOST_POSTS:
        return []
    chosen = {body.mem_id: body for body in bodies}
    shown: list[LexborNode] = []
    spare: list[LexborNode] = []  # for browsers without scripts; a page that has run its scripts holds both
    for body in chosen.values():
        above, kept = body.parent, shown
        while above is not None and above.mem_id not in chosen:
            kept = spare if above.tag == "noscript" else kept
            above = above.parent
        if above is None and body.text(strip=True):
            kept.append(body)
    return max(shown, spare, key=_length)
