"""A download as a Page."""

from resiliparse.extract.html2text import extract_plain_text
from selectolax.lexbor import LexborHTMLParser

from focused.pages.directives import header_directives, read_directives
from focused.pages.formats import START, Format, decode, format_of
from focused.pages.hooks import Draft, page_hooks
from focused.pages.limits import MAX_LINKS, Unreadable, is_light
from focused.pages.links import find_links, with_unshown
from focused.pages.markup import read_markup
from focused.pages.not_found import says_not_found
from focused.pages.redirects import onward
from focused.pages.relations import declared_links
from focused.records.page import Download, Link, Page
from focused.records.reasons import NOT_A_PAGE, SOFT_404
from focused.records.urls import SCHEMES, fingerprint, resolve

_TITLE_CHARACTERS = 500


class Redirect(Exception):
    """The page only sends its reader on, with a refresh or a script."""

    def __init__(self, url: str) -> None:
        super().__init__(url)
        self.url = url


def parse(download: Download) -> Page:
    """Raises Unreadable, or Redirect for a page on the web."""
    kind, url = format_of(download), download.url
    is_on_the_web = url.startswith(SCHEMES)
    is_note = kind in (Format.TEXT, Format.OTHER) and len(download.body) < START
    if is_note and (target := header_directives(download).redirect) and fingerprint(target) != fingerprint(url):
        raise Redirect(target)
    if kind is Format.OTHER:
        raise Unreadable(NOT_A_PAGE)
    if kind is not Format.HTML:
        from focused.pages.documents import parse_document

        return parse_document(download, kind)
    encoding, html = decode(download)
    html, tree, is_cut = read_markup(html)
    base = base_url(tree, url, encoding)
    said, title = read_directives(tree, html, download, base), _title(tree)
    draft = Draft(download, tree, said, title)
    for hook in page_hooks():
        hook.read(draft)
    redirect, urls = onward(tree, said, url, base)
    if redirect and is_on_the_web:
        raise Redirect(redirect)
    unshown = [Link(each, fingerprint(each)) for each in urls] + declared_links(download, tree, base)
    shown = find_links(tree, url, base, encoding, said.nofollow)
    links, is_cut = with_unshown(shown, unshown, url, said.nofollow), is_cut or len(shown) > MAX_LINKS
    text = draft.text or _main_text(html, draft.has_comments)
    if is_on_the_web and not draft.text and says_not_found(title, text):
        raise Unreadable(SOFT_404)
    page = Page(
        url,
        title,
        text,
        links,
        said.canonical,
        said.feeds,
        said.noindex,
        page_type=draft.page_type,
        notes=draft.notes,
        truncated=is_cut,
    )
    for hook in page_hooks():
        page = hook.finish(page)
    return page


def needs_deadline(download: Download) -> bool:
    kind = format_of(download)
    return kind is Format.PDF or (kind is not Format.OTHER and not is_light(download))


def base_url(tree: LexborHTMLParser, url: str, encoding: str) -> str:
    node = tree.css_first("base[href]")
    return (node and resolve(node.attrs.get("href") or "", url, encoding)) or url


def _title(tree: LexborHTMLParser) -> str:
    for selector in ("title:not(svg title)", "h1"):
        if (node := tree.css_first(selector)) and (words := node.text(separator=" ").split()):
            return " ".join(words)[:_TITLE_CHARACTERS]
    return ""


def _main_text(html: str, with_comments: bool) -> str:
    text: str = extract_plain_text(
        html, main_content=True, alt_texts=False, comments=with_comments, post_meta=False, list_bullets=False
    )
    return text
