"""Which of some pages' links enter the queue."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from focused.crawling.commit.arrivals import note_arrivals
from focused.crawling.commit.boosts import NO_BOOST, Boost
from focused.crawling.commit.scoring import Scoring, Targets
from focused.crawling.commit.session_ids import under_first_ids
from focused.crawling.commit.source_page import SourcePage
from focused.crawling.step import Step
from focused.crawling.topic_state import TopicState, View
from focused.frontier.admission import Referrer, admit
from focused.frontier.tool_links import is_tool
from focused.pages.html.pagers import first_parts
from focused.records.entry import Entry, Kind, State
from focused.records.feature import Reach
from focused.records.outcome import OwnRequest
from focused.records.page import Link, Page
from focused.records.priority import SUSPECT
from focused.records.reason import Reason
from focused.records.reasons import NOFOLLOW, NOT_FOUND, NOTHING_NEW, OTHER_LANGUAGE
from focused.records.terms import TermRuns
from focused.records.urls import fingerprint, host_of
from focused.topics.languages import is_in_other_language


class Linker:
    """Handles one batch of pages, for one topic after another."""

    def __init__(self, step: Step, sources: Sequence[SourcePage], reviewing: bool = False) -> None:
        """When `reviewing`, the pages come again in order, and a URL gathers evidence until its own turn."""
        self.step = step
        self.reviewing = reviewing
        pages = under_first_ids(step, [source.analysis.page for source in sources])
        self.sources = [_with_own_requests(_with_page(*pair)) for pair in zip(sources, pages, strict=True)]
        self.links = [_to_follow(source) for source in self.sources]
        keys = {link.key for links in self.links for _, link, _ in links}
        self.entries = step.db.queue.entries(keys)
        self.targets = Targets(self.entries)
        self.numbers = step.db.pages.numbers(keys) if reviewing else {}
        self.copies = step.db.pages.copies_among(source.entry.key for source in self.sources)
        revisited = (links for source, links in zip(self.sources, self.links, strict=True) if source.tier)
        self.arrivals = step.db.watching.signs(link.key for links in revisited for _, link, _ in links)
        self.unknown: set[int] = set()  # the new targets, and those that led nowhere until now
        self.changed: dict[int, Entry] = {}

    def link(self, topics: Sequence[TopicState]) -> None:
        refusals: dict[tuple[int, int], Reason] = {}
        accepted: set[tuple[int, int]] = set()
        chosen = [self._choose(topic, refusals, accepted) for topic in topics]
        for source, links in zip(self.sources, self.links, strict=True):
            if source.tier and not source.is_first_visit:
                note_arrivals(self.step, source.analysis.page, [link for _, link, _ in links], self.unknown)
        self._save_entries([boosts for _, boosts in chosen])
        if not self.reviewing:
            self.step.passed_links.update(why for at, why in refusals.items() if at not in accepted)
        for topic, (indices, boosts) in zip(topics, chosen, strict=True):
            view = View(self.step.db, topic, self.sources[-1].number if self.reviewing else self.step.pages)
            Scoring(self.step, topic, view, self.sources, self.copies, self.targets).run(indices, boosts)

    def _save_entries(self, boosts_by_topic: Sequence[dict[int, Boost]]) -> None:
        db, targets = self.step.db, self.targets
        own = {key: entry for key, entry in self.changed.items() if self.step.owns(entry.host)}
        if targets.new and db.backlog.takes_links():
            are_due = {key for boosts in boosts_by_topic for key, (tier, _) in boosts.items() if tier}
            targets.backlogged = {key for key in targets.new - are_due if own[key].is_plain_link}
        db.queue.add(own[key] for key in own.keys() & targets.new - targets.backlogged)
        db.queue.save(own[key] for key in own.keys() - targets.new)

    def _choose(
        self, topic: TopicState, refusals: dict[tuple[int, int], Reason], accepted: set[tuple[int, int]]
    ) -> tuple[list[list[int]], dict[int, Boost]]:
        """For each page, which of its links the topic wants; and the boosts of their targets."""
        chosen: list[list[int]] = []
        boosts: dict[int, Boost] = {}
        for source, links in zip(self.sources, self.links, strict=True):
            chosen.append(indices := [])
            depth = source.entry.depth + 1
            barred, bonuses = self._barred(source), self._bonuses(topic, source)
            for index, link, own in links:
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
                self.targets.new.add(link.key)
            entry = Entry(link.key, link.url, host_of(link.url), depth=depth, parent=parent)
        else:
            entry = replace(known, depth=depth, parent=parent) if depth < known.depth else replace(known)
        if own and (entry.request is None or own.again):
            entry.spider, entry.request = own.entry.spider, own.entry.request
            own.is_queued = True
            entry.kind = Kind.SITEMAP if own.entry.kind == Kind.SITEMAP else entry.kind
            if not entry.is_waiting:
                entry.kind, entry.state, entry.attempts, entry.reason = Kind.PAGE, State.QUEUED, 0, None
        if link.key in self.entries and ((own and own.again) or not self.entries[link.key].is_waiting):
            self.targets.insisted_on.add(link.key)
        self.entries[link.key] = self.changed[link.key] = entry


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


def _to_follow(source: SourcePage) -> list[tuple[int, Link, OwnRequest | None]]:
    own = {request.entry.key: request for request in reversed(source.requests)}
    return [
        (index, link, own.get(link.key))
        for index, link in enumerate(source.analysis.page.links)
        if link.key in own or (source.follow_links and link.key not in source.counted)
    ]
