"""Everything that is worked out from one page alone, so that any process can do it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from focused.language.counting import count_terms
from focused.language.marks import mark_ids
from focused.language.segmenter import Segmenter
from focused.pages.parse import parse
from focused.records.page import NO_SELECTORS, Analysis, Download, Page, Selectors
from focused.records.terms import Terms

_LEAD_CHARACTERS = 400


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
        around_links = [text for link in page.links for text in (link.before, link.anchor, link.after)]
        return Analysis(page, self.terms_of(page), self.segmenter.runs(around_links))

    def terms_of(self, page: Page) -> Terms:
        return self.terms(page.title, page.text, page.marks)

    def terms(self, title: str, text: str, marks: Sequence[str] = ()) -> Terms:
        runs = self.segmenter.runs([title, text])
        ids = np.append(runs.ids, mark_ids(marks)) if marks else runs.ids
        terms = count_terms(ids[: runs.bounds[1]], ids[runs.bounds[1] :])
        if encoder := self.segmenter.encoder:
            return replace(terms, meaning=encoder([f"{title}. {text[:_LEAD_CHARACTERS]}"])[0])
        return terms
