"""robots.txt and the host's delay for what is downloaded beside the queue, as by ImagesPipeline."""

import asyncio
from contextlib import suppress
from math import inf
from weakref import WeakValueDictionary

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from focused.frontier.robots import MAX_BYTES, Rules
from focused.records.entry import Entry
from focused.records.reasons import FORBIDDEN_BY_ROBOTS, NOT_KNOWN, ROBOTS_HELD_BACK
from focused.records.urls import host_of, origin_of, resolve
from focused.scrapy_ext.fetch import HAS_ITS_TURN, Fetch
from focused.scrapy_ext.handlers.http import KEEP_FIRST_BYTES
from focused.scrapy_ext.session import Session, SessionPart

_HOST = "_focused_aside_host"  # in the meta of a request that holds its host
_LONGEST_SLEEP, _ROBOTS_RETRY = 0.05, 60.0
# A middleware may download while its own request has the host, and would wait for itself.
_LONGEST_WAIT_FOR_A_BUSY_HOST = 5.0


class AsideMiddleware(SessionPart):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def process_request(self, request: Request) -> None:
        if Fetch.of(request) or request.meta.get(HAS_ITS_TURN) or not (url := resolve(request.url)):
            return
        crawl = self.session.crawl
        if reason := crawl.block_reason(Entry.of(url)):
            raise IgnoreRequest(reason)
        if not request.meta.get("dont_obey_robotstxt"):
            rules = await self._rules(origin_of(url), request)
            if not rules.allows(url, crawl.agent):
                self.session.count("robotstxt/forbidden")
                raise IgnoreRequest(rules.failure or FORBIDDEN_BY_ROBOTS)
        await self._take_turn(host_of(url))
        request.meta[_HOST] = host_of(url)

    def process_response(self, request: Request, response: Response) -> Response:
        self._release(request)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._release(request)

    def _release(self, request: Request) -> None:
        if host := request.meta.pop(_HOST, None):
            self.session.crawl.frontier.hosts.end(host, self.session.crawl.clock(), contacted=True)
            self.session.wake()

    async def _take_turn(self, name: str) -> None:
        hosts, clock = self.session.crawl.frontier.hosts, self.session.crawl.clock
        hosts[name].held += 1  # so that the frontier holds back
        try:
            async with self._locks.setdefault(name, asyncio.Lock()):
                while (ready_at := hosts.ready_at(name, is_holder=True)) > clock():
                    if (
                        ready_at == inf
                        and clock() - hosts[name].started_at > _LONGEST_WAIT_FOR_A_BUSY_HOST + hosts.delay
                    ):
                        break
                    await asyncio.sleep(min(ready_at - clock(), _LONGEST_SLEEP))
                hosts.start(name, clock())
        finally:
            hosts[name].held -= 1

    async def _rules(self, origin: str, waiting: Request) -> Rules:
        crawl = self.session.crawl
        async with self._locks.setdefault(origin, asyncio.Lock()):
            if crawl.frontier.robots.are_fresh(origin, crawl.clock()) and (known := crawl.frontier.robots.get(origin)):
                return known
            meta: dict[str, object] = {
                name: waiting.meta[name] for name in ("proxy", "bindaddress") if name in waiting.meta
            }
            meta |= {"dont_obey_robotstxt": True, "allow_offsite": True, KEEP_FIRST_BYTES: MAX_BYTES}
            rules = Rules(crawl.clock() + _ROBOTS_RETRY, None, ROBOTS_HELD_BACK(NOT_KNOWN))
            with suppress(Exception):
                answer = await self.session.spider.crawler.engine.download_async(
                    Request(f"{origin}/robots.txt", meta=meta)
                )
                if answer.status < 500 and answer.status != 429:
                    rules = Rules.parse(answer.body if answer.status == 200 else b"", crawl.clock())
            crawl.learn_rules(origin, rules)
            return rules
