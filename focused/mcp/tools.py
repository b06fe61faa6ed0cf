"""What an agent may do. A page may have misled it, so it names no file, no code and no login."""

from contextlib import suppress
from itertools import islice
from typing import Annotated, Any

from pydantic import Field

from focused.export.commonmark import markdown
from focused.frontier.addresses import AddressGuard, AddressRefused, literal_address, name_of
from focused.records.errors import FocusedError
from focused.service.crawls import Crawls
from focused.service.events import Wanted, read_events
from focused.service.open_crawl import OpenCrawl
from focused.service.pages import listed_page
from focused.service.runs import is_open_to_agents, is_private
from focused.service.search import Filters
from focused.service.status import read_status
from focused.topics.fields import is_url, validate
from focused.topics.topic import Topic
from focused.watch.digest import edit_lines

Answer = dict[str, Any]
Name = Annotated[str | None, Field(max_length=200, description="The crawl's name. Not needed if there is only one.")]
Texts = Annotated[list[Annotated[str, Field(max_length=2000)]], Field(max_length=100)]
Limit = Annotated[int, Field(ge=1, le=25)]

_MOST_RUNNING, _MOST_LISTED, _LONGEST_TITLE, _LONGEST_LINE = 4, 50, 200, 400
_LEAST_DELAY = 1.0


