"""Signs that a page belongs to a forum."""

import re

from selectolax.lexbor import LexborHTMLParser

from focused.pages.directives import Directives

_HOST = re.compile(r"\b(?:forums?|foro|bbs|boards?|community|discuss\w*|club|tieba|zhidao|ask|answers)\.[\w-]+\.")
_PATH = re.compile(
    r"[/?=](?:(?:forums?|foro|bbs|community|discuss(?:ions?)?|threads?)(?:[/.]|-\d|-topics|$)|(?:view|show)(?:topic|thread)"
    r"|viewforum|forumdisplay|(?:topics?|questions?)/(?:[^/]+/)?[a-z]?\d|t/(?:[^/]+/)?\d|d/\d+-|(?:topic|board|tid)=\d)"
)
_TITLE = re.compile(r"\b(?:forums?|f[óo]rum|foro|bbs|community|board)\b|论坛|論壇|社区|社區|贴吧|讨论区|討論區|问答")
_TITLE_PARTS = re.compile(r"\s[|–—·•:-]+\s|[|｜_]")
_PROGRAMS = (
    *("bbpress", "discourse", "discuz", "flarum", "forum", "invision", "kunena", "mybb", "nodebb", "phpbb", "phpwind"),
    *(
        "prosilver",
        "punbb",
        "simple-press",
        "smf",
        "ubb.threads",
        "vanilla",
        "vbulletin",
        "woltlab",
        "wpforo",
        "xenforo",
    ),
)
_MOST_CHARACTERS, _LONGEST_NAME = 2000, 40
# schema.org's name for a thread. One long word is quick to look for.
_DECLARED = b"DiscussionForumPosting"


def may_be_forum(url: str, title: str, tree: LexborHTMLParser, said: Directives, body: bytes) -> bool:
    """Every page of a crawl is asked, so little but its address and its head is looked at."""
    for address in (url if url.startswith("http") else None, said.canonical):
        if address:
            host, _, path = address[:_MOST_CHARACTERS].lower().partition("//")[2].partition("/")
            if _HOST.search(host) or _PATH.search(f"/{path}"):
                return True
    # The site's name ends the title. A headline may well speak of a forum.
    if len(name := _TITLE_PARTS.split(title)[-1]) <= _LONGEST_NAME and _TITLE.search(name.lower()):
        return True
    page_id = (tree.body and tree.body.id) or (tree.root and tree.root.id) or ""
    made_with = f"{page_id} {said.made_with[:_MOST_CHARACTERS]}".lower()
    return page_id == "XF" or any(map(made_with.__contains__, _PROGRAMS)) or _DECLARED in body
