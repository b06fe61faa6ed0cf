"""Holds requests to the rule that an account only reads, whether it is a login's or a spider's own."""

from scrapy import Request
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from focused.features.logins.access import SIGNED, WITHHELD, Access, access_to
from focused.features.logins.actions import Sign, sign_of_post, sign_of_url
from focused.features.logins.crawl_hook import LoginLinks, add_sites
from focused.features.logins.login import Login
from focused.features.logins.reasons import ACTION
from focused.features.logins.tables import LoginQueries
from focused.features.logins.walls import WallCheck
from focused.middlewares import end_fetch
from focused.records.credentials import is_secret_name
from focused.records.entry import Entry, Kind
from focused.records.outcome import Result
from focused.records.reasons import HTTP
from focused.records.sites import sites_of
from focused.scrapy_ext.fetch import FOR_PAGE, Fetch
from focused.scrapy_ext.session import Session

_WITHHELD_BECAUSE = "_withheld_because"


class ReadOnlyGuard:
    def __init__(self, session: Session, known: set[str]) -> None:
        self._session, self._crawl, self._known = session, session.crawl, known
        self._compression = HttpCompressionMiddleware.from_crawler(session.spider.crawler)
        links = next((source for source in self._crawl.hooks if isinstance(source, LoginLinks)), None)
        if links is None:
            self._crawl.hooks.append(links := LoginLinks(self._crawl.active))
        self._given = links.given

    async def admit(self, fetch: Fetch, request: Request, sites: set[str]) -> bool:
        """Return whether it goes with the account. An action ends here."""
        access = await self._session.in_thread(self._access, fetch.entry, sites)
        self._known |= sites
        if access == SIGNED:
            return True
        if not access.is_fetched:
            # A stored page stays the member's. Anything else gets its turn if the site vouches for it later.
            fetch.contacted = False
            if fetch.entry.kind != Kind.REVISIT:
                fetch.outcome.flags.add(WITHHELD)
            if fetch.entry.kind == Kind.ROBOTS:
                end_fetch(fetch, Result.FAILED, HTTP(302))  # as a file that redirects without end
            end_fetch(fetch, Result.SKIPPED, access.reason)
        fetch.outcome.flags.add(WITHHELD)
        request.meta[_WITHHELD_BECAUSE] = access.reason
        _withhold(request)
        return False

    def admit_for_a_page(self, request: Request, sites: set[str]) -> bool:
        """For what a page's scripts ask for, and what a spider downloads beside the queue."""
        if request.meta.get("dont_merge_cookies"):  # such as a login's own requests
            return False
        page: Fetch | None = request.meta.get(FOR_PAGE)
        if request.method != "POST":
            sign = sign_of_url(request.url, with_tokens=False)
        elif page:
            is_overridden = "X-HTTP-Method-Override" in request.headers
            sign = Sign.ACTS if is_overridden else sign_of_post(request.url, request.body)
        else:
            sign = Sign.READS  # the spider's author means it
        if sign is Sign.ACTS:
            raise IgnoreRequest(ACTION)
        way = [*request.meta.get("redirect_urls", []), *([page.entry.url] if page else [])]
        is_own = all(sites_of(url, sites) or _is_signed_sibling(url, request, self._known) for url in way)
        if sign is Sign.READS and is_own and not (page and WITHHELD in page.outcome.flags):
            return True
        _withhold(request)
        return False

    def check_strangers_answer(self, fetch: Fetch, request: Request, response: Response, login: Login | None) -> None:
        """Being turned away says nothing of the page, or of the login."""
        if fetch.entry.kind == Kind.ROBOTS:
            return
        unpacked = self._compression.process_response(request, response.replace(headers=response.headers.copy()))
        assert isinstance(unpacked, Response), "decompression makes no request"
        if response.status == 403 or WallCheck(fetch.entry.url, unpacked).is_wall(login):
            end_fetch(fetch, Result.SKIPPED, request.meta[_WITHHELD_BECAUSE])

    def _access(self, entry: Entry, sites: set[str]) -> Access:
        if not sites <= self._known:
            with self._crawl.store.write() as db:
                add_sites(db, sites, self._given)
        with self._crawl.store.read() as db:
            access = access_to(db, entry, sites, self._given)
            is_members = entry.kind == Kind.REVISIT and not LoginQueries(db.connection).strangers([entry.key])
        # What a stranger sees must not replace what a member saw.
        return access._replace(is_fetched=False) if access.reason and is_members else access


def _is_signed_sibling(url: str, request: Request, known: set[str]) -> bool:
    """A page at www.example.org may read from api.example.org, if the user has an account on both."""
    return Entry.of(url).host == Entry.of(request.url).host and bool(sites_of(url, known))


def _withhold(request: Request) -> None:
    request.meta["dont_merge_cookies"] = True  # or a stranger's session would replace the member's in the jar
    for name in list(request.headers):
        if name != b"Proxy-Authorization" and is_secret_name(name.decode("latin-1")):
            del request.headers[name]
