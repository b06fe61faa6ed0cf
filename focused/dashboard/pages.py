"""The pages. Each shows what the API's functions return, and acts through the API.

To add a page to every crawl: a line in TABS, a route that takes a `Frame`, and a template that extends crawl.html.
"""

from typing import Annotated, Any
from urllib.parse import quote, urlencode

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import RedirectResponse

from focused.dashboard.api import reading, running, steering, watching
from focused.dashboard.api.shared import AllCrawls, Offset, OneCrawl, OneTopic
from focused.dashboard.chart import line_chart
from focused.dashboard.rendering import render
from focused.records.errors import FocusedError
from focused.records.feature import parts
from focused.records.outcome import Change
from focused.records.reason import Message
from focused.service.export import FORMATS

router = APIRouter()

TABS = {
    "": Message("Overview"),
    "/search": Message("Search"),
    "/review": Message("Review"),
    "/changes": Message("Changes"),
    "/export": Message("Export"),
}
_RESULTS, _CHANGES = 10, 30


class CrawlFrame:
    """What stands around each of a crawl's pages."""

    def __init__(self, request: Request, crawl: OneCrawl, topic: OneTopic) -> None:
        self.request, self.crawl, self.topic = request, crawl, topic
        self.status = running.get_crawl(crawl, topic.name)

    def link(self, path: str = "") -> str:
        query = "?" + urlencode({"topic": self.topic.name}) if len(self.status.topics) > 1 else ""
        return f"/crawls/{quote(self.crawl.name, safe='')}{path}{query}"

    def show(self, template: str, tab: str | None, **values: Any) -> Response:
        added = {each.path: each.title for each in parts("tab") if each.path == tab or each.is_for(self.topic)}
        tabs = {"": TABS[""]} | added | TABS
        values |= {"crawl": self.status, "topic": self.topic, "link": self.link, "tabs": tabs, "tab": tab}
        return render(self.request, template, **values)


Frame = Annotated[CrawlFrame, Depends()]


@router.get("/")
def home(request: Request, crawls: AllCrawls) -> Response:
    found = running.list_crawls(crawls)
    if crawls.only and found and found[0].topics:
        return RedirectResponse(f"/crawls/{quote(crawls.only.name, safe='')}")
    if not any(crawl.topics for crawl in found):
        return new_crawl(request)
    return render(request, "home.html", crawls=found)


@router.get("/new")
def new_crawl(request: Request) -> Response:
    return render(request, "new.html")


@router.get("/crawls/{crawl}")
def overview(frame: Frame) -> Response:
    crawl, topic = frame.crawl, frame.topic
    return frame.show(
        "overview.html",
        "",
        chart=line_chart([(point.fetched, point.relevant) for point in watching.get_harvest(crawl, topic)]),
        hosts=watching.get_hosts(crawl, topic),
        queue=watching.get_queue(crawl, topic),
        words=watching.get_words(crawl, topic),
    )


@router.get("/crawls/{crawl}/search")
def search(
    frame: Frame, q: str = "", site: str = "", since: str = "", until: str = "", only: str = "", offset: Offset = 0
) -> Response:
    form = {"q": q, "site": site, "since": since, "until": until, "only": only}
    found, error, best = None, None, []
    if q.strip() or site or since or until:
        topic = frame.topic.name if only else None
        try:
            found = reading.search_pages(frame.crawl, q, topic, site, since, until, _RESULTS, offset)
        except FocusedError as refusal:
            error = refusal.words()
    else:
        best = reading.list_pages(frame.crawl, frame.topic, _RESULTS + 1, offset)
    values = {
        "rows": found.hits if found else best[:_RESULTS],
        "has_more": found.has_more if found else best[_RESULTS:],
    }
    return frame.show(
        "search.html", "/search", form=form, found=found, error=error, offset=offset, step=_RESULTS, **values
    )


@router.get("/crawls/{crawl}/review")
def review(frame: Frame) -> Response:
    return frame.show("review.html", "/review", rows=steering.get_review(frame.crawl, frame.topic))


@router.get("/crawls/{crawl}/pages/{page}")
def one_page(frame: Frame, page: str) -> Response:
    return frame.show("page.html", None, page=reading.get_page(frame.crawl, frame.topic, page))


@router.get("/crawls/{crawl}/changes")
def changes(
    frame: Frame, change: Change | None = None, before: Annotated[int | None, Query(ge=0, le=2**62)] = None
) -> Response:
    rows = reading.list_changes(frame.crawl, change, before, _CHANGES + 1)
    values = {"rows": rows[:_CHANGES], "has_more": len(rows) > _CHANGES}
    return frame.show("changes.html", "/changes", change=change, before=before, **values)


@router.get("/crawls/{crawl}/export")
def export(frame: Frame) -> Response:
    return frame.show("export.html", "/export", formats=FORMATS)
