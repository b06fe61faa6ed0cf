"""From pages' links to evidence, scores and a longer queue."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from focused.crawling.commit.arrivals import note_arrivals
from focused.crawling.commit.boosts import NO_BOOST, Boost, merged_boost
from focused.crawling.commit.letters import Proposal, link_letters
from focused.crawling.commit.session_ids import under_first_ids
from focused.crawling.step import Step
from focused.crawling.topic_state import TopicState, View
from focused.frontier.admission import Referrer, admit
from focused.frontier.tool_links import is_tool
from focused.pages.html.pagers import first_parts
from focused.records.entry import Entry, Kind, State
from focused.records.evidence import Evidence, EvidenceRow
from focused.records.feature import Reach
from focused.records.outcome import OwnRequest
from focused.records.page import Analysis, Link, Page, Verdict
from focused.records.priority import SUSPECT, UNEARNED, Tier
from focused.records.reason import Reason
from focused.records.reasons import NOFOLLOW, NOT_FOUND, NOTHING_NEW, OTHER_LANGUAGE
from focused.records.terms import Floats, TermRuns
from focused.records.urls import fingerprint, host_of
from focused.strategies import Candidates, Links, Visit
from focused.topics.languages import is_in_other_language


@dataclass(slots=True)
class SourcePage:
    """A judged page, with what is to be followed from it."""

    entry: Entry
    analysis: Analysis
    verdicts: dict[str, Verdict]
    number: int
    follow_links: bool = True
    requests: Sequence[OwnRequest] = field(default_factory=list)
    is_first_visit: bool = True
    counted: frozenset[int] = frozenset()  # targets that an earlier version of the page already spoke for
    tier: Tier = Tier.LINK  # for the URLs that it is the first to link to
    is_stale: bool = False  # it brought nothing that pages like it had not

    def lead(self, topic: TopicState) -> Verdict:
        """The verdict that its links go by."""
        return topic.judge.as_lead(self.entry.key, self.verdicts[topic.name], self.analysis.terms)


class Linker:
    """Handles one batch of pages, for one topic after another."""

    def __init__(self, step: Step, sources: Sequence[SourcePage], reviewing: bool = False) -> None:
        """When `reviewing`, the pages come again in order, and a URL gathers evidence until its own turn."""
        self.step = step
        self.reviewing = reviewing
        pages = under_first_ids(step, [source.analysis.page for source in sources])
        self.sources = [_with_own_requests(_with_page(*pair)) for pair in zip(sources, pages, strict=True)]
        self.targets = [_targets(source) for source in self.sources]
        keys = {link.key for targets in self.targets for _, link, _ in targets}
        self.entries = step.db.queue.entries(keys)
        self.numbers = step.db.pages.numbers(keys) if reviewing else {}
        self.copies = step.db.pages.copies_among(source.entry.key for source in self.sources)
        revisited = (targets for source, targets in zip(self.sources, self.targets, strict=True) if source.tier)
        self.arrivals = step.db.watching.signs(link.key for targets in revisited for _, link, _ in targets)
        self.new_keys: set[int] = set()
        self.unknown: set[int] = set()  # those, and the ones that led nowhere until now
        self.changed: dict[int, Entry] = {}
        self.reopened: set[int] = set()

    def link(self, topics: Sequence[TopicState]) -> None:
        refusals: dict[tuple[int, int], Reason] = {}
        accepted: set[tuple[int, int]] = set()
        chosen = [self._choose(topic, refusals, accepted) for topic in topics]
        for source, targets in zip(self.sources, self.targets, strict=True):
            if source.tier and not source.is_first_visit:
                note_arrivals(self.step, source.analysis.page, [link for _, link, _ in targets], self.unknown)
        own = {key: entry for key, entry in self.changed.items() if self.step.owns(entry.host)}
        self.step.db.queue.add(entry for key, entry in own.items() if key in self.new_keys)
        self.step.db.queue.save(entry for key, entry in own.items() if key not in self.new_keys)
        if not self.reviewing:
            self.step.passed_links.update(why for at, why in refusals.items() if at not in accepted)
        for topic, (indices, boosts) in zip(topics, chosen, strict=True):
            self._score(topic, indices, boosts)

    def _choose(
        self, topic: TopicState, refusals: dict[tuple[int, int], Reason], accepted: set[tuple[int, int]]
    ) -> tuple[list[list[int]], dict[int, Boost]]:
        """For each page, which of its links the topic wants; and the boosts of their targets."""
        chosen: list[list[int]] = []
        boosts: dict[int, Boost] = {}
        for source, targets in zip(self.sources, self.targets, strict=True):
            chosen.append(indices := [])
            depth = source.entry.depth + 1
            barred, bonuses = self._barred(source), self._bonuses(topic, source)
            for index, link, own in targets:
                entry = self.entries.get(link.key)
                if entry and entry.reason == NOTHING_NEW and entry.state == State.SKIPPED:
                    entry = None  # this page may be a better way to it
                elif entry and source.tier and source.analysis.page.blocks and _was_missing(entry):
                    entry = None
                if entry and not (
                    entry.is_waiting or (own and own.again) or self.numbers.get(link.key, 0) > source.number
                ):
                    continue
                if why := self._refusal(topic, source, link, own, entry is None) or barred.get(link.key):
                    refusals[source.entry.key, link.key] = why
                    continue
                accepted.add((source.entry.key, link.key))
                indices.append(index)
                if own or entry is None or depth < entry.depth:
                    self._note(source, link, own, entry)
                if source.tier and self._has_come_up(link, entry) and (own or self._is_due(topic, source, link)):
                    boosts[link.key] = int(source.tier), 0.0
                elif own and own.priority:
                    boosts[link.key] = 0, own.priority
                elif entry is None and not own and self._goes_last(topic, link):
                    boosts[link.key] = 0, SUSPECT
                elif link.key in bonuses:
                    boosts[link.key] = max((0, bonuses[link.key]), boosts.get(link.key, NO_BOOST))
        return chosen, boosts

    def _has_come_up(self, link: Link, entry: Entry | None) -> bool:
        """Another page, where it was not due, may have shown it just before."""
        return link.key in self.unknown or (entry is not None and link.key in self.arrivals)

    def _is_due(self, topic: TopicState, source: SourcePage, link: Link) -> bool:
        """Whether a link that has just come up is fetched at once. An advert is new at every visit."""
        is_own = host_of(link.url) == source.entry.host or not source.analysis.page.blocks
        if source.is_first_visit:
            return link.in_content and not link.is_pager
        return (link.in_content or is_own) and not self._goes_last(topic, link)

    def _goes_last(self, topic: TopicState, link: Link) -> bool:
        return self.step.traps.is_suspect(link.url) or is_tool(link.url) or _seems_foreign(topic, link)

    def _barred(self, source: SourcePage) -> dict[int, Reason]:
        page, own = source.analysis.page, {request.entry.key for request in source.requests}
        return {key: reason for hook in self.step.hooks for key, reason in hook.link_refusals(page, own).items()}

    def _bonuses(self, topic: TopicState, source: SourcePage) -> dict[int, float]:
        about = (self.step.db, topic.name, source.entry.key, source.analysis.page, source.lead(topic))
        hooks = () if source.entry.key in self.copies else self.step.hooks
        bonuses = {key: bonus for hook in hooks for key, bonus in hook.link_bonuses(*about).items()}
        page = source.analysis.page
        if page.next_part and (source.verdicts[topic.name].relevant or first_parts(page.url)):
            bonuses[fingerprint(page.next_part)] = 1  # ahead of any other link
        return bonuses

    def _refusal(
        self, topic: TopicState, source: SourcePage, link: Link, own: OwnRequest | None, is_new: bool
    ) -> Reason | None:
        depth = source.entry.depth + 1
        if own:
            return admit(topic.scope, link.url, depth, own.entry.policy.reach)
        if link.nofollow:
            return NOFOLLOW
        if link.language and link.language not in topic.languages(self.step.db):
            return OTHER_LANGUAGE
        if _seems_foreign(topic, link) and _is_foreign(topic, source.analysis.page):  # it bears the guess out
            return OTHER_LANGUAGE
        if not is_new:
            return admit(topic.scope, link.url, depth, is_link=True)
        referrer = Referrer(self.step.traps, source.entry.url, source.is_stale or source.entry.key in self.copies)
        return admit(topic.scope, link.url, depth, Reach.SCOPE, referrer, is_link=True)

    def _note(self, source: SourcePage, link: Link, own: OwnRequest | None, known: Entry | None) -> None:
        depth, parent = source.entry.depth + 1, source.entry.key
        if known is None:
            self.unknown.add(link.key)
            if link.key not in self.entries:
                self.new_keys.add(link.key)
            entry = Entry(link.key, link.url, host_of(link.url), depth=depth, parent=parent)
        else:
            entry = replace(known, depth=depth, parent=parent) if depth < known.depth else replace(known)
        if own and (entry.request is None or own.again):
            entry.spider, entry.request = own.entry.spider, own.entry.request
            own.is_queued = True
            entry.kind = Kind.SITEMAP if own.entry.kind == Kind.SITEMAP else entry.kind
            if not entry.is_waiting:
                entry.kind, entry.state, entry.attempts, entry.reason = Kind.PAGE, State.QUEUED, 0, None
        if link.key in self.entries and not self.entries[link.key].is_waiting:
            self.reopened.add(link.key)
        self.entries[link.key] = self.changed[link.key] = entry

    def _score(self, topic: TopicState, chosen: list[list[int]], boosts: dict[int, Boost]) -> None:
        db, strategy = self.step.db, topic.strategy
        view = View(db, topic, self.sources[-1].number if self.reviewing else self.step.pages)
        visits = self._visits(topic)
        first_visits = [visit for visit, source in zip(visits, self.sources, strict=True) if source.is_first_visit]
        if first_visits and strategy.learn(first_visits, view):
            topic.note_learning()
        links = Links(visits, chosen, topic.analyser.segmenter)
        scores = self._score_links(topic, links, boosts, view) if len(links) else np.empty(0)
        if first_visits and (revealed := strategy.look_back(links, scores)) is not None:
            self._add_to_visited(topic, revealed)

    def _add_to_visited(self, topic: TopicState, revealed: Evidence) -> None:
        db, places = self.step.db, {each.entry.key: at for at, each in enumerate(self.sources) if each.is_first_visit}
        rows = [row for row in db.evidence.rows(topic.name, places).values() if row.data]
        evidence = topic.strategy.layout.unpack([row.data for row in rows])
        evidence.merge(range(len(rows)), revealed.take([places[row.key] for row in rows]))
        db.evidence.save(topic.name, [row._replace(data=data) for row, data in zip(rows, evidence.pack(), strict=True)])

    def _score_links(self, topic: TopicState, links: Links, boosts: dict[int, Boost], view: View) -> Floats:
        """Save the evidence and the scores of their targets, and return each link's score."""
        db, strategy, visits = self.step.db, topic.strategy, links.visits
        places = {key: place for place, key in enumerate(dict.fromkeys(link.key for link in links.links))}
        known = db.evidence.rows(topic.name, places.keys() - self.new_keys)
        evidence = strategy.layout.unpack([known[key].data if key in known else b"" for key in places])
        targets = of_links = [places[link.key] for link in links.links]
        links.earlier = evidence.take(targets)
        observed = strategy.observe(links, view)
        if self.copies:  # a copy's links are queued, and earn nothing
            earning = [at for at, source in enumerate(links.source) if visits[source].entry.key not in self.copies]
            targets, observed = [targets[at] for at in earning], observed.take(earning)
        evidence.merge(targets, observed)
        entries = [self.entries[key] for key in places]
        urls, hosts, depths = ([getattr(entry, name) for entry in entries] for name in ("url", "host", "depth"))
        tiers, bonus = map(
            list, zip(*[merged_boost(known.get(key), boosts.get(key, NO_BOOST)) for key in places], strict=True)
        )
        data = evidence.pack()
        if self.copies:
            for place in set(range(len(places))) - set(targets):
                if entries[place].key not in known:
                    data[place], tiers[place], bonus[place] = b"", 0, UNEARNED
        scores = topic.scores(Candidates(list(places), urls, hosts, depths, evidence), bonus, tiers, view)
        waiting = [entry.state == State.QUEUED for entry in entries]
        rows = list(map(EvidenceRow, places, hosts, scores, bonus, waiting, data, tiers))
        own = [at for at, host in enumerate(hosts) if self.step.owns(host)]
        self.step.save_evidence(topic.name, [rows[at] for at in own], [entries[at] for at in own])
        if len(own) < len(rows):
            news = strategy.layout.blank(len(rows))
            news.merge(targets, observed)
            self._send(topic, rows, news.pack(), set(targets), boosts)
        return np.take(scores, of_links)

    def _send(
        self, topic: TopicState, rows: list[EvidenceRow], news: list[bytes], earning: set[int], boosts: dict[int, Boost]
    ) -> None:
        """The owner of the host merges this step's evidence with whatever it has by then."""
        proposals = []
        for place, row in enumerate(rows):
            if not self.step.owns(row.host):
                tier, bonus = boosts.get(row.key, NO_BOOST) if place in earning else (0, UNEARNED)
                new = row._replace(data=news[place] if place in earning else b"", tier=tier, bonus=bonus)
                proposals.append(Proposal(self.entries[row.key], new, row.key in self.reopened))
        self.step.letters += link_letters(topic.name, proposals)

    def _visits(self, topic: TopicState) -> list[Visit]:
        rows = self.step.db.evidence.rows(topic.name, [source.entry.key for source in self.sources])
        data = [rows[source.entry.key].data if source.entry.key in rows else b"" for source in self.sources]
        evidence = topic.strategy.layout.unpack(data)
        return [
            Visit(source.entry, source.analysis, source.lead(topic), evidence.take([index]), source.number)
            for index, source in enumerate(self.sources)
        ]


