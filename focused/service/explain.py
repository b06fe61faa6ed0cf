"""Why a URL was fetched, waits or was passed over, as plain data. Nothing here writes."""

from dataclasses import dataclass
from math import isfinite

import numpy as np

from focused.crawling.blocks import apply_blocks
from focused.crawling.setup.definitions import stored_analyser, stored_topics
from focused.crawling.topic_state import TopicState, View
from focused.frontier.admission import admit
from focused.pages.html.pagers import first_parts
from focused.records.entry import Entry, State
from focused.records.evidence import EvidenceRow
from focused.records.page import Verdict
from focused.records.priority import SUSPECT, Tier
from focused.records.reason import Message
from focused.records.urls import fingerprint
from focused.store import Database
from focused.store.links import LinkQueries
from focused.store.pages import StoredPage
from focused.topics.languages import is_in_other_language

NEVER_SEEN, NOT_QUEUED = "never seen", "not queued"
_AHEAD = {
    Tier.EXAMPLE: Message("an example, which goes before any link"),
    Tier.SEED: Message("a seed, which goes before any link"),
}


@dataclass(frozen=True, slots=True)
class Hop:
    """A page on the way to a URL, with the words of the link that led on from it."""

    url: str
    title: str
    anchor: str


@dataclass(frozen=True, slots=True)
class Assessment:
    """What one topic makes of a URL."""

    topic: str
    link_score: float | None  # None outside the topic's scope, and for a URL that goes before every link
    evidence: list[tuple[str, float]]  # in the strategy's own terms
    note: str | None  # why the score does not decide
    verdict: Verdict | None  # None until it is fetched
    label: bool | None


@dataclass(frozen=True, slots=True)
class Explanation:
    url: str
    state: str  # a State, NEVER_SEEN or NOT_QUEUED
    reason: str | None
    depth: int | None
    path: list[Hop]  # from a seed to the page that links here
    topics: list[Assessment]


class Explainer:
    """Valid during one transaction. Making it loads the models, so ask one about many URLs."""

    def __init__(self, db: Database, topic: str | None = None) -> None:
        self._db, self._links, self._fetched = db, LinkQueries(db.connection), db.pages.count()
        self._pages_by_host: dict[str, int] | None = None
        names, analyser, random = db.topics.names(topic), stored_analyser(db), np.random.default_rng(0)
        learned = [each for each in stored_topics(db) if db.topics.progress(each.name, "classifier")]
        self._topics = [TopicState(each, analyser, random) for each in learned if each.name in names]
        for each in self._topics:
            each.restore(db)
            apply_blocks(db, each)

    def explain(self, url: str) -> Explanation:
        """For a resolved URL. One that was never queued costs a pass over the link graph."""
        unknown = Entry.of(url)
        entry = self._db.queue.entry(unknown.key)
        return self._of_entry(entry) if entry else self._of_unknown(unknown)

    def queue_head(self, limit: int) -> list[Explanation]:
        """The best URLs that wait, `limit` for each topic."""
        keys = [key for topic in self._topics for key in self._links.best_waiting(topic.name, limit)]
        entries = self._db.queue.entries(keys)
        return [self._of_entry(entries[key]) for key in dict.fromkeys(keys)]

    def _of_entry(self, entry: Entry) -> Explanation:
        topics = [self._assess(topic, entry) for topic in self._topics]
        return Explanation(entry.url, str(entry.state), self._reason(entry), entry.depth, self._path(entry), topics)

    def _of_unknown(self, entry: Entry) -> Explanation:
        holder = next(self._links.pages_linking_to([entry.key]), None)
        parent = None if holder is None else self._db.queue.entry(holder)
        if parent:
            entry.parent, entry.depth = parent.key, parent.depth + 1
        topics = [self._assess(topic, entry) for topic in self._topics]
        if parent is None:
            return Explanation(entry.url, NEVER_SEEN, "no fetched page links to it", None, [], topics)
        refusals = [each.note for each in topics if each.note]
        reason = refusals[0] if refusals else "the link to it was not one to follow"
        return Explanation(entry.url, NOT_QUEUED, reason, entry.depth, self._path(entry), topics)

    def _reason(self, entry: Entry) -> str | None:
        if entry.redirect_to is not None and (target := self._db.queue.entry(entry.redirect_to)):
            return f"to {target.url}"
        if entry.state == State.DONE and (page := self._db.pages.get(entry.key)):
            if page.copy_of is not None and (original := self._db.queue.entry(page.copy_of)):
                is_part = original.key in map(fingerprint, first_parts(entry.url))
                return f"a later part of {original.url}" if is_part else f"a copy of {original.url}"
            if page.gone:
                return "gone at its last revisit"
        return entry.reason.words() if entry.reason else None

    def _path(self, entry: Entry) -> list[Hop]:
        hops, seen = [], {entry.key}
        while entry.parent is not None and entry.parent not in seen and (parent := self._db.queue.entry(entry.parent)):
            page = self._db.pages.get(parent.key)
            hops.append(Hop(parent.url, page.title, self._anchor(page, entry)) if page else Hop(parent.url, "", ""))
            seen.add((entry := parent).key)
        return hops[::-1]

    def _anchor(self, page: StoredPage, target: Entry) -> str:
        anchors = {link.key: link.anchor for link in page.page().links}
        if target.key in anchors or not target.redirects:
            return anchors.get(target.key, "")
        redirected = (key for key, each in self._db.queue.entries(anchors).items() if each.redirect_to is not None)
        return next((anchors[key] for key in redirected if self._db.queue.destination(key) == target.key), "")

    def _assess(self, topic: TopicState, entry: Entry) -> Assessment:
        row = self._db.evidence.rows(topic.name, [entry.key]).get(entry.key)
        evidence = []
        if row and row.data and topic.has_current_evidence(self._db):
            candidate = topic.candidates([row], [entry.url], [entry.depth])
            named = topic.strategy.explain(candidate, View(self._db, topic, self._fetched))
            evidence = [(name, float(value)) for name, value in named if isfinite(value)]
        score = row.score if row and not row.tier else None
        verdict = self._db.verdicts.get(topic.name, [entry.key]).get(entry.key)
        note, label = self._note(topic, entry, row), topic.judge.labels.get(entry.key)
        if verdict and not verdict.relevant and label is None and (terms := self._db.pages.terms([entry.key])):
            note = topic.judge.why_not_kept(terms[entry.key]) or note
        return Assessment(topic.name, score, evidence, note, verdict, label)

    def _note(self, topic: TopicState, entry: Entry, row: EvidenceRow | None) -> str | None:
        definition = topic.definition
        if row is None:
            refusal = admit(topic.scope, entry.url, entry.depth, is_link=True)
            return refusal.words() if refusal else None
        if entry.is_waiting and (block := topic.scope.block(entry.url)):
            return block.words()
        if row.tier:
            return _AHEAD.get(Tier(row.tier), Message("a revisit, which goes before any link"))
        if not entry.is_waiting:
            return None
        if row.score < 0:
            return f"ruled out by the strategy {definition.strategy}"
        if row.bonus == SUSPECT and definition.languages and is_in_other_language(entry.url, definition.languages):
            return Message("its address names a language that the topic does not keep, so it goes last")
        if row.score < definition.min_link_score:
            return f"scores less than min_link_score, {definition.min_link_score:g}"
        if definition.max_pages_per_host:
            self._pages_by_host = self._pages_by_host or self._db.pages.count_by_host()
            if self._pages_by_host.get(entry.host, 0) >= definition.max_pages_per_host:
                return f"its host has reached max_pages_per_host, {definition.max_pages_per_host}"
        return None
