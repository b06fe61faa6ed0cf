"""Everything that is worked out from one page alone, so that any process can do it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from focused.language.counting import count_terms
from focused.language.marks import mark_ids
from focused.language.segmenter import Segmenter
from focused.pages.parse import parse
from focused.records.document import plain_text
from focused.records.page import NO_SELECTORS, Analysis, Download, Link, Page, Selectors
from focused.records.terms import Terms
from focused.records.urls import fingerprint, url_text

_LEAD_CHARACTERS = 400
_ENTRY_BLOCKS, _ENTRY_CHARACTERS = 4, 600


@dataclass(frozen=True)
class Analyser:
    keywords: tuple[str, ...] = ()
    dictionary: tuple[str, ...] = ()
    model: str | None = None  # of embeddings
    selectors: Selectors = NO_SELECTORS

    @cached_property
    def segmenter(self) -> Segmenter:
        return Segmenter(self.keywords, self.dictionary, self.model)

    def analyse(self, download: Download) -> Analysis:
        """Raises Unreadable for what is no page."""
        return self.analyse_page(parse(download, self.selectors))

    def analyse_page(self, page: Page) -> Analysis:
        around_links = [text for link in page.links for text in _around(link, page)]
        return Analysis(page, self.terms_of(page), self.segmenter.runs(around_links))

    def terms_of(self, page: Page) -> Terms:
        """Outside a list, a link that stands by itself speaks of another page."""
        is_list = page.page_type == "list"
        own = [each for each in page.content if is_list or each.linked < len(each.text) or each.kind == "heading"]
        text = page.text if len(own) in (0, len(page.content)) else plain_text(own)
        names = [url_text(page.url)] if is_list else []  # it may be named only there
        terms = self.terms(page.title, text, page.marks, " , ".join([*page.tags, *page.breadcrumbs, *names]))
        entries = np.array([link.key for link in page.links if link.leads_entry and link.in_content], np.int64)
        key, language = fingerprint(page.url), page.language or ""
        return replace(terms, page_type=page.page_type, language=language, key=key, entries=entries)

    def terms(self, title: str, text: str, marks: Sequence[str] = (), tags: str = "") -> Terms:
        runs = self.segmenter.runs([title, tags, text])
        ids = np.append(runs.ids, mark_ids(marks)) if marks else runs.ids
        _, after_title, after_tags, _ = runs.bounds
        terms = count_terms(ids[:after_title], ids[after_tags:], ids[after_title:after_tags])
        if encoder := self.segmenter.encoder:
            return replace(terms, meaning=encoder([f"{title}. {text[:_LEAD_CHARACTERS]}"])[0])
        return terms


def _around(link: Link, page: Page) -> tuple[str, str, str]:
    """An entry's own excerpt and tags speak for its link, and its neighbours' do not."""
    if not link.leads_entry:
        return link.before, link.anchor, link.after
    texts = [block.text for block in page.blocks_in(link.entry) if block.text != link.anchor]
    # The tags of a whole post may follow its end.
    said = " ".join(texts if len(texts) <= 2 * _ENTRY_BLOCKS else texts[:_ENTRY_BLOCKS] + texts[-_ENTRY_BLOCKS:])
    return "", link.anchor, said[:_ENTRY_CHARACTERS]
