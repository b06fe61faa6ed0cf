"""Reading a thread as its posts."""

from dataclasses import replace

from focused.features.forums.addresses import plain_links, thread_of
from focused.features.forums.posts import NOT_WRITTEN, find_posts
from focused.features.forums.signs import may_be_forum
from focused.features.forums.software import is_declared_article
from focused.features.forums.structure import with_short_posts
from focused.pages.hooks import Draft, PageHook
from focused.records.page import Page
from focused.records.urls import SCHEMES


class ForumPages(PageHook):
    def read(self, draft: Draft) -> None:
        if not may_be_forum(draft.download.url, draft.window_title, draft.tree, draft.directives, draft.download.body):
            return
        nodes, unshown = find_posts(draft.tree)
        if count := len(nodes or unshown):
            draft.content += nodes
            draft.exclude += draft.tree.css(NOT_WRITTEN)
            draft.unshown_content = "".join(f"<section>{post}</section>" for post in unshown)
            draft.page_type = "thread"
        if count or not is_declared_article(draft.tree):
            draft.notes |= {"is_forum": True, "posts": count}

    def finish(self, page: Page) -> Page:
        if not page.notes.get("posts") and page.page_type in ("article", "thread"):
            page = with_short_posts(page)
        is_crawled = page.notes.get("is_forum") and page.url.startswith(SCHEMES)
        return replace(page, links=plain_links(page.url, page.links)) if is_crawled else page

    def series_of(self, url: str) -> str | None:
        return thread_of(url)
