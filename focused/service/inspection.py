"""Gathers what `focused inspect` shows."""

import sys
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from focused.classifiers.base import classifier_class
from focused.classifiers.judge import Judge, training_set_from
from focused.crawling.commit.templates import template_of
from focused.crawling.setup.definitions import analyser_for, stored_analyser
from focused.crawling.topic_state import stored_judge
from focused.export.rows import page_fields
from focused.pages.analyser import Analyser
from focused.pages.files import read_page
from focused.pages.parse import parse_safely
from focused.pages.template import SiteTemplate
from focused.pages.workers import bounded
from focused.records.entry import Entry
from focused.records.errors import FocusedError
from focused.records.page import Download, Page
from focused.records.urls import fingerprint, resolve
from focused.service.reports import Report, reports
from focused.service.stores import one_topic, reading
from focused.service.topics import stored_topic
from focused.topics.dictionary import read_dictionary
from focused.topics.fields import is_url
from focused.topics.files import load_topic, read_examples
from focused.topics.neighbourhood import with_concepts, with_labels
from focused.topics.topic import Topic

Fetched = dict[str, tuple[Download, Page] | str]  # for each URL its page, or why there is none


def _found(report: Report, download: Download) -> list[dict[str, Any]]:
    """The page's text is still worth showing when this part fails."""
    try:
        return bounded(report.find, download)
    except Exception as error:
        print(f"The {report.finds} of {download.url} were not read: {error}", file=sys.stderr)
        return []


class Inspector:
    def __init__(
        self, sources: list[str], topic: str | None, store: str | None, fetch: Callable[[list[str]], Fetched]
    ) -> None:
        """`fetch` is called at most once, with every URL that is needed."""
        self.analyser = Analyser()
        self.judge: Judge | None = None
        self._templates: dict[str, SiteTemplate] = {}  # by source
        defined = load_topic(topic) if topic and not store else None
        self._fetched: Fetched = {}
        if urls := [source for source in [*sources, *(defined.examples if defined else ())] if is_url(source)]:
            self._fetched = fetch(urls)
        if store:
            self._take_judge(store, topic)
        elif defined:
            self._fit_judge(with_labels(with_concepts(defined)))

    def describe(self, source: str, items: Callable[[Download], list[dict[str, Any]]] | None = None) -> dict[str, Any]:
        download, page = self._load(source)
        page = self._templates.get(source, SiteTemplate()).fit(page)
        links = [{"url": link.url, "anchor": link.anchor} for link in page.links]
        row = page_fields(page)
        found = {report.finds: _found(report, download) for report in reports() if report.finds}
        page = replace(page, marks=[each.mark for each in reports() if each.mark and found.get(each.finds or "")])
        found |= {"items": items(download)} if items else {}
        return row | {"links": links} | found | {"verdict": self._verdict(page)}

    def _load(self, source: str) -> tuple[Download, Page]:
        selectors = self.analyser.selectors
        if not is_url(source):
            return read_page(Path(source).expanduser(), selectors)
        if isinstance(found := self._fetched[source], str):
            raise FocusedError(f"cannot fetch {source}: {found}")
        return (found[0], parse_safely(found[0], selectors)) if any(selectors) else found

    def _verdict(self, page: Page) -> dict[str, Any] | None:
        if self.judge is None:
            return None
        key, terms = fingerprint(resolve(page.url) or page.url), self.analyser.terms_of(page)
        verdict = self.judge.verdicts({key: terms})[key]
        reasons = [
            {"word": word, "weight": round(weight, 4)} for word, weight in self.judge.classifier.explain(page, terms)
        ]
        return {"topic": self.judge.topic.name, **asdict(verdict), "reasons": reasons}

    def _fit_judge(self, topic: Topic) -> None:
        self.analyser = analyser_for([topic], read_dictionary(topic))
        examples = read_examples(topic)
        for index, example in enumerate(examples):
            if example.text is None:
                page = self._load(example.source)[1]
                examples[index] = replace(example, title=page.title, text=page.text)
        state = classifier_class(topic)(topic, self.analyser.segmenter).fit(
            training_set_from(examples, self.analyser.terms)
        )
        self.judge = Judge.restored(topic, self.analyser.segmenter, state, examples)

    def _take_judge(self, store: str, name: str | None) -> None:
        with reading(store) as db:
            topic = stored_topic(db, one_topic(db, name))
            self.analyser = stored_analyser(db)
            self.judge = stored_judge(db, topic, self.analyser)
            pages = {source: found[1] for source, found in self._fetched.items() if not isinstance(found, str)}
            self._templates = {source: template_of(db, Entry.of(page.url).host) for source, page in pages.items()}
