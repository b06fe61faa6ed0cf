"""Queueing the images, audio and video of relevant pages, and keeping the files."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from hashlib import blake2b

from focused.crawling.hooks import CrawlHook, RequestSource, RunContext
from focused.crawling.learning.pacing import refit_if_stale
from focused.crawling.step import Step
from focused.crawling.topic_state import TopicState
from focused.features.media import FILE, MediaKind
from focused.features.media.fields import MediaFields
from focused.features.media.finding import file_ending, find_media
from focused.features.media.reasons import NOT_ASKED_FOR, TOO_MANY
from focused.features.media.tables import MediaQueries
from focused.records.entry import Entry, State
from focused.records.outcome import Outcome, Result
from focused.records.priority import Tier
from focused.records.reasons import TOO_LARGE
from focused.records.urls import fingerprint, host_of
from focused.store import Database
from focused.store.pages import StoredPage

_BATCH = 100
MOST_A_PAGE = 1000  # of each kind
# A change to one of these may let in files that were passed over.
_SETTINGS = {"media", "max_media_size", "allowed_domains", "blocked_domains", "blocked_urls"}


class MediaSource(RequestSource):
    """A verdict may change whenever the classifier learns, so all pages are then looked at that have not been."""

    finds_pages = False

    def __init__(self, topics: Sequence[TopicState]) -> None:
        self._topics = topics
        self._revisions: dict[str, tuple[int, int | None]] = {}  # of the classifier and of the blocks

    @classmethod
    def for_run(cls, db: Database, run: RunContext) -> Sequence[CrawlHook]:
        topics = list(filter(_kinds, run.active))
        return [cls(topics)] if topics else []

    def begin(self, step: Step, is_joining: bool) -> None:
        for topic in self._topics if not is_joining else ():
            has_changed = step.db.of(MediaQueries).forget_other_scans(topic.name, _settings(topic))
            reasons = [NOT_ASKED_FOR, TOO_LARGE] if has_changed else [NOT_ASKED_FOR]
            skipped = step.db.queue.with_reason(State.SKIPPED, reasons)
            step.requeue([replace(entry, reason=None) for entry in skipped if entry.kind in _kinds(topic)])
            self._scan(step, topic, [])

    def hear(self, step: Step, outcomes: Sequence[Outcome]) -> None:
        for outcome in outcomes:
            if outcome.entry.policy is FILE and outcome.result is Result.FETCHED and outcome.download:
                step.db.of(MediaQueries).save_file(
                    outcome.entry.key, outcome.download, file_ending(outcome.download) or "", step.now
                )
        for topic in self._topics:
            self._scan(step, topic, [outcome.entry.key for outcome in outcomes if outcome.change])

    def when_idle(self, step: Step) -> None:
        for topic in self._topics:
            refit_if_stale(step, topic)  # at the end of the run it would be too late
            self._scan(step, topic, [])

    def _scan(self, step: Step, topic: TopicState, news: list[int]) -> None:
        revisions = topic.judge.revision, topic.scope.revision
        if has_learned := self._revisions.get(topic.name) != revisions:
            self._revisions[topic.name] = revisions
            step.db.of(MediaQueries).forget_other_scans(topic.name, _settings(topic))
        keys = step.db.of(MediaQueries).unscanned(topic.name, None if has_learned else news)
        for start in range(0, len(keys), _BATCH):
            for stored in step.db.pages.get_many(keys[start : start + _BATCH]).values():
                self._queue(step, topic, stored)

    def _queue(self, step: Step, topic: TopicState, stored: StoredPage) -> None:
        db, found, counts = step.db, [], Counter[MediaKind]()
        for medium in find_media(stored.page(), stored.download()):
            counts[medium.kind] += 1
            if counts[medium.kind] <= MOST_A_PAGE:
                found.append(medium)
        links = [(fingerprint(each.url, FILE.key_space), each.description) for each in found]
        db.of(MediaQueries).save_scan(topic.name, _settings(topic), stored.key, stored.sequence, links)
        known, queued = db.queue.entries(key for key, _ in links), {}
        depth = db.queue.entries([stored.key])[stored.key].depth + 1
        for url, kind, _ in (each for each in found if each.kind in _kinds(topic)):
            entry = known.get(key := fingerprint(url, FILE.key_space)) or Entry(
                key, url, host_of(url), kind, depth=depth, parent=stored.key
            )
            if entry.state == State.QUEUED:
                queued[key] = entry
        refusals = Counter(step.enqueue(topic, queued.values(), Tier.DUE).values())
        if surplus := sum(max(counts[kind] - MOST_A_PAGE, 0) for kind in counts if kind in _kinds(topic)):
            refusals[TOO_MANY(MOST_A_PAGE)] = surplus
        db.queue.count_passed_links(refusals)


def _settings(topic: TopicState) -> str:
    settings = topic.definition.model_dump_json(include=_SETTINGS) + str(topic.scope.revision or "")
    return blake2b(settings.encode(), digest_size=8).hexdigest()


def _kinds(topic: TopicState) -> list[str]:
    return MediaFields.of(topic.definition).media