class Tools:
    def __init__(self, crawls: Crawls, networks: list[str]) -> None:
        self._crawls, self._networks = crawls, networks

    def crawl(
        self,
        keywords: Annotated[Texts, Field(description="Words and phrases, in Chinese or English.")] = [],  # noqa: B006
        seeds: Annotated[Texts, Field(description="URLs to start from. They need not be on the topic.")] = [],  # noqa: B006
        name: Annotated[str | None, Field(max_length=100, description="Alone, it continues that crawl.")] = None,
        max_pages: Annotated[int, Field(ge=1, le=10_000)] = 200,
        examples: Annotated[Texts, Field(description="URLs of pages that are on the topic.")] = [],  # noqa: B006
        allowed_domains: Texts = [],  # noqa: B006
        delay: Annotated[float | None, Field(ge=0, le=600, description="Seconds between requests to a host.")] = None,
        refresh: Annotated[bool, Field(description="Revisit the crawl's pages, to find changes.")] = False,
    ) -> Answer:
        """Start collecting the pages on a topic, or continue a crawl. It returns at once: follow it with `status`."""
        if self._crawls.count_running() >= _MOST_RUNNING:
            raise FocusedError(f"{_MOST_RUNNING} crawls are running: wait for one, or stop it")
        options: Answer = {"max_pages": max_pages, "guard_seeds": True, "allowed_networks": self._networks}
        if not (keywords or examples or seeds):
            crawl = self._open(name)
            with crawl.store.read() as db:
                if not is_open_to_agents(db):
                    raise FocusedError("only the user can continue this crawl, since no agent started it")
            crawl.start(options | ({"refresh": "all"} if refresh else {}))
            return self._describe(crawl)
        if not all(map(is_url, examples)):
            raise FocusedError("examples are URLs")
        given = {"keywords": keywords, "seeds": seeds, "examples": examples, "allowed_domains": allowed_domains}
        topic = validate(Topic, {field: value for field, value in (given | {"name": name}).items() if value})
        if not (topic.has_subject and (topic.seeds or topic.examples)):
            raise FocusedError("give keywords or examples, and at least one URL to start from")
        are_the_users = [self._is_in_allowed_network(url) for url in (*topic.seeds, *topic.examples)]
        if delay is not None and delay < _LEAST_DELAY and all(are_the_users):  # it then stays on those machines
            names = sorted({name_of(url) for url in (*topic.seeds, *topic.examples)})
            topic = validate(Topic, topic.model_dump(exclude_unset=True) | {"allowed_domains": names})
            options["delay"] = delay
        options.setdefault("delay", max(delay or 0, _LEAST_DELAY))
        return self._describe(self._crawls.create(topic, options))

    def stop(self, name: Name = None) -> Answer:
        """Stop a crawl. What it has fetched stays."""
        (crawl := self._open(name)).stop()
        return self._describe(crawl)

    def status(self, name: Name = None) -> Answer:
        """How a crawl is doing. Without a name, and with several crawls or none, it lists them."""
        if name or len(self._crawls.names()) == 1:
            return self._describe(self._open(name))
        found = []
        for each in self._crawls.names()[:_MOST_LISTED]:
            with suppress(FocusedError):
                found.append(self._describe(self._open(each)))
        return {"crawls": found}

    def search(
        self,
        query: Annotated[str, Field(description='Words, "a phrase", -excluded, this OR that, site:example.org.')],
        name: Name = None,
        limit: Limit = 10,
        offset: Annotated[int, Field(ge=0, le=1000)] = 0,
    ) -> Answer:
        """Search the pages that a crawl has fetched. Each hit has its URL and a passage."""
        found = self._open(name).page_search.search(query, Filters(), limit, offset)
        hits = [
            {"url": hit.url, "title": hit.title[:_LONGEST_TITLE], "snippet": hit.snippet, "relevant": hit.relevant}
            for hit in found.hits
        ]
        return {"hits": hits, "has_more": found.has_more, "has_every_word": found.has_every_word}

    def page(
        self,
        url: Annotated[str, Field(max_length=8000)],
        name: Name = None,
        offset: Annotated[int, Field(ge=0, description="`next_offset` of the last answer.")] = 0,
        max_characters: Annotated[int, Field(ge=100, le=20_000)] = 8000,
    ) -> Answer:
        """Read a stored page as Markdown, a part at a time. It fetches nothing."""
        with self._open(name).store.read() as db:
            page = listed_page(db, url)
        text, end = markdown(page.content), offset + max_characters
        about = {"url": page.url, "title": page.title[:_LONGEST_TITLE], "published": page.published}
        return about | {"markdown": text[offset:end], "next_offset": end if end < len(text) else None}

    def changes(
        self,
        name: Name = None,
        after: Annotated[int, Field(ge=0, le=2**62, description="`cursor` of the last answer.")] = 0,
        limit: Limit = 20,
        news_only: Annotated[bool, Field(description="Without old pages that the crawl has only reached.")] = False,
    ) -> Answer:
        """The relevant pages that are new, changed or gone, oldest first, with the words that changed."""
        events = list(islice(read_events(self._open(name).store, Wanted(None, True, news_only), after), limit + 1))
        rows = [
            {"url": event.url, "title": event.title[:_LONGEST_TITLE], "change": event.change, "news": event.news}
            | {"at": event.at.isoformat(), "edits": [line[:_LONGEST_LINE] for line in edit_lines(event, 3)]}
            for event in events[:limit]
        ]
        return {
            "changes": rows,
            "cursor": events[:limit][-1].sequence if events else after,
            "has_more": len(events) > limit,
        }

    def without_paths(self, message: str) -> str:
        return message.replace(f"{self._crawls.folder}/", "")[:_LONGEST_LINE]

    def _open(self, name: str | None) -> OpenCrawl:
        names = self._crawls.names()
        if not name and len(names) != 1:
            raise FocusedError(f"give a name: the crawls are {', '.join(names[:_MOST_LISTED]) or 'none yet'}")
        crawl = self._crawls.only or self._crawls.find(name or names[0])
        with crawl.store.read() as db:
            if is_private(db):
                raise FocusedError("this crawl has used a login, so its pages are not for agents")
        return crawl

    def _describe(self, crawl: OpenCrawl) -> Answer:
        state, why = crawl.state()
        with crawl.store.read() as db:
            status = read_status(db).row()
        counts = {field: status[field] for field in ("fetched", "relevant", "remaining", "queued", "failed")}
        return {"name": crawl.name, "state": state, "stopped_because": why and self.without_paths(why)} | counts

    def _is_in_allowed_network(self, url: str) -> bool:
        """Raises for a private address outside them. What a name stands for is checked when it is used."""
        if (address := literal_address(name := name_of(url))) is None:
            return False
        try:
            AddressGuard(self._networks).open_among(name, [str(address)])
        except AddressRefused:
            raise FocusedError(
                f"{name} is a private address: only the user can open it, with --allowed-networks"
            ) from None
        return not address.is_global
