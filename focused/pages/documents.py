"""PDF, Office files and plain text as pages."""

import re
from collections.abc import Iterator
from itertools import chain

from focused.language.summary import language
from focused.pages.directives import header_directives
from focused.pages.formats import Format, decode
from focused.pages.html.dates import date_in
from focused.pages.limits import MAX_CHARACTERS, MAX_LINKS, Unreadable
from focused.pages.not_found import says_not_found
from focused.pages.paragraphs import read_paragraphs
from focused.pages.relations import declared_links, with_unshown
from focused.records.document import plain_text
from focused.records.page import Download, Link, Page
from focused.records.reasons import NOT_A_PAGE, SOFT_404
from focused.records.urls import SCHEMES, fingerprint, resolve

_TITLE_CHARACTERS, _CONTEXT_CHARACTERS = 200, 80
_FIRST_PAGE = 2000  # characters
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
_DATELINE = re.compile(
    r"(?:[发發][布佈表](?:[时時][间間]|日期|[于於])|(?<!\w)(?:[时時][间間]|日期)(?=[:：])"
    r"|published|posted)(?: on)?[\s:：]*(.{8,20})",
    re.IGNORECASE,
)
_LINE_END = re.compile(r"\r\n?|[\f\v]")
_FIRST_LINE = re.compile(r"[^\W_].*")
_ADDRESS = re.compile(r"https?://(?:[\w!#$%&*+,./:;=?@~-]|\([\w%-]{0,200}\)){1,2048}", re.ASCII)


def parse_document(download: Download, kind: Format) -> Page:
    """Raises Unreadable."""
    blocks = None
    if kind is Format.OFFICE:
        from focused.pages.office.reader import read_office

        title, blocks, author, published, is_cut = read_office(download.body, download.url)
        text = plain_text(blocks)
        linked = [
            (span[3], each.text[span[0] : span[1]]) for each in blocks for span in each.spans if span[2] == "link"
        ]
    elif kind is Format.PDF:
        from focused.pages.pdf import read_pdf

        title, text, linked, author, published, is_cut = read_pdf(download.body)
    else:
        whole = decode(download)[1]
        title, text, linked, author, published = "", whole[:MAX_CHARACTERS], [], "", None
        is_cut = len(whole.rstrip()) > MAX_CHARACTERS
    text = _clean(text).strip()
    if not title and (first_line := _FIRST_LINE.search(text)):
        title = first_line[0]
    title, said = _one_line(title)[:_TITLE_CHARACTERS], header_directives(download)
    if download.url.startswith(SCHEMES) and (not text or says_not_found(title, text)):
        raise Unreadable(SOFT_404 if text else NOT_A_PAGE)
    marked = (Link(target, 0, _one_line(anchor)) for target, anchor in linked)
    links: dict[int, Link] = {}
    for link in chain(marked, _spelled_out(text)):
        if (url := resolve(link.url, download.url)) and (key := fingerprint(url)) != fingerprint(download.url):
            links.setdefault(key, link._replace(url=url, key=key, nofollow=said.nofollow))
    unshown = [Link(said.refresh.url, fingerprint(said.refresh.url))] if said.refresh else []
    found = with_unshown(list(links.values()), unshown + declared_links(download), download.url, said.nofollow)
    writer = _one_line(author) or None
    is_cut = is_cut or len(links) > MAX_LINKS
    return Page(
        download.url,
        title,
        blocks or read_paragraphs(text),
        found,
        author=writer,
        published=_dateline(text) or published,
        language=language(f"{title}\n{text[:_FIRST_PAGE]}"),
        noindex=said.noindex,
        truncated=is_cut,
    )


def _dateline(text: str) -> str | None:
    """The first date that the text calls its date of publication. A file's own date is only when it was saved."""
    return next(filter(None, (date_in(found[1]) for found in _DATELINE.finditer(text[:_FIRST_PAGE]))), None)


def _clean(text: str) -> str:
    return _NOT_TEXT.sub("", _LINE_END.sub("\n", text))


def _one_line(text: str) -> str:
    return " ".join(_clean(text).split())


def _spelled_out(text: str) -> Iterator[Link]:
    """The addresses in the text. The words around one stand in for its anchor."""
    for match in _ADDRESS.finditer(text):
        start, end = match.span()
        before, after = text[max(start - _CONTEXT_CHARACTERS, 0) : start], text[end : end + _CONTEXT_CHARACTERS]
        position = round(start / len(text), 3)
        yield Link(match[0].rstrip(".,:;!?*"), 0, "", " ".join(before.split()), " ".join(after.split()), position)
