"""The item pipelines: one judges pages, the other persists everything."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from itemadapter import ItemAdapter
from scrapy.exceptions import DropItem
from scrapy.utils.serialize import ScrapyJSONEncoder

from focused.items import PageItem
from focused.pages.batching import Batcher
from focused.records.outcome import Outcome, OwnItem
from focused.scrapy_ext.fetch import current_fetch
from focused.scrapy_ext.gathering import Stage
from focused.scrapy_ext.session import Session, SessionPart


class _Encoder(ScrapyJSONEncoder):
    def default(self, o: Any) -> Any:
        """An item may hold anything, and must still reach the feeds."""
        try:
            return super().default(o)
        except TypeError:
            return o.decode(errors="replace") if isinstance(o, bytes) else str(o)


_ENCODER = _Encoder(ensure_ascii=False, skipkeys=True)


def _give_verdicts(item: PageItem, outcome: Outcome, names: Sequence[str]) -> None:
    item.score = max(outcome.verdicts[name].score for name in names)
    item.topics = [name for name in names if outcome.verdicts[name].relevant]
    item.relevant = bool(item.topics)


class ClassifyPipeline(SessionPart):
    """Gives a page each topic's verdict. Pages that arrive together are scored together."""

    takes_pages = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        gather = partial(session.gathering.wait, Stage.VERDICT)
        self._batcher: Batcher[Outcome, None] = Batcher(self._judge, gather=gather)

    async def _judge(self, outcomes: list[Outcome]) -> list[None]:
        self.session.gathering.count(Stage.VERDICT, -len(outcomes))
        terms = {outcome.entry.key: outcome.analysis.terms for outcome in outcomes if outcome.analysis}
        for topic in self.session.crawl.topics:
            judge = topic.judge  # the writer's thread may replace it
            verdicts = judge.verdicts(terms)
            for outcome in outcomes:
                outcome.verdicts[topic.name] = verdicts[outcome.entry.key]
                outcome.judged_by[topic.name] = judge.revision
        return [None] * len(outcomes)

    async def process_item(self, item: Any) -> Any:
        if isinstance(item, PageItem) and (fetch := current_fetch()):
            crawl, outcome = self.session.crawl, fetch.outcome
            outcome.analysis = item.analysis
            self.session.gathering.count(Stage.VERDICT, 1)
            await self._batcher.ask(outcome)
            _give_verdicts(item, outcome, crawl.names)
        return item


class StorePipeline(SessionPart):
    """A fetch's page comes after its other items, and commits them all. Only relevant pages count as scraped."""

    takes_pages = True

    async def process_item(self, item: Any) -> Any:
        fetch = current_fetch()
        if isinstance(item, PageItem) and fetch:
            await fetch.commit()
            if (fitted := fetch.outcome.analysis) and fitted.page.overruled:  # by its site's template, in the commit
                item.text = fitted.page.text
                _give_verdicts(item, fetch.outcome, self.session.crawl.names)
            if not (item.relevant and fetch.outcome.follow_links and fetch.outcome.is_listed):
                raise DropItem("stored, and not relevant", log_level="DEBUG")
            return item
        # JSON from a page may hold half an emoji, which no database takes.
        fields = _ENCODER.encode(ItemAdapter(item).asdict()).encode(errors="replace").decode()
        own = OwnItem(type(item).__name__, fields)
        if fetch and not fetch.is_committed:
            fetch.outcome.items.append(own)
        else:
            await self.session.in_thread(self.session.crawl.add, (), [own])
        return item
