"""A download as a Page."""

import time
from dataclasses import replace
from functools import cache
from zlib import crc32

from selectolax.lexbor import LexborHTMLParser

from focused.pages.directives import header_directives, read_directives
from focused.pages.formats import START, Format, decode, format_of
from focused.pages.hooks import Draft, page_hooks
from focused.pages.html.reader import Marks, base_url, read_tree, select
from focused.pages.limits import MAX_LINKS, Unreadable, is_light
from focused.pages.markup import may_swell, quick_tree, read_markup
from focused.pages.not_found import says_not_found
from focused.pages.redirects import onward
from focused.pages.relations import declared_links, with_unshown
from focused.pages.workers import bounded
from focused.records.page import NO_SELECTORS, Download, Link, Page, Selectors
from focused.records.urls import SCHEMES, fingerprint

# Raise it when the same bytes would give another page: stores then read their bodies again.
VERSION = 1
_TITLE_CHARACTERS = 500


class Redirect(Exception):
    """The page only sends its reader on, with a refresh or a script."""

    def __init__(self, url: str) -> None:
        super().__init__(url)
        self.url = url


def parse(download: Download, selectors: Selectors = NO_SELECTORS, fetched: float | None = None) -> Page:
    """Raises Unreadable, or Redirect for a page on the web. "3 hours ago" is counted from `fetched`, or from now."""
    kind = format_of(download)
    is_note = kind in (Format.TEXT, Format.OTHER) and len(download.body) < START
    if (
        is_note
        and (target := header_directives(download).redirect)
        and fingerprint(target) != fingerprint(download.url)
    ):
        raise Redirect(target)
    if kind is Format.OTHER:
        raise Unreadable("not a web page")
    if kind is Format.HTML:
        page = _parse_html(download, selectors, time.time() if fetched is None else fetched)
    else:
        from focused.pages.documents import parse_document

        page = parse_document(download, kind)
    return replace(page, reading=reading_of(selectors))


@cache
def reading_of(selectors: Selectors) -> str:
    return f"{VERSION}-{crc32(repr(tuple(selectors)).encode()):x}"


def _parse_html(download: Download, selectors: Selectors, fetched: float) -> Page:
    url, (encoding, html) = download.url, decode(download)
    html, tree, is_cut = read_markup(html)
    base = base_url(tree, url, encoding)
    said = read_directives(tree, html, download, base)
    redirect, urls = onward(tree, said, url, base)
    if redirect and url.startswith(SCHEMES):
        raise Redirect(redirect)
    draft = Draft(download, tree, said, _window_title(tree))
    for hook in page_hooks():
        hook.read(draft)
    page = read_tree(tree, url, fetched, _marks(draft, selectors), encoding, said.nofollow)
    if url.startswith(SCHEMES) and not draft.page_type and says_not_found(page.window_title or page.title, page.text):
        raise Unreadable("soft 404")
    unshown = [Link(each, fingerprint(each)) for each in urls] + declared_links(download, tree, base)
    page = replace(
        page,
        links=with_unshown(page.links, unshown, url, said.nofollow),
        canonical=said.canonical,
        feeds=said.feeds,
        noindex=said.noindex,
        notes=draft.notes,
        truncated=is_cut or len(page.links) > MAX_LINKS,
    )
    for hook in page_hooks():
        page = hook.finish(page)
    return page


def _marks(draft: Draft, selectors: Selectors) -> Marks:
    """The user's choice of content goes before a feature's."""
    tree = draft.tree
    content = select(tree, selectors.content) or draft.content
    if not content and draft.unshown_content and tree.body:
        tree.body.insert_child(quick_tree(f"<div>{draft.unshown_content}").css("div")[0])
        content = tree.css("body > div")[-1:]
    return Marks(content, [*select(tree, selectors.exclude), *draft.exclude], draft.page_type, selectors.ignore)


def parse_safely(download: Download, selectors: Selectors, fetched: float | None = None) -> Page:
    """As `parse`, with a deadline where it may take long."""
    arguments = download, selectors, fetched
    return bounded(parse, *arguments) if needs_deadline(download) else parse(*arguments)


def needs_deadline(download: Download) -> bool:
    kind = format_of(download)
    if kind is Format.OTHER:
        return False
    return kind in (Format.PDF, Format.OFFICE) or not is_light(download) or may_swell(download.body)


def _window_title(tree: LexborHTMLParser) -> str:
    node = tree.css_first("title:not(svg title)")
    return " ".join(node.text().split())[:_TITLE_CHARACTERS] if node else ""
