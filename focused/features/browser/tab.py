"""One page in the browser, from opening it until it is ready."""

import asyncio
from collections.abc import Callable
from time import monotonic

from playwright.async_api import BrowserContext, Error

from focused.features.browser.courier import Asker, Unanswered
from focused.features.browser.reasons import RENDERING_INTERRUPTED, RENDERING_TIMED_OUT
from focused.features.browser.shells import is_shell_html
from focused.features.browser.snapshot import Snapshots
from focused.features.browser.traffic import Traffic
from focused.records.outcome import Result
from focused.records.reasons import TOO_LARGE

_TICK = 0.1
# Seconds without a request. The longer wait is for a page that is still empty, or that never stops moving.
_QUIET, _LONG_QUIET = 0.5, 3.0


class Tab:
    def __init__(self, traffic: Traffic, asker: Asker, max_bytes: int) -> None:
        self._traffic, self._asker, self._max_bytes = traffic, asker, max_bytes
        self._has_crashed = False

    async def read(self, context: BrowserContext, seconds: float, must_stop: Callable[[], bool]) -> str:
        """The page's HTML. Raises Unanswered, or Playwright's Error."""
        reading = asyncio.ensure_future(self._read(context))
        try:
            while not (await asyncio.wait([reading], timeout=_TICK))[0]:
                if self._traffic.moved_to:
                    return ""
                if must_stop():
                    raise Unanswered(RENDERING_INTERRUPTED, Result.RETRY)
                if self._has_crashed or not (context.browser and context.browser.is_connected()):
                    raise Error("crashed")
                # A host's delay is our own doing, and does not count against the page.
                seconds -= 0 if self._asker.waiting else _TICK
                if seconds <= 0:
                    raise Unanswered(RENDERING_TIMED_OUT, Result.FAILED)
            return reading.result()
        finally:
            self._asker.is_over = True
            reading.cancel()

    async def _read(self, context: BrowserContext) -> str:
        page, traffic = await context.new_page(), self._traffic
        page.on("crash", lambda _: setattr(self, "_has_crashed", True))
        await traffic.attach(page)
        await page.goto(self._asker.url, wait_until="commit", timeout=0)
        snapshots, before = Snapshots(page, self._max_bytes), None
        await snapshots.open()
        traffic.active_at = max(traffic.active_at, monotonic())
        while True:
            await asyncio.sleep(_QUIET / 2)
            if traffic.pending or monotonic() - traffic.active_at < _QUIET / 2:
                before = None
                continue
            quiet_since, html = traffic.active_at, await snapshots.take()
            if len(html) > self._max_bytes:
                raise Unanswered(TOO_LARGE)
            is_quiet = not traffic.pending and traffic.active_at == quiet_since
            has_settled = html == before and not is_shell_html(html)
            if is_quiet and before is not None and (has_settled or monotonic() - quiet_since > _LONG_QUIET):
                return html
            before = html
