"""What a forum's links lead to: a thread's other pages, or only another view of what is there already."""

import re

from focused.records.page import Link, Page
from focused.records.urls import fingerprint, normalise, origin_of

_VIEW = re.compile(
    # Writing, printing, one post and members, where each has a script of its own.
    r"/(?:posting|newreply|newthread|editpost|report|sendmessage|sendthread|ratethread|reputation|private|printthread"
    r"|showpost|ucp|mcp|usercp|member|memberlist)\.php|/space-(?:uid|username)-|/home\.php\?mod=space(?!.*do=blog)"
    # The same, asked for with a parameter.
    r"|[?&;](?:action|act|do|mod|view|mode|goto|ubb)=(?:(?:new|post)?reply|quote|post|newthread|newtopic|report\w*"
    r"|print\w*|findpost|findcomment|get(?:new|last)\w+|(?:last|new)post|unread|next\w*|prev(?:ious)?|redirect|misc"
    r"|threaded|linear|hybrid|profile|showprofile)(?:[&;]|$)"
    r"|[?&;](?:quote|replyto\w*|print|prev_next|authorid|viewpid|ordertype|orderby|sortby|sort|order|sk)="
    r"|/(?:viewtopic|showthread)\.php\?(?:.*&)?(?:p|pid)=\d|[?&;]topic=\d+\.(?:msg|new)"
    # The same, in the path.
    r"|\d/(?:reply|add-reply|quote|print|latest|unread|post-\d+)/?(?:\?|$)|\d/(?:post-thread|create-thread)"
    r"|/posts?/\d+/(?:reply|quote|report|reactions?|bookmark|share|edit)|/goto/post|/members/[^/]*\.\d+/",
    re.IGNORECASE,
)
# Discourse, NodeBB and Flarum put a post's number after the thread's address.
_NTH_POST = re.compile(r"/(?:t/[^/]+/\d+|topic/\d+/(?!page/)[^/]+|d/\d+[^/]*)/(\d+)/?(?:\?|$)")
# One post, unless the forum gives its threads such addresses.
_POST = re.compile(r"/posts?/\d+/?$")
_THREAD = re.compile(r"/threads?[/-]|/topics?/|/t/|/d/\d|(?:view|show)(?:topic|thread)|[?&]topic=\d|/read\.php\?")
_PAGE_NUMBER = re.compile(
    r"[?&;](?:page|paged|pg|pn|start|st|offset)=\d+|/(?:page[/-]?|p)\d+/?(?=\?|$)|-page-\d+(?=\.html)"
    r"|(thread-\d+)-\d+-\d+(?=\.html)|(topic=\d+)\.\d+"
)
_NEXT_PAGE = re.compile(r"\W*(?:next page|下一?[页頁])\W*", re.IGNORECASE)
_PAGER = re.compile(r"\W*(?:\d+|next|last)\W*|[>›»]+", re.IGNORECASE)
# These say who is reading, where they came from, and what to highlight.
_PASSING = re.compile(r"s(?:id)?=[0-9a-f]{32}$|(?:extra|highlight|hilit)=")
_SCRIPT = re.compile(r"(?:view|show)(?:topic|thread)|viewforum|forumdisplay")
_BOARD_PAGE = re.compile(r"(/thread-\d+-\d+)-\d+\.html$")  # in Discuz!, the page of the board that lists the thread


def plain_links(url: str, links: list[Link]) -> list[Link]:
    """One address for each of the forum's pages, however many it has."""
    site, own = f"{origin_of(url)}/", fingerprint(_plain(url))
    found: dict[int, Link] = {}
    for link in links:
        if link.url.startswith(site) and (plain := _plain(link.url)) != link.url:
            link = link._replace(url=plain, key=fingerprint(plain))
        if link.key != own and not (link.key in found and found[link.key].anchor):
            found[link.key] = link
    return list(found.values())


def _plain(url: str) -> str:
    path, _, query = url.partition("?")
    pairs = [pair for pair in query.split("&") if pair and not _PASSING.match(pair)]
    if _SCRIPT.search(url):  # other programs may count pages from 0
        pairs = [pair for pair in pairs if pair not in ("page=1", "start=0")]
    if path.endswith("/viewtopic.php") and any(pair.startswith("t=") for pair in pairs):
        pairs = [pair for pair in pairs if not pair.startswith("f=")]
    return _BOARD_PAGE.sub(r"\1-1.html", path) + ("?" + "&".join(pairs) if pairs else "")


def other_views(page: Page) -> set[int]:
    """The links to reply, quote, print, sort, or see one post or member. Another site's may be the only way in."""
    site = f"{origin_of(page.url)}/"
    own = [(link, link.url[len(site) - 1 :]) for link in page.links if link.url.startswith(site)]
    has_threads = any(_THREAD.search(path) for _, path in own) or _THREAD.search(page.url)
    # A name such as "bird community" makes no forum, and there `?order=owls` or `?action=report` is a page.
    if not (page.notes.get("posts") or has_threads or any(_SCRIPT.search(path) for _, path in own)):
        return set()
    return {
        link.key
        for link, path in own
        if _VIEW.search(path)
        or (has_threads and _POST.search(path))
        or ((nth := _NTH_POST.search(path)) and nth[1] != link.anchor and not _NEXT_PAGE.fullmatch(link.anchor))
    }


def other_pages(page: Page) -> set[int]:
    """The links to other pages of the same thread."""
    site, threads = f"{origin_of(page.url)}/", {_unpaged(url) for url in (page.url, page.canonical) if url}
    stems = tuple(re.sub(r"\.\w{3,4}$", "", thread) for thread in threads if len(thread) > len(site))
    return {
        link.key
        for link in page.links
        if link.url.startswith(site)
        and (
            (_PAGE_NUMBER.search(link.url) and _unpaged(link.url) in threads)
            or _NEXT_PAGE.fullmatch(link.anchor)
            or (_PAGER.fullmatch(link.anchor) and any(_extends(link.url, stem) for stem in stems))
        )
    }


def _extends(url: str, stem: str) -> bool:
    return url.startswith(stem) and not url[len(stem) : len(stem) + 1].isalnum()


def _unpaged(url: str) -> str:
    path, _, query = normalise(_plain(url)).partition("?")
    path, query = (_PAGE_NUMBER.sub(r"\1\2", part) for part in (path, f"&{query}"))
    return f"{path.rstrip('/')}?{query.strip('&')}".rstrip("?")


def thread_of(url: str) -> str | None:
    """For a numbered page of a thread: the address that all its pages share."""
    return _unpaged(url) if _THREAD.search(url) and (_PAGE_NUMBER.search(url) or "mod=viewthread" in url) else None
