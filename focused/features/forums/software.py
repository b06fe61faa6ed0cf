"""Posts in the markup that forum software, or schema.org, gives them."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

# Where each program's default theme puts the text of a post.
_BODIES = {
    "Asgaros": "#af-wrapper .post-message",
    "bbPress": ".bbp-body .bbp-topic-content, .bbp-body .bbp-reply-content",
    "Discourse": ".topic-body .cooked, .crawler-post .post",
    "Discuz!": "[id^=postmessage_], .pcb .psti",
    "Flarum": ".CommentPost .Post-body, #flarum-content .Post-body",
    "FluxBB, PunBB": ".postright .postmsg, .postbody .post-entry .entry-content",
    "Invision": "[data-role=commentContent], .post_body .post.entry-content",
    "Khoros": ".lia-message-body-content",
    "Kunena": ".kmsg, .kmsgtext",
    "MyBB": ".post_body[id^=pid_]",
    "NodeBB": "[component='post/content']",
    "phpBB": ".postbody .content, td > .postbody",
    "phpwind": ".tpc_content",
    "Question2Answer": ".qa-q-view-content, .qa-a-item-content, .qa-c-item-content",
    "Simple:Press": ".spPostContent",
    "SMF": ".post > .inner[id^=msg_]",
    "UBB.threads": ".post_inner > [id^=body]",
    "Vanilla": ".Item-Body > .Message",
    "vBulletin": "[id^=post_message_], .js-post__content-text",
    "WoltLab, XenForo 1": ".messageContent .messageText",
    "wpForo": ".wpforo-post-content, .wpforo-comment-text",
    "XenForo": ".message-body .bbWrapper",
}
_ANY_BODY = ", ".join(_BODIES.values())
_OPENINGS = ("DiscussionForumPosting", "QAPage")
_POSTS = ("DiscussionForumPosting", "Question", "Answer", "Comment")
_DECLARED = ", ".join(f"[itemtype$='/{kind}']" for kind in _OPENINGS)
_ARTICLES = re.compile(r'(?:NewsArticle|BlogPosting|["/]Product|["/]Recipe)\b')
_JSON_LD = "script[type='application/ld+json']"


def is_declared_article(tree: LexborHTMLParser) -> bool:
    """Or anything else whose comments and reviews are no posts."""
    sources = [node.text() for node in tree.css(_JSON_LD)]
    sources += [node.attrs.get("itemtype") or "" for node in tree.css("[itemtype]")]
    return any(map(_ARTICLES.search, sources))


def known_bodies(tree: LexborHTMLParser) -> list[LexborNode]:
    return tree.css(_ANY_BODY)


def microdata_bodies(tree: LexborHTMLParser) -> list[LexborNode]:
    return tree.css("[itemprop=text], [itemprop=articleBody]") if tree.css_first(_DECLARED) else []


def json_ld_posts(tree: LexborHTMLParser) -> list[str]:
    """As HTML. They are often cut short, and may be all that a page has before its scripts run."""
    posts: list[str] = []
    for node in tree.css(_JSON_LD):
        source = node.text()
        if any(kind in source for kind in _OPENINGS):
            with suppress(ValueError, RecursionError):
                posts += _texts(json.loads(source, strict=False))
    return [post.encode(errors="replace").decode() for post in dict.fromkeys(posts)]


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        text = value.get("text") or value.get("articleBody")
        if value.get("@type") in _POSTS and isinstance(text, str):
            yield text
        value = list(value.values())
    for each in value if isinstance(value, list) else ():
        yield from _texts(each)
