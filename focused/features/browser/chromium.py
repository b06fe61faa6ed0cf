"""A Chromium that cannot connect to anything.

scrapy-playwright starts it, by its usual settings. Its download handler is not used: that lets the browser make its
own connections, and neither redirects, WebSockets nor DNS answers pass any hook there.
"""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from typing import Any

from playwright.async_api import Browser, BrowserContext
from scrapy.settings import Settings
from scrapy_playwright.handler import Config
from scrapy_playwright.provider import PlaywrightBrowserProvider

from focused.features.browser.program import find_browser
from focused.records.errors import FocusedError
from focused.records.reason import Message

_SWITCHES = (
    # Whatever is not intercepted goes to a proxy that does not exist. No name or address resolves.
    "--proxy-server=http://nowhere.invalid:9",
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    # UDP knows no proxy. Chromium reads the first spelling, and its headless shell the second.
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-gpu",
    "--js-flags=--max-old-space-size=512",
)
_PATIENCE = 10.0


class Chromium:
    """Starts when it is first needed, and again after it has died."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._running: tuple[Any, Browser] | None = None  # with its provider
        self._lock = asyncio.Lock()

    @asynccontextmanager
    async def context(self, user_agent: str) -> AsyncIterator[BrowserContext]:
        """A profile of its own for each page, so that nothing of one page reaches another."""
        browser = await self._browser()
        context = None
        try:
            async with asyncio.timeout(6 * _PATIENCE):
                context = await browser.new_context(
                    user_agent=user_agent, accept_downloads=False, service_workers="block"
                )
            yield context
        finally:
            if not (context and await _ends(context.close())) and self._running and self._running[1] is browser:
                await self.close()

    async def close(self) -> None:
        if running := self._running:
            self._running = None
            await _ends(running[1].close())
            await _ends(running[0].close())

    async def _browser(self) -> Browser:
        async with self._lock:
            if self._running is None or not self._running[1].is_connected():
                await self.close()
                self._running = await self._start()
            return self._running[1]

    async def _start(self) -> tuple[Any, Browser]:
        config, program = Config.from_settings(self._settings), find_browser(self._settings)
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # for whom Chromium has no sandbox
        options = {"chromium_sandbox": not is_root, "handle_sigint": False} | config.launch_options
        options |= {"executable_path": program, "args": [*options.get("args", ()), *_SWITCHES], "proxy": None}
        # A remote browser would not have the switches.
        config = replace(config, browser_type_name="chromium", launch_options=options, cdp_url=None, connect_url=None)
        provider = PlaywrightBrowserProvider(config)
        try:
            await provider.start()
            return provider, await provider.launch_browser()
        except Exception as error:
            await _ends(provider.close())
            cause = str(error).partition("\n")[0].removeprefix("BrowserType.launch: ")
            if "sandboxing failed" in str(error) or "No usable sandbox" in str(error):
                cause = Message("its sandbox does not work on this system; see docs/browser.md")
            raise FocusedError(Message("the browser {} does not start: {}", program, cause)) from error


async def _ends(closing: Any) -> bool:
    """Playwright raises a bare Exception once its driver is gone."""
    with suppress(Exception):
        await asyncio.wait_for(closing, _PATIENCE)
        return True
    return False
