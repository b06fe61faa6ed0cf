"""Finding seeds: ask the engines, merge their rankings, and check pages until enough are on the topic."""

from collections.abc import Sequence
from typing import Any

from focused.crawling.hooks import RequestSource
from focused.crawling.step import Step
from focused.crawling.topic_state import TopicState
from focused.features.engines import QUERY, querying
from focused.features.engines.fields import EngineFields
from focused.features.engines.merging import merge, spread
from focused.features.engines.question import Question, url_of
from focused.records.entry import Entry
from focused.records.outcome import Outcome, Result
from focused.records.urls import fingerprint
from focused.store import Database

_QUERIES_A_TURN, _MOST_TURNS = 3, 4
# More are checked than are wanted: some will fail, and the classifier learns from the contrast.
_CHECKED_FOR_ONE = 2


class Proposing(RequestSource):
    """Its store is thrown away, so what it knows stays in memory."""

    def __init__(self, topic: TopicState, wanted: int, most_requests: int) -> None:
        self.topic, self.wanted = topic, wanted
        self._requests_left = dict.fromkeys(EngineFields.of(topic.definition).engines, most_requests)
        self._turns_left = _MOST_TURNS
        self._asked: list[str] = []
        self._next_pages: list[Question] = []
        self._rankings: dict[tuple[str, str], list[str]] = {}  # by engine and query
        self._found_by: dict[int, Entry] = {}
        self._checked: set[str] = set()
        self._failing: set[str] = set()

    def hear(self, step: Step, outcomes: Sequence[Outcome]) -> None:
        for outcome in outcomes:
            if outcome.entry.kind != QUERY or outcome.result is Result.RETRY:
                continue
            question = Question.of(outcome.entry)
            if outcome.results:
                urls = [hit.url for hit in outcome.results.hits]
                self._rankings.setdefault((question.engine, question.query), []).extend(urls)
                self._found_by = dict.fromkeys(map(fingerprint, urls), outcome.entry) | self._found_by
                self._next_pages += filter(None, [querying.next_page(outcome)])
            elif question.engine not in self._failing:
                self._failing.add(question.engine)
                querying.report_failure(step, self.topic, outcome, bool(self._found_by))

    def when_idle(self, step: Step) -> None:
        if (missing := self.wanted - len(self.proposals(step.db))) <= 0:
            return
        candidates = querying.unfetched(step, self.topic, spread(self._merged()))
        candidates = [url for url in candidates if url not in self._checked]
        for url in candidates[: missing * _CHECKED_FOR_ONE]:
            self._checked.add(url)
            querying.follow(step, self.topic, self._found_by[fingerprint(url)], [], [url])
        if not candidates and self._turns_left:
            self._turns_left -= 1
            self._ask(step)

    def why_no_page(self, first_failure: Outcome | None) -> str | None:
        return querying.why_no_page(first_failure, bool(self._rankings))

    def proposals(self, db: Database) -> list[dict[str, Any]]:
        """The relevant pages in the merged order, with each host taking its turn."""
        order: dict[int, int] = {}  # a page's key: that of the result which led to it
        for key in map(fingerprint, self._merged()):
            order.setdefault(db.queue.destination(key), key)
        verdicts, pages = db.verdicts.get(self.topic.name, order), db.pages.get_many(order)
        good = {pages[k].url: k for k in order if k in pages and pages[k].is_listed and verdicts[k].relevant}
        rankings = {pair: set(map(fingerprint, urls)) for pair, urls in self._rankings.items()}
        rows = []
        for url in spread(good)[: self.wanted]:
            key = good[url]
            finders = [pair for pair, keys in rankings.items() if order[key] in keys]
            row = {"url": url, "title": pages[key].title, "score": round(verdicts[key].score, 4)}
            engines, queries = sorted({url_of(each) for each, _ in finders}), sorted({each for _, each in finders})
            rows.append(row | {"engines": engines, "queries": queries})
        return rows

    def _merged(self) -> list[str]:
        """The order in which the engines answered must not decide ties."""
        return merge(self._rankings[pair] for pair in sorted(self._rankings))

    def _ask(self, step: Step) -> None:
        topic = self.topic
        queries = querying.new_queries(topic, querying.learned_words(step, topic), self._asked, _QUERIES_A_TURN)
        self._asked += queries
        working = {engine for engine, _ in self._rankings}
        engines = [
            each for each in EngineFields.of(topic.definition).engines if each in working or each not in self._failing
        ]
        questions = [Question(topic.name, engine, query) for engine in engines for query in queries]
        for question in [*questions, *self._next_pages]:
            if self._requests_left[question.engine]:
                self._requests_left[question.engine] -= 1
                querying.ask(step, topic, [question])
        self._next_pages = []
