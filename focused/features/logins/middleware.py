"""Decides which requests go with an account, and hands those for a site with a login to it."""

from typing import TYPE_CHECKING, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from focused.features.logins.access import WITHHELD
from focused.features.logins.fields import logins_of
from focused.features.logins.login import distinct
from focused.features.logins.repeats import Repeats
from focused.features.logins.tables import LoginQueries
from focused.middlewares import end_fetch
from focused.records.outcome import Result
from focused.records.reasons import NO_CREDENTIALS
from focused.records.sites import sites_of
from focused.records.urls import origin_of
from focused.scrapy_ext.fetch import Fetch
from focused.scrapy_ext.session import SessionPart
from focused.scrapy_ext.vault import HAS_CREDENTIALS, LACKS_CREDENTIALS

if TYPE_CHECKING:
    from focused.features.logins.guard import ReadOnlyGuard
    from focused.features.logins.site import LoginSite


class LoginMiddleware(SessionPart):
    """The innermost downloader middleware. It downloads by itself, so no other sees a login's credentials."""

    _sites: "list[LoginSite]"
    _known: set[str]  # the sites that have had an account, be it a login's or a spider's
    _guard: "ReadOnlyGuard | None" = None
    _has_default_cookie = False

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = super().from_crawler(crawler)
        crawl, middleware._sites = middleware.session.crawl, []
        with crawl.store.read() as db:
            middleware._known = set(LoginQueries(db.connection).sites())
        middleware._has_default_cookie = "cookie" in map(str.lower, crawler.settings.getdict("DEFAULT_REQUEST_HEADERS"))
        # A refresh revisits the pages of every topic.
        topics = crawl.topics if crawl.options.refresh else crawl.active
        if logins := logins_of(topic.definition for topic in topics):
            from focused.features.logins.site import LoginSite

            with middleware.session.stopping_on_error():
                middleware._sites = [LoginSite(login, crawler) for login in distinct(logins)]
        return middleware

    async def process_request(self, request: Request) -> Response | None:
        fetch = Fetch.of(request)
        if fetch and request.meta.get(LACKS_CREDENTIALS):
            if not any(isinstance(source, Repeats) for source in self.session.crawl.hooks):
                self.session.crawl.hooks.append(Repeats())
            fetch.contacted, fetch.errback = False, None
            end_fetch(fetch, Result.FAILED, NO_CREDENTIALS)
        site = next((site for site in self._sites if site.login.covers(request.url)), None)
        if not (sites := {site.login.site} if site else self._spiders_sites(request, fetch)):
            return None
        if self._guard is None:
            from focused.features.logins.guard import ReadOnlyGuard

            self._guard = ReadOnlyGuard(self.session, self._known)
        if fetch:
            is_signed = await self._guard.admit(fetch, request, sites)
            return await site.fetch(fetch, request) if site and is_signed else None
        is_signed = self._guard.admit_for_a_page(request, sites)
        return await site.fetch_for_a_page(request) if site and is_signed else None

    def process_response(self, request: Request, response: Response) -> Response:
        if self._guard and (fetch := Fetch.of(request)) and WITHHELD in fetch.outcome.flags:
            login = next((site.login for site in self._sites if site.login.covers(request.url)), None)
            self._guard.check_strangers_answer(fetch, request, response, login)
        return response

    def _spiders_sites(self, request: Request, fetch: Fetch | None) -> set[str]:
        """A cookie counts only where an account is known, since any site gives strangers some."""
        if fetch and fetch.entry.policy.is_named_by_user:  # an engine's key is no account
            return set()
        has_cookie = "Cookie" in request.headers
        is_given = request.meta.get(HAS_CREDENTIALS) or "Authorization" in request.headers
        if fetch and (is_given or (has_cookie and self._has_default_cookie)):
            return sites_of(request.url, self._known) or {origin_of(request.url)}
        return sites_of(request.url, self._known) if is_given or has_cookie else set()