def _was_missing(entry: Entry) -> bool:
    """It was linked before it was published. A page that is gone has a due time of its own."""
    return entry.reason in NOT_FOUND and entry.due_at is None and not entry.is_waiting


def _seems_foreign(topic: TopicState, link: Link) -> bool:
    wanted = topic.definition.languages
    return bool(wanted) and is_in_other_language(link.url, wanted)


def _is_foreign(topic: TopicState, page: Page) -> bool:
    wanted = topic.definition.languages
    return page.language not in (None, *wanted) and is_in_other_language(page.url, wanted)


def _with_page(source: SourcePage, page: Page) -> SourcePage:
    if page is source.analysis.page:
        return source
    return replace(source, analysis=replace(source.analysis, page=page))


def _with_own_requests(source: SourcePage) -> SourcePage:
    """A request that matches no link on the page becomes a link without words, so it is scored like the rest."""
    if not source.requests:
        return source
    page, runs = source.analysis.page, source.analysis.link_terms
    on_page = {link.key for link in page.links}
    more = {
        own.entry.key: Link(own.entry.url, own.entry.key) for own in source.requests if own.entry.key not in on_page
    }
    bounds = np.concatenate([runs.bounds, np.full(3 * len(more), runs.bounds[-1])])
    page = replace(page, links=[*page.links, *more.values()])
    analysis = replace(source.analysis, page=page, link_terms=TermRuns(runs.ids, bounds))
    return replace(source, analysis=analysis)


def _targets(source: SourcePage) -> list[tuple[int, Link, OwnRequest | None]]:
    own = {request.entry.key: request for request in reversed(source.requests)}
    return [
        (index, link, own.get(link.key))
        for index, link in enumerate(source.analysis.page.links)
        if link.key in own or (source.follow_links and link.key not in source.counted)
    ]
