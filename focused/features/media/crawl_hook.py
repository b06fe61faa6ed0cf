"""Queueing the images, audio and video of relevant pages, and keeping the files."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from hashlib import blake2b

from focused.crawl.hooks import CrawlHook
from focused.crawl.learning.pacing import refit_if_stale
from focused.crawl.step import Step
from focused.crawl.topic_state import TopicState
from focused.features.media.finding import file_ending, find_media
from focused.frontier.traps import MAX_URL_LENGTH
from focused.records.entry import MEDIA, NOT_ASKED_FOR, PINNED, Entry, Kind, State, media_key
from focused.records.outcome import Outcome, Result
from focused.records.urls import host_of
from focused.store.pages import StoredPage

_BATCH = 100
MOST_A_PAGE = 1000  # of each kind
TOO_MANY = f"over {MOST_A_PAGE} files of a kind on a page"
# A change to one of these may let in files that were passed over.
_SETTINGS = {"media", "max_media_size", "allowed_domains", "blocked_domains", "blocked_urls"}


class MediaSource(CrawlHook):
    """A verdict may change whenever the classifier learns, so all pages are then looked at that have not been."""

    def __init__(self, topics: Sequence[TopicState]) -> None:
        self._topics = [topic for topic in topics if topic.definition.media]
        self._settings = {topic.name: _settings(topic) for topic in self._topics}
        self._revisions: dict[str, int] = {}

    def begin(self, step: Step, is_joining: bool) -> None:
        for topic in self._topics if not is_joining else ():
            has_changed = step.db.media.forget_other_scans(topic.name, self._settings[topic.name])
            reasons = [NOT_ASKED_FOR, "too large"] if has_changed else [NOT_ASKED_FOR]
            skipped = step.db.queue.with_reason(State.SKIPPED, reasons)
            step.requeue([replace(entry, reason=None) for entry in skipped if entry.kind in topic.definition.media])
            self._scan(step, topic, [])

    def hear(self, step: Step, outcomes: Sequence[Outcome]) -> None:
        for outcome in outcomes:
            if outcome.entry.kind in MEDIA and outcome.result is Result.FETCHED and outcome.download:
                step.db.media.save_file(
                    outcome.entry.key, outcome.download, file_ending(outcome.download) or "", step.now
                )
        for topic in self._topics:
            self._scan(step, topic, [outcome.entry.key for outcome in outcomes if outcome.change])

    def when_idle(self, step: Step) -> None:
        for topic in self._topics:
            refit_if_stale(step, topic)  # at the end of the run it would be too late
            self._scan(step, topic, [])

    def _scan(self, step: Step, topic: TopicState, news: list[int]) -> None:
        has_learned = self._revisions.get(topic.name) != topic.judge.revision
        self._revisions[topic.name] = topic.judge.revision
        keys = step.db.media.unscanned(topic.name, None if has_learned else news)
        for start in range(0, len(keys), _BATCH):
            for stored in step.db.pages.get_many(keys[start : start + _BATCH]).values():
                self._queue(step, topic, stored)

    def _queue(self, step: Step, topic: TopicState, stored: StoredPage) -> None:
        db, found, counts = step.db, [], Counter[Kind]()
        for medium in find_media(stored.page(), stored.download()):
            counts[medium.kind] += 1
            if counts[medium.kind] <= MOST_A_PAGE:
                found.append(medium)
        links = [(media_key(each.url), each.description) for each in found]
        db.media.save_scan(topic.name, self._settings[topic.name], stored.key, stored.sequence, links)
        known, queued, refusals = db.queue.entries(key for key, _ in links), {}, Counter[str]()
        depth = db.queue.entries([stored.key])[stored.key].depth + 1
        for url, kind, _ in (each for each in found if each.kind in topic.definition.media):
            entry = known.get(key := media_key(url)) or Entry(
                key, url, host_of(url), kind, depth=depth, parent=stored.key
            )
            if why := "URL too long" if len(url) > MAX_URL_LENGTH else topic.scope.media_refusal(url):
                refusals[why] += 1
            elif entry.state == State.QUEUED:
                queued[key] = entry
        if surplus := sum(max(counts[kind] - MOST_A_PAGE, 0) for kind in counts if kind in topic.definition.media):
            refusals[TOO_MANY] = surplus
        db.queue.add(queued.values())
        db.queue.count_passed_links(refusals)
        step.pin(topic, list(queued.values()), PINNED)


def _settings(topic: TopicState) -> str:
    return blake2b(topic.definition.model_dump_json(include=_SETTINGS).encode(), digest_size=8).hexdigest()
