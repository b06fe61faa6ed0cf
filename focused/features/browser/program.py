"""Finding Chromium, and saying what is missing."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from shutil import which

from scrapy.settings import BaseSettings

from focused.features.browser.fields import BrowserFields
from focused.records.errors import FocusedError
from focused.records.extras import require_extra
from focused.records.reason import Message
from focused.topics.topic import Topic

_SETTING = "FOCUSED_BROWSER"
_USUAL = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)


def check_extra() -> None:
    require_extra("browser", Message("rendering"))


def check_browser(topics: Sequence[Topic], settings: BaseSettings) -> None:
    if any(BrowserFields.of(topic).needs_browser for topic in topics):
        find_browser(settings)


def find_browser(settings: BaseSettings) -> str:
    """The program's path. Raises FocusedError."""
    check_extra()
    named = settings[_SETTING] or settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS").get("executable_path")
    if named := named or os.getenv(_SETTING):
        if found := which(Path(named).expanduser()):
            return str(found)
        raise FocusedError(
            Message("the browser {} is not a program: set {} to the path of Chromium or Chrome", named, _SETTING)
        )
    if usual := next(filter(None, map(which, _USUAL)), None):
        return usual
    with ThreadPoolExecutor(1) as thread:  # Playwright's plain API refuses to run beside an event loop
        if downloaded := which(thread.submit(_playwrights_own).result()):
            return downloaded
    raise FocusedError(
        Message(
            "rendering needs Chromium or Chrome, and there is none on the PATH: "
            "install one, run `playwright install chromium`, or set {} to its path",
            _SETTING,
        )
    )


def _playwrights_own() -> str:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        return playwright.chromium.executable_path
