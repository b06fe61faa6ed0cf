"""When a crawl asks its search engines: with nothing to fetch, with a falling harvest, and when the strategy wants."""

from collections.abc import Callable, Sequence
from typing import cast

from focused.crawling.hooks import CrawlHook, RequestSource, RunContext
from focused.crawling.step import Step
from focused.crawling.topic_state import TopicState
from focused.features.engines import QUERY, querying
from focused.features.engines.fields import EngineFields, EngineOptions
from focused.features.engines.ledger import PART, EngineRecord, HitPage, load_ledger, save_ledger
from focused.features.engines.merging import spread
from focused.features.engines.question import Question, url_of
from focused.features.engines.reasons import WITHDRAWN
from focused.records.outcome import Outcome, Result
from focused.records.urls import fingerprint
from focused.store import Database
from focused.topics.options import Options

_FIRST_QUERIES, _GO_FIRST = 3, 5
_MOST_FAILURES, _MOST_BARREN_TURNS = 3, 5
# The harvest has dropped when that of the latest pages is low, or less than half that of a longer stretch.
_LATEST, _STRETCH, _LOW_HARVEST = 20, 200, 0.2
_PAGES_BETWEEN_LOOKS = 10


class Searching(RequestSource):
    def __init__(self, topic: TopicState, options: Options) -> None:
        self.topic = topic
        self.engines = [] if options.refresh else EngineFields.of(topic.definition).engines
        self.most_requests = cast(EngineOptions, options).max_engine_requests
        self._looked_at = 0
        self._has_results = False

    @classmethod
    def for_run(cls, db: Database, run: RunContext) -> Sequence[CrawlHook]:
        hooks = []
        for topic in run.active:
            engines = EngineFields.of(topic.definition).engines
            for engine in engines:
                run.guard.trust_origin(url_of(engine))
            if engines or db.topics.progress(topic.name, PART):  # queries may be left in the queue
                hooks.append(cls(topic, run.options))
        return hooks

    def why_no_page(self, first_failure: Outcome | None) -> str | None:
        return querying.why_no_page(first_failure, self._has_results)

    def begin(self, step: Step, is_joining: bool) -> None:
        if is_joining:
            return
        before = load_ledger(step.db, self.topic.name)
        ledger = {engine: EngineRecord() for engine in self.engines} | {e: a.for_new_run() for e, a in before.items()}
        for engine, account in ledger.items():
            if engine not in self.engines:
                _withdraw(step, account)
        save_ledger(step.db, self.topic.name, ledger)

    def hear(self, step: Step, outcomes: Sequence[Outcome]) -> None:
        for outcome in outcomes:
            if outcome.entry.kind == QUERY and outcome.result is not Result.RETRY:
                self._take(step, outcome)
        strategy = self.topic.strategy
        if wanted := strategy.search_results_wanted:
            strategy.search_results_wanted = 0
            self._ask(step, lambda _: True, wanted)
        elif step.pages >= self._looked_at + _PAGES_BETWEEN_LOOKS:
            self._looked_at = step.pages
            if self._harvest_has_dropped(step):
                self._ask(step, lambda account: step.pages >= account.asked_at + _LATEST * 2**account.barren)

    def when_idle(self, step: Step) -> None:
        self._ask(step, lambda _: True)

    def _harvest_has_dropped(self, step: Step) -> bool:
        keys = step.db.pages.latest(_STRETCH)
        verdicts = step.db.verdicts.get(self.topic.name, keys)
        harvest = [verdicts[key].relevant for key in keys if key in verdicts]
        if len(harvest) < _LATEST:
            return False
        return sum(harvest[-_LATEST:]) / _LATEST < max(_LOW_HARVEST, sum(harvest) / len(harvest) / 2)

    def _ask(self, step: Step, is_due: Callable[[EngineRecord], bool], go_first: int = _GO_FIRST) -> None:
        """An engine's turn: the next page of each query that was fruitful, and a new query."""
        topic, ledger = self.topic, load_ledger(step.db, self.topic.name)
        due = [engine for engine in self.engines if self._may_ask(ledger[engine]) and is_due(ledger[engine])]
        if not due:
            return
        learned = querying.learned_words(step, topic)
        for engine in due:
            account = ledger[engine]
            questions = self._settle_turn(step, account)
            if not self._may_ask(account):
                continue
            queries = querying.new_queries(topic, learned, account.asked, 1 if account.asked else _FIRST_QUERIES)
            questions = [*(Question(topic.name, engine, query) for query in queries), *questions]
            del questions[self.most_requests - account.requests :]
            account.asked += queries[: len(questions)]
            account.requests += len(questions)
            account.pending = querying.ask(step, topic, questions)
            account.asked_at, account.go_first = step.pages, go_first
        save_ledger(step.db, topic.name, ledger)

    def _may_ask(self, account: EngineRecord) -> bool:
        has_worn_out = account.failures >= _MOST_FAILURES or account.barren >= _MOST_BARREN_TURNS
        return not (account.pending or has_worn_out or account.requests >= self.most_requests)

    def _settle_turn(self, step: Step, account: EngineRecord) -> list[Question]:
        """Note what the last turn brought. Return the next pages of its replies that were at least half relevant."""
        replies, account.replies = account.replies, []
        if replies:
            fresh = [key for reply in replies for key in reply.fresh]
            account.barren = 0 if any(self._relevance(step, fresh)) else account.barren + 1
        judged = [(reply.next_page, self._relevance(step, reply.hits)) for reply in replies]
        return [page for page, relevance in judged if page and any(relevance) and 2 * sum(relevance) >= len(relevance)]

    def _relevance(self, step: Step, keys: list[int]) -> list[bool]:
        """Of those that have been fetched."""
        verdicts = step.db.verdicts.get(self.topic.name, list(map(step.db.queue.destination, keys)))
        return [verdict.relevant for verdict in verdicts.values()]

    def _take(self, step: Step, outcome: Outcome) -> None:
        topic, question = self.topic, Question.of(outcome.entry)
        if question.topic != topic.name:
            return
        ledger = load_ledger(step.db, topic.name)
        account = ledger[question.engine]
        account.pending = [key for key in account.pending if key != outcome.entry.key]
        if outcome.results:
            urls = [hit.url for hit in outcome.results.hits]
            fresh = querying.unfetched(step, topic, urls)
            querying.follow(step, topic, outcome.entry, outcome.results.hits, spread(fresh)[: account.go_first])
            keys, fresh_keys = list(map(fingerprint, urls)), list(map(fingerprint, fresh))
            account.replies.append(HitPage(hits=keys, fresh=fresh_keys, next_page=querying.next_page(outcome)))
            account.failures, self._has_results = 0, True
        else:
            if not account.failures:
                querying.report_failure(step, topic, outcome, any(reply.fresh for reply in account.replies))
            account.failures += 1
            account.unanswered += [question.query] if question.page == 1 else []
        save_ledger(step.db, topic.name, ledger)


def _withdraw(step: Step, account: EngineRecord) -> None:
    """An engine that this run does not use is not contacted, whatever an earlier run left in the queue."""
    entries = list(step.db.queue.entries(account.pending).values())
    step.withdraw(entries, WITHDRAWN)
    account.unanswered += [question.query for question in map(Question.of, entries) if question.page == 1]
    account.pending = []
