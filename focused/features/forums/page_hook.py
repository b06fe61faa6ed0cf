"""Reading a thread as its posts."""

from dataclasses import replace

from selectolax.lexbor import LexborHTMLParser

from focused.features.forums.addresses import plain_links, thread_of
from focused.features.forums.posts import posts_around, read_posts
from focused.features.forums.signs import may_be_forum
from focused.features.forums.software import is_declared_article
from focused.pages.hooks import Draft, PageHook
from focused.records.page import Page
from focused.records.urls import SCHEMES


class ForumPages(PageHook):
    def read(self, draft: Draft) -> None:
        if may_be_forum(draft.download.url, draft.title, draft.tree, draft.directives, draft.download.body):
            posts = read_posts(draft.tree)
            if posts or not is_declared_article(draft.tree):
                draft.notes |= {"is_forum": True, "posts": len(posts)}
                draft.text, draft.has_comments, draft.page_type = "\n\n".join(posts), True, "thread" if posts else ""

    def finish(self, page: Page) -> Page:
        is_crawled = page.notes.get("is_forum") and page.url.startswith(SCHEMES)
        return replace(page, links=plain_links(page.url, page.links)) if is_crawled else page

    def full_text(self, page: Page, tree: LexborHTMLParser, article: str, comments: str) -> str:
        """There is time here to look for posts on a page that the crawl did not take for a forum's."""
        if page.notes.get("posts"):
            return page.text
        if page.notes.get("is_forum"):  # a single reply repeats nothing, but it may be marked up as a comment
            return f"{article}\n\n{comments}" if comments else ""
        return "\n\n".join(posts_around(tree, article))

    def series_of(self, url: str) -> str | None:
        return thread_of(url)
