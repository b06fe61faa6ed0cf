"""A page as a person reads it. Too slow for the crawl itself: it runs when pages are exported or inspected."""

from dataclasses import dataclass

from focused.pages.parse import decode, is_html
from focused.records.page import Download, Page


@dataclass(frozen=True, slots=True)
class Readable:
    text: str
    published: str | None = None


def read(page: Page, download: Download | None) -> Readable:
    """Without the raw response, the text is the one that was scored."""
    if download is None or not is_html(download):
        return Readable(page.text)
    from trafilatura import bare_extraction
    from trafilatura.settings import Document

    found = bare_extraction(decode(download)[1], fast=True, include_comments=False, with_metadata=True)
    if not isinstance(found, Document):
        return Readable(page.text)
    return Readable(found.text or page.text, found.date)
