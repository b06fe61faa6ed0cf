"""Fetching one site's pages as its user, and noticing when the login no longer holds."""

import asyncio
import logging
from dataclasses import replace
from math import inf
from typing import NoReturn

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.http import Response

from focused.features.logins.account import Account
from focused.features.logins.actions import Sign, sign_of_url
from focused.features.logins.form import log_in
from focused.features.logins.form_finder import LoginFailed
from focused.features.logins.login import Login
from focused.features.logins.reasons import EXPIRED, FAILED, LOGIN_PAGE, LOGOUT
from focused.features.logins.visit import SignedFetch, TryLater
from focused.features.logins.walls import WallCheck, leads_to_login
from focused.middlewares import end_fetch
from focused.pages.sign_in import is_account_url, is_logout
from focused.records.entry import Entry, Kind
from focused.records.outcome import Result
from focused.records.reason import Reason
from focused.scrapy_ext.failures import describe_failure
from focused.scrapy_ext.fetch import Fetch

logger = logging.getLogger("focused.logins")

# One refused page may be above the user's rights. More in a row mean the login, and asking on could lock the account.
_REFUSALS_IN_A_ROW = 5
_REST_AFTER_FUTILE_LOGIN = 600.0
_REDIRECTS_AHEAD, _BYTES_AHEAD = 3, 512 * 1024


class LoginSite:
    def __init__(self, login: Login, crawler: Crawler) -> None:
        self.login = login
        self._account = Account(login)
        self._crawler = crawler
        self._compression = HttpCompressionMiddleware.from_crawler(crawler)
        self._lock = asyncio.Lock()
        self._logins = 0  # through the form, in this run
        self._next_login_at = -inf
        self._refusals = 0
        self._was_accepted = self._has_warned = False
        self._closed_because: Reason | None = None

    async def fetch(self, fetch: Fetch, request: Request) -> Response:
        visit = SignedFetch(fetch, self._account, self._compression)
        if self._account.take_new_file():
            self._refusals, self._has_warned, self._closed_because = 0, False, None
        try:
            if fetch.entry.kind == Kind.ROBOTS:
                answer = await visit.page(request)
            elif is_logout(fetch.entry.url):
                fetch.contacted = False
                end_fetch(fetch, Result.SKIPPED, LOGOUT)
            else:
                answer = await self._page(fetch, visit, request)
        except TryLater as error:
            end_fetch(fetch, Result.RETRY, error.reason)
        return self._account.without_secrets(answer.response)

    async def fetch_for_a_page(self, request: Request) -> Response:
        """What a page needs besides itself, such as its scripts' data. Whoever asks sees to the politeness."""
        signed = self._account.signed(request)
        response = await self._crawler.engine.downloader.handlers.download_request_async(signed)
        self._account.take_cookies(signed, response)
        unpacked = self._compression.process_response(signed, response)
        assert isinstance(unpacked, Response), "decompression makes no request"
        return self._account.without_secrets(unpacked)

    async def _page(self, fetch: Fetch, visit: SignedFetch, request: Request) -> WallCheck:
        is_fresh = await self._log_in(fetch, visit, unless_after=0)
        logins, answer = self._logins, await visit.page(request)
        is_refused = await self._is_refusal(fetch, visit, answer)
        # Many sites wall off the paths that they do not have.
        if is_refused and (fetch.entry.is_guess or (answer.status != 401 and self._is_account_page(fetch.entry.url))):
            end_fetch(fetch, Result.SKIPPED, LOGIN_PAGE)
        if is_refused and self.login.form and not is_fresh and fetch.session.crawl.clock() >= self._next_login_at:
            is_fresh = await self._log_in(fetch, visit, unless_after=logins)
            answer = await visit.page(request)
            is_refused = await self._is_refusal(fetch, visit, answer)
        if is_refused:
            if is_fresh:
                self._next_login_at = fetch.session.crawl.clock() + _REST_AFTER_FUTILE_LOGIN
            self._note_refusal(fetch)
        if answer.status < 300 or answer.status == 304:
            self._refusals, self._was_accepted = 0, True
        return answer

    async def _log_in(self, fetch: Fetch, visit: SignedFetch, unless_after: int) -> bool:
        """Return whether this fetch did. Those that wait for the lock find it done."""
        visit.must_rest |= self._lock.locked()
        async with self._lock:
            is_needed = self._logins <= unless_after and not self._closed_because
            if self.login.form and is_needed:
                try:
                    await log_in(visit, self.login.form)
                except LoginFailed as error:
                    self._fail(str(error))
                except TryLater:
                    raise
                except Exception as error:
                    result, reason = describe_failure(error)
                    if result is Result.RETRY:
                        raise
                    self._fail(f"its form cannot be fetched: {reason}")
                self._logins += 1
        if self._closed_because:
            fetch.contacted = False  # any request that it did make has begun the host's delay already
            end_fetch(fetch, Result.FAILED, self._closed_because)
        return bool(self.login.form) and is_needed

    async def _is_refusal(self, fetch: Fetch, visit: SignedFetch, answer: WallCheck) -> bool:
        """Once a redirect is recorded the page counts as moved, so first see whether it ends at a login page."""
        for _ in range(_REDIRECTS_AHEAD):
            target = answer.redirect
            if answer.is_wall(self.login):
                return True
            if not target or not self.login.covers(target) or _last_name(target) == _last_name(fetch.entry.url):
                return False
            if target.startswith("ftp:") or sign_of_url(target) is not Sign.READS:
                return False
            if fetch.session.crawl.block_reason(Entry.of(target)):
                return False
            if not await visit.is_allowed(target):
                return False
            answer = await visit.aside(target, first_bytes=_BYTES_AHEAD)
        return answer.is_wall(self.login)

    def _is_account_page(self, url: str) -> bool:
        return is_account_url(url) or leads_to_login(url, self.login)

    def _note_refusal(self, fetch: Fetch) -> NoReturn:
        login = self.login
        is_wrong = bool(login.password) and not self._was_accepted
        reason = FAILED if is_wrong else EXPIRED
        if not self._has_warned:
            self._has_warned = True
            remedy = f"save {login.cookies} again" if login.cookies else "check its environment variables"
            logger.warning(
                f"The login for {login.site} {'was not accepted' if is_wrong else 'has expired'}, or does not open "
                f"{fetch.entry.url}. To fetch the pages that were refused, {remedy} and run the crawl again."
            )
        # A page that an earlier run was refused too says nothing new about the login.
        self._refusals += not fetch.entry.attempts
        if self._refusals >= _REFUSALS_IN_A_ROW and not self._closed_because:
            self._closed_because = reason
            logger.warning(f"{login.site} refused {self._refusals} pages in a row. The rest wait for the next run.")
        fetch.outcome.entry = replace(fetch.entry, attempts=1)
        end_fetch(fetch, Result.FAILED, reason)

    def _fail(self, why: str) -> None:
        self._closed_because = FAILED
        logger.warning(
            f"The login for {self.login.site} failed: {why}. Its pages wait for the next run. "
            "Where a form cannot be used, a cookie file can."
        )


def _last_name(url: str) -> str:
    """A redirect that keeps it only adds a slash, a language or a parameter."""
    return url.partition("?")[0].split("/", 3)[-1].rstrip("/").rpartition("/")[2]
