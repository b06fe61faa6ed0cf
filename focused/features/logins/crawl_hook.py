"""Noting what a site with an account links to, and fetching again what it vouches for after all."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from focused.crawling.hooks import CrawlHook, RunContext
from focused.crawling.step import Step
from focused.crawling.topic_state import TopicState
from focused.features.logins.access import SIGNED, WITHHELD, access_to, given_keys, speaks_for_site
from focused.features.logins.actions import Sign, sign_of_url, signs_of_links
from focused.features.logins.fields import logins_of
from focused.features.logins.login import Login
from focused.features.logins.reasons import LOGOUT
from focused.features.logins.refused import queue_refused_pages
from focused.features.logins.repeats import Repeats
from focused.features.logins.tables import LoginQueries
from focused.pages.sign_in import is_logout
from focused.records.entry import Entry, Kind, State
from focused.records.outcome import Outcome, Result
from focused.records.page import Download, Page
from focused.records.priority import Tier
from focused.records.reason import Reason
from focused.records.reasons import NO_CREDENTIALS
from focused.records.sites import covers, sites_of
from focused.records.urls import fingerprint, origin_of
from focused.store import Database


class LoginLinks(CrawlHook):
    def __init__(self, active: Sequence[TopicState], logins: Sequence[Login] = ()) -> None:
        self._logins = logins  # of all the store's topics
        self._active, self.given = active, given_keys(active)

    @classmethod
    def for_run(cls, db: Database, run: RunContext) -> Sequence[CrawlHook]:
        logins = logins_of(topic.definition for topic in run.topics)
        hooks: list[CrawlHook] = [cls(run.active, logins)] if logins or db.private_sites.sites() else []
        return [*hooks, Repeats()] if db.queue.with_reason(State.FAILED, [NO_CREDENTIALS]) else hooks

    def link_refusals(self, page: Page, own: Collection[int]) -> Mapping[int, Reason]:
        ours = (link for link in page.links if any(login.covers(link.url) for login in self._logins))
        return {link.key: LOGOUT for link in ours if is_logout(link.url, link.anchor)}

    def prepare(self, step: Step) -> None:
        step.db.of(LoginQueries).forget_empty_robots(login.site for login in self._logins)
        if logins := logins_of(topic.definition for topic in self._active):
            queue_refused_pages(step, logins)

    def begin(self, step: Step, is_joining: bool) -> None:
        sites = [login.site for login in self._logins]
        add_sites(step.db, [*sites, *LoginQueries(step.db.connection).sites()], self.given)
        self._fetch_again(step, self.given)

    def hear(self, step: Step, outcomes: Sequence[Outcome]) -> None:
        db, queries = step.db, LoginQueries(step.db.connection)
        outcomes = [each for each in outcomes if each.entry.kind != Kind.ROBOTS and each.result is not Result.RETRY]
        sites, withheld = list(queries.sites()), [each for each in outcomes if WITHHELD in each.flags]
        queries.save_strangers((each.entry.key for each in withheld), True)
        risen = []
        for outcome in outcomes:
            entry, own = outcome.entry, sites_of(outcome.entry.url, sites)
            if outcome.redirect and (theirs := sites_of(outcome.redirect.url, sites)):
                is_own = self._redirect_vouches(db, outcome, outcome.redirect, theirs)
                sign = sign_of_url(outcome.redirect.url, with_tokens=not entry.policy.is_managed)
                risen += queries.raise_signs({outcome.redirect.key: sign if is_own else Sign.FOREIGN})
            if own and speaks_for_site(db, entry):
                urls = [each.url for each in outcome.listing.urls] if outcome.listing else []
                urls += [hit.url for hit in outcome.results.hits] if outcome.results else []
                signs = {fingerprint(url): Sign.READS for url in urls if sites_of(url, own)}
                if outcome.analysis:
                    signs = _own_links(outcome.analysis.page, outcome.download, own)
                risen += queries.raise_signs(signs)
        self._fetch_again(step, [*risen, *(each.entry.key for each in withheld)])
        for outcome in withheld:
            if outcome.result is not Result.FETCHED:
                self._ask_front_page(step, outcome.entry)

    def _redirect_vouches(self, db: Database, outcome: Outcome, target: Entry, sites: set[str]) -> bool:
        """One that only changes the scheme or adds www stands for the link that led to it."""
        source = outcome.entry
        if sites_of(source.url, sites):
            return WITHHELD not in outcome.flags
        is_respelling = source.host == target.host and source.url.split("/", 3)[3:] == target.url.split("/", 3)[3:]
        return is_respelling and access_to(db, source, sites, self.given) == SIGNED

    def _fetch_again(self, step: Step, keys: Iterable[int]) -> None:
        queries = LoginQueries(step.db.connection)
        sites = list(queries.sites())
        again = [
            replace(entry, reason=None, redirect_to=None, due_at=None, etag=None, last_modified=None, attempts=0)
            for entry in step.db.queue.entries(queries.strangers(keys)).values()
            if access_to(step.db, entry, sites_of(entry.url, sites), self.given) == SIGNED
        ]
        queries.save_strangers((entry.key for entry in again), False)
        step.requeue([entry for entry in again if not entry.is_waiting])

    def _ask_front_page(self, step: Step, refused: Entry) -> None:
        """A site that only others have led to gets the chance to link to its pages itself."""
        front = Entry.of(f"{origin_of(refused.url)}/", depth=refused.depth, parent=refused.parent)
        if step.is_refresh or step.db.queue.entry(front.key) or self._has_start_on(step, front):
            return
        for topic in self._active:
            step.enqueue(topic, [front], Tier.DUE)

    def _has_start_on(self, step: Step, front: Entry) -> bool:
        seeds = (url for topic in self._active for url in topic.definition.seeds)
        signs = LoginQueries(step.db.connection)
        parent = None if front.parent is None else step.db.queue.entry(front.parent)
        is_inside = parent and origin_of(parent.url) == origin_of(front.url) and not signs.strangers([parent.key])
        return bool(is_inside) or any(origin_of(url) == origin_of(front.url) for url in seeds)


def add_sites(db: Database, sites: Iterable[str], given: set[int]) -> None:
    """The pages that were stored before a site had an account say which of its queued links are safe."""
    queries = LoginQueries(db.connection)
    known = queries.sites()
    for site in {site for site in sites if not known.get(site)}:
        vouched = list(given)
        for batch in db.pages.batches():
            for stored in (each for each in batch if covers(site, each.url)):
                signs = _own_links(stored.page(), stored.download(), {site})
                vouched += [key for key in queries.raise_signs(signs) if signs[key] is Sign.READS]
        while vouched:
            moved = [each for each in db.queue.entries(vouched).values() if each.state == State.REDIRECTED]
            moved = [each for each in moved if covers(site, each.url) and sign_of_url(each.url) is Sign.READS]
            vouched = queries.raise_signs({each.redirect_to: Sign.READS for each in moved if each.redirect_to})
        queries.save_site(site, True)


def _own_links(page: Page, download: Download | None, sites: set[str]) -> dict[int, Sign]:
    return signs_of_links(replace(page, links=[link for link in page.links if sites_of(link.url, sites)]), download)
