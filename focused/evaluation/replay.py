"""The live crawl's own loop, with an archive for a network and a store in memory."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from time import process_time

from focused.crawling.crawl import Crawl
from focused.evaluation.archive import Archive
from focused.records.entry import Entry
from focused.records.outcome import Result
from focused.records.page import Example
from focused.records.reasons import MISSING, REPLAY_OVER
from focused.store import Store
from focused.store.topics import LearnedState
from focused.topics.added import AddedFields
from focused.topics.options import Options
from focused.topics.plan import Plan
from focused.topics.topic import Topic

_START = 1_800_000_000.0
_SECONDS_A_TURN = 0.01
# A store that lacks nearly all that a strategy wants has no more to tell.
_MISSES_A_PAGE = 20


@dataclass(frozen=True, slots=True)
class Trial:
    """A topic with one set of seeds. Its examples have their text, so no file is read and none is fetched."""

    topic: Topic
    examples: Sequence[Example] = ()
    dictionary: str = ""
    model: LearnedState | None = None  # the store's copy of a trained model

    def new_store(self) -> Store:
        store, topic = Store.in_memory(), self.topic
        with store.write() as db:
            definition = topic.model_dump_json(
                exclude_unset=True, exclude=set(AddedFields.model_fields)
            )  # an archive has only pages
            db.topics.save(topic.name, definition, self.dictionary)
            db.topics.save_examples(topic.name, self.examples)
            if self.model:
                db.topics.save_state(topic.name, "model", self.model)
        return store


@dataclass(slots=True)
class ReplayResult:
    fetched: list[int] = field(default_factory=list)  # the keys of pages, in order
    missing: int = 0  # URLs that it wanted and the archive lacks
    cpu: float = 0.0  # seconds, without reading and analysing pages


class Replay:
    def __init__(self, archive: Archive, store: Store, pages: int, seed: int = 0) -> None:
        """Continues the topic that the store has."""
        self._archive, self._pages, self._now = archive, pages, _START
        self._run = ReplayResult(cpu=-process_time())
        plan = Plan(Options.model_validate({"max_pages": pages, "delay": 0}), [], {}, store.name)
        self.crawl = Crawl(store, plan, clock=lambda: self._now, seed=seed)

    def run(self) -> ReplayResult:
        """Keeps the pace of a live crawl of quick hosts, since that decides how much is known at each choice.

        The first answer is recorded at once. While a batch is recorded the other downloads end, which frees their
        hosts for more requests, and they make the next batch.
        """
        crawl, run = self.crawl, self._run
        arrived: list[Entry] = []
        downloading: list[Entry] = []
        while True:
            downloading += self._requests()
            if arrived or downloading:
                batch, arrived = (arrived, downloading) if arrived else (downloading[:1], downloading[1:])
                for entry in (*batch, *arrived):
                    crawl.release(entry)
                downloading = self._requests()
                self._finish(batch)
                self._now += _SECONDS_A_TURN
            elif self._has_missed_too_much() or crawl.stop_reason():
                break
            else:
                self._now = max(crawl.wake_at(), self._now + _SECONDS_A_TURN)
        crawl.close(REPLAY_OVER)
        run.cpu += process_time()
        return run

    def _has_missed_too_much(self) -> bool:
        return self._run.missing >= _MISSES_A_PAGE * self._pages

    def _requests(self) -> list[Entry]:
        return [] if self._has_missed_too_much() else list(iter(self._next, None))

    def _next(self) -> Entry | None:
        while (entry := self.crawl.next()) is None and self.crawl.needs_maintenance():
            self.crawl.maintain()
        return entry

    def _finish(self, entries: Sequence[Entry]) -> None:
        began = process_time()
        outcomes = [self._archive.fetch(entry, self.crawl.analyser) for entry in entries]
        self._run.cpu -= process_time() - began
        self._run.fetched += [each.entry.key for each in outcomes if each.result is Result.FETCHED]
        self._run.missing += sum(each.reason == MISSING for each in outcomes)
        self.crawl.record(outcomes)


def replay(archive: Archive, trial: Trial, pages: int, seed: int = 0) -> ReplayResult:
    with trial.new_store() as store:
        return Replay(archive, store, pages, seed).run()
