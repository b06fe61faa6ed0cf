"""Sitemaps and feeds in a crawl: which to read, and what their URLs and dates add."""

from dataclasses import replace
from math import inf

from focused.crawling.commit.source_page import SourcePage
from focused.crawling.step import Step
from focused.frontier import revisits
from focused.records.entry import LISTINGS, Entry, Kind, State, guess_key
from focused.records.outcome import MAX_REDIRECTS, Outcome, OwnRequest, Result
from focused.records.page import Link, Listing, Page, Verdict
from focused.records.priority import Tier
from focused.records.reasons import FAR_SITEMAP
from focused.records.urls import fingerprint, host_of, origin_of, resolve

_INDEX_LEVELS, _FEEDS_A_SEED = 2, 50
_RETRIES_OF_A_GUESS = 1  # some servers answer 500 for whatever they lack, and a crawl must not wait for those
_SOON = 1  # as a priority: ahead of any link that a strategy scores from 0 to 1


def listings_to_read(step: Step, source: SourcePage) -> list[OwnRequest]:
    """Only where the user began or the topic was found. An article's later feeds are for its comments."""
    if not source.follow_links or (source.entry.depth and not any(source.lead(each).relevant for each in step.topics)):
        return []
    rules = step.robots.get(origin_of(source.entry.url))
    urls = [resolve(url, source.entry.url) for url in rules.sitemaps()] if rules else []
    urls += source.analysis.page.feeds[: 1 if source.entry.depth else _FEEDS_A_SEED]
    named = [Entry.of(url, kind=Kind.SITEMAP) for url in urls if url]
    return [OwnRequest(entry, _SOON) for entry in (*named, *_guess(step, source, named))]


def _guess(step: Step, source: SourcePage, named: list[Entry]) -> list[Entry]:
    """Many sites have /sitemap.xml and do not say so."""
    url = f"{origin_of(source.entry.url)}/sitemap.xml"
    key, guess = fingerprint(url), Entry(guess_key(url), url, host_of(url), Kind.SITEMAP)
    if not url.startswith("http") or any(entry.key == key for entry in named):
        return []
    if step.db.queue.entries([key, guess.key]) or not _is_of_use(step, url, source.entry.depth + 2):
        return []
    is_linked = any(link.key == key for link in source.analysis.page.links)
    return [Entry.of(url, kind=Kind.SITEMAP) if is_linked else guess]


def _is_of_use(step: Step, url: str, depth_of_links: int) -> bool:
    return any(
        not topic.scope.block(url)
        and (topic.definition.max_depth is None or depth_of_links <= topic.definition.max_depth)
        for topic in step.topics
    )


def settle_guess(step: Step, outcome: Outcome) -> None:
    """A guess that leads to no new listing is absent. Only one that may be back is asked for again, in a refresh."""
    entry, target, queue = outcome.entry, outcome.redirect, step.db.queue
    if outcome.listing or outcome.result is Result.NOT_MODIFIED:
        # So that it is not read twice, if robots.txt or a page comes to name it.
        queue.add([Entry.of(entry.url, state=State.REDIRECTED, redirect_to=entry.key)])
    elif target and target.host == entry.host and entry.redirects < MAX_REDIRECTS and not queue.entry(target.key):
        outcome.redirect = replace(target, key=guess_key(target.url))
    elif outcome.result is not Result.RETRY or entry.attempts >= _RETRIES_OF_A_GUESS:
        may_be_back = outcome.result is Result.RETRY or entry.due_at is not None
        outcome.result, outcome.reason, outcome.redirect, outcome.download = Result.ABSENT, None, None, None
        outcome.retry_at = step.now + revisits.FIRST_INTERVAL if may_be_back else None


def take_listing(step: Step, outcome: Outcome, listing: Listing) -> SourcePage:
    """Its URLs are links from a page of unknown worth, with a feed's titles as their anchors."""
    links = {(key := fingerprint(each.url)): Link(each.url, key, each.title) for each in listing.urls}
    more = [OwnRequest(Entry.of(each.url, kind=Kind.SITEMAP)) for each in listing.urls if each.is_listing]
    # Listings cost no budget, so an index may name only its own site's, and no deeper than real sites nest them.
    parent = step.db.queue.entry(outcome.entry.parent) if more and outcome.entry.parent is not None else None
    hosts = {outcome.entry.host, (parent or outcome.entry).host}  # a site may keep its index on a CDN
    refused = {own.entry.key for own in more if own.entry.host not in hosts}
    if more and _levels_above(step, outcome.entry) >= _INDEX_LEVELS:
        refused = {own.entry.key for own in more}
    more = [own for own in more if own.entry.key not in refused]
    _bring_forward(step, listing)
    step.passed_links.update(listing.left_out | ({FAR_SITEMAP: len(refused)} if refused else {}))
    source = pageless_source(step, outcome.entry, [link for link in links.values() if link.key not in refused], more)
    # What is new in a listing that was read before is news, and a refresh fetches it.
    source.tier = Tier.DUE if outcome.entry.due_at is not None and step.is_refresh else Tier.LINK
    return source


def _levels_above(step: Step, entry: Entry) -> int:
    levels = 0
    while levels < _INDEX_LEVELS and entry.parent is not None and (parent := step.db.queue.entry(entry.parent)):
        if parent.kind not in LISTINGS:
            break
        entry, levels = parent, levels + 1
    return levels


def pageless_source(step: Step, entry: Entry, links: list[Link], requests: list[OwnRequest]) -> SourcePage:
    """Links and requests from something that says nothing either way about any topic."""
    analysis = step.topics[0].analyser.analyse_page(Page(entry.url, links=links))
    verdicts = {topic.name: Verdict(topic.definition.threshold / 2, False) for topic in step.topics}
    return SourcePage(entry, analysis, verdicts, max(step.pages, 1), True, requests, is_first_visit=False)


def _bring_forward(step: Step, listing: Listing) -> None:
    hints = {fingerprint(each.url): each for each in listing.urls if each.modified or each.changes_every}
    checked, sooner = step.db.pages.checked_at(hints), []
    run = step.db.runs.latest() if step.is_refresh else None
    refreshing_since = run.started_at if run else inf
    for key, entry in step.db.queue.entries(checked).items():
        hint, due = hints[key], entry.due_at or step.now
        if hint.modified and checked[key] < hint.modified <= step.now + revisits.DAY:
            due = min(due, step.now)
        elif hint.modified and hint.is_bare_date and 0 <= checked[key] - hint.modified < revisits.DAY:
            # It may have changed after the check. A refresh that has just looked does not look again at once.
            due = min(due, checked[key] + revisits.HOUR if checked[key] >= refreshing_since else step.now)
        elif hint.changes_every and not hint.modified:
            due = min(due, checked[key] + max(hint.changes_every, revisits.HOUR))
        if entry.state == State.DONE and due != entry.due_at and step.owns(entry.host):
            sooner.append(replace(entry, due_at=due))
    step.db.queue.save(sooner)
    step.has_new_revisits |= bool(sooner)
