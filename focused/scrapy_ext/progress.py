"""What the user sees on standard error while a crawl runs, and when it ends."""

import asyncio
import logging
import os
import shlex
from itertools import count
from pathlib import Path
from typing import Self

from rich.console import Console
from rich.live import Live
from rich.text import Text
from scrapy import signals
from scrapy.crawler import Crawler

from focused.language.display import printable
from focused.records.outcome import Change, Result
from focused.scrapy_ext.session import Role, Session, SessionPart
from focused.service.status import read_status
from focused.store.privacy import close_to_others

_LIVE_INTERVAL = 0.25
_HICCUP = 4.0
_BEST_PAGES = 5


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """The crawl goes on unheard. rich would raise SystemExit inside the reactor, which then never ends."""
        self.quiet = True
        os.dup2(os.open(os.devnull, os.O_WRONLY), self.file.fileno())


class Progress(SessionPart):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._console = _Console(stderr=True, highlight=False, markup=False, emoji=False, soft_wrap=True)
        # A project's own log shares the terminal.
        self._is_live = self._console.is_terminal and session.role is not Role.GUEST
        self._console.quiet = session.role is Role.GUEST and not session.spider.settings.getbool("LOG_ENABLED")
        self._live = Live(console=self._console, transient=True, auto_refresh=False)
        self._announced: set[str] = set()  # the outages that the user was told of
        self._ticker: asyncio.Task[None] | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        progress = super().from_crawler(crawler)
        if log := crawler.settings["LOG_FILE"]:  # as under Scrapyd, where that is all that the user sees
            progress._console.file = Path(log).open("a", encoding="utf-8")  # noqa: SIM115
            progress._is_live = False
            close_to_others(Path(log))  # it names pages, which may be for members
        crawler.signals.connect(progress.opened, signals.spider_opened)
        crawler.signals.connect(progress.closed, signals.spider_closed)
        return progress

    def opened(self) -> None:
        if self._is_live:
            self._live.start()
        self._ticker = asyncio.ensure_future(self._tick())

    def closed(self) -> None:
        if self._ticker:
            self._ticker.cancel()
        self._live.stop()
        try:
            if not self.session.error:
                self._summarise()
            elif self.session.role is Role.GUEST:  # Scrapy's own command would not say it
                logging.getLogger("focused").error("%s", printable(str(self.session.error)))
        finally:
            self.session.crawl.store.close()

    async def _tick(self) -> None:
        budget, is_watching, fetched = self.session.crawl.budget, self.session.crawl.options.watch, -1
        ticks_a_line = max(
            int(self.session.spider.settings.getfloat("FOCUSED_PROGRESS_INTERVAL", 30) / _LIVE_INTERVAL), 1
        )
        for tick in count(1):
            await asyncio.sleep(_LIVE_INTERVAL)
            self._announce_outage()
            if self._is_live:
                self._live.update(self._line(), refresh=True)
            elif tick % ticks_a_line == 0 and (fetched != budget.fetched or not is_watching):
                fetched = budget.fetched
                self._console.print(self._line())

    def _line(self) -> Text:
        crawl = self.session.crawl
        fetched, relevant = crawl.budget.fetched, crawl.budget.relevant
        seconds = max(crawl.clock() - crawl.budget.started_at, 0.001)
        of = f" of {crawl.options.max_pages:,}" if crawl.options.max_pages else ""
        line = Text(f"{fetched:,}{of} pages", "bold")
        if crawl.options.refresh or crawl.options.watch:
            line.append(f" · {crawl.tally.results[Result.NOT_MODIFIED]:,} not modified")
            line.append("".join(f" · {crawl.tally.changes[change]:,} {change}" for change in Change), "green")
        else:
            line.append(f" · {relevant:,} relevant · harvest rate {min(relevant / max(fetched, 1), 1):.0%}", "green")
        if failed := crawl.tally.results[Result.FAILED]:
            line.append(f" · {failed:,} failed", "yellow")
        line.append(f" · {fetched / seconds:.1f} pages/s", "not bold dim")
        if awaited := crawl.awaited():
            line.append(printable(f" · waiting for {awaited[0].origin}"), "yellow")
        return line

    def _announce_outage(self) -> None:
        """Once for each, and not for a hiccup."""
        crawl = self.session.crawl
        if (awaited := crawl.awaited()) is None:
            return
        outage, left = awaited
        if outage.origin not in self._announced and crawl.clock() - outage.since > _HICCUP:
            self._announced.add(outage.origin)
            span = f"{left:.0f} seconds" if left < 100 else f"{left / 60:.0f} minutes"
            text = f"Waiting for {outage.origin} ({outage.reason}), for up to {span}. Ctrl-C stops and loses nothing."
            self._console.print(printable(text), style="yellow")

    def _summarise(self) -> None:
        crawl, show = self.session.crawl, self._console.print
        with crawl.store.read() as db:
            status = read_status(db)
            keys = db.verdicts.best(crawl.names, limit=_BEST_PAGES)
            pages = db.pages.get_many(keys)
        show(self._line())
        show(f"Stopped because {self.session.stopped_because}.")
        show(
            f"The store has {status.fetched:,} pages, {status.relevant:,} relevant, and {status.queued:,} queued links."
        )
        if status.remaining and not crawl.options.refresh:
            show(f"About {status.remaining:,} more relevant pages seem to be within reach.")
        for line in status.advice():
            show(printable(line), style="yellow")
        if keys:
            show("\nBest pages", style="bold")
        for key in keys:
            show(Text.assemble(f"  {printable(pages[key].title[:60])}  ", (printable(pages[key].url), "dim")))
        store = shlex.quote(crawl.store.name)
        show("\nNext", style="bold")
        if crawl.options.refresh or crawl.options.watch:
            show(f"  focused changes --store {store} --unseen")
        show(f"  focused export --store {store} --output pages.jsonl")
        if self.session.role is not Role.PAGES:
            show(f"  focused export --store {store} --items --output items.jsonl")
            show(f"  focused refresh --store {store}")
        show(f"  focused status --store {store}")
        if status.queued and not crawl.options.refresh:
            show("  The same command again continues the crawl.", style="dim")
