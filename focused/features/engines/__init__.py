"""Asking search engines for pages. The API for an engine of your own is focused.sources.engines."""

from focused.records.feature import Feature, RequestKind

QUERY = "query"  # the kind of a request to an engine

FEATURE = Feature(
    __name__,
    reasons="reasons",
    fields="fields:EngineFields",
    options="fields:EngineOptions",
    kinds={
        QUERY: RequestKind(
            is_page=False,
            costs_budget=False,
            is_managed=True,
            is_named_by_user=True,
            builder=f"{__name__}.middleware:query_request",
        )
    },
    crawl_hook="crawl_hook:Searching",
    settings={
        "DOWNLOADER_MIDDLEWARES": {
            f"{__name__}.middleware.AnswerMiddleware": 36,
            f"{__name__}.middleware.RefusalMiddleware": 992,
        }
    },
    upgrade="upgrade:withdraw_private_queries",
    command="command:seeds",
)
