"""Crawling with the user's own accounts."""

from focused.records.feature import Feature

FEATURE = Feature(
    __name__,
    reasons="reasons",
    fields="fields:LoginFields",
    crawl_hook="crawl_hook:LoginLinks",
    settings={"DOWNLOADER_MIDDLEWARES": {f"{__name__}.middleware.LoginMiddleware": 995}},
    tables="tables",
    upgrade="tables:note_private_sites",
    report="report:LoginReport",
)
