"""Rendering pages that their scripts fill. Playwright is imported only when a page needs it."""

from focused.records.feature import Feature

FEATURE = Feature(
    __name__,
    reasons="reasons",
    fields="fields:BrowserFields",
    preflight="program:check_browser",
    crawl_hook="crawl_hook:ShellRevisits",
    report="report:ShellReport",
    settings={
        "DOWNLOADER_MIDDLEWARES": {
            f"{__name__}.middlewares.ShellMiddleware": 30,
            f"{__name__}.middlewares.RenderMiddleware": 100,
        }
    },
)
