"""What a callback finds in `response.meta["focused"]`."""

from functools import cached_property

from focused.crawling.commit.templates import template_of
from focused.crawling.crawl import Crawl
from focused.export.commonmark import markdown
from focused.records.entry import Entry
from focused.records.page import Analysis, Page, Verdict

JUDGED = "focused"


class Judged:
    """The page as the crawl sees it now. Its verdict may still change as the classifier learns."""

    def __init__(self, crawl: Crawl, entry: Entry, analysis: Analysis) -> None:
        self._crawl, self._entry, self._analysis = crawl, entry, analysis

    @cached_property
    def document(self) -> Page:
        with self._crawl.store.read() as db:
            return template_of(db, self._entry.host).fit(self._analysis.page)

    @property
    def markdown(self) -> str:
        return markdown(self.document.content)

    @property
    def score(self) -> float:
        return max(verdict.score for verdict in self._verdicts.values())

    @property
    def topics(self) -> list[str]:
        """Those that it is relevant to."""
        return [name for name, verdict in self._verdicts.items() if verdict.relevant]

    @property
    def relevant(self) -> bool:
        return bool(self.topics)

    @cached_property
    def _verdicts(self) -> dict[str, Verdict]:
        key, is_whole = self._entry.key, self.document is self._analysis.page
        terms = self._analysis.terms if is_whole else self._crawl.analyser.terms_of(self.document)
        return {topic.name: topic.judge.verdicts({key: terms})[key] for topic in self._crawl.active}
