"""The pages. Each shows what the API's functions return, and acts through the API.

To add a page to every crawl: a line in TABS, a route that takes a `Frame`, and a template that extends crawl.html.
"""

from contextlib import suppress
from datetime import datetime
from typing import Annotated, Any
from urllib.parse import quote, urlencode
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import RedirectResponse

from focused.dashboard.api import reading, running, steering, topics, watching
from focused.dashboard.api.shared import AllCrawls, Offset, OneCrawl, OneTopic
from focused.dashboard.blocks import as_html
from focused.dashboard.chart import line_chart
from focused.dashboard.rendering import render
from focused.records.errors import FocusedError
from focused.records.feature import parts
from focused.records.outcome import Change
from focused.records.reason import Message
from focused.service.errors import NotFound
from focused.service.events import Wanted
from focused.service.export import FORMATS
from focused.service.export_jobs import count_pages
from focused.service.pages import page_blocks, page_key
from focused.service.search import Filters, highlighter
from focused.service.selection import Selection
from focused.service.versions import Versions
from focused.watch.digest import changed_words

router = APIRouter()

TABS = {
    "": Message("Overview"),
    "/search": Message("Search"),
    "/review": Message("Review"),
    "/changes": Message("Changes"),
    "/export": Message("Export"),
    "/topic": Message("Topic"),
}
_LARGE = 3000  # pages: from here on, the overview is worked out beside the requests for it
_RESULTS, _CHANGES, _ANSWERS, _EDITS = 10, 30, 30, 5


class CrawlFrame:
    """What stands around each of a crawl's pages."""

    def __init__(self, request: Request, crawl: OneCrawl, topic: OneTopic) -> None:
        self.request, self.crawl, self.topic = request, crawl, topic
        self.status = running.state_of(crawl, topic.name)

    def link(self, path: str = "", **values: object) -> str:
        values["topic"] = self.topic.name if len(self.status.topics) > 1 else None
        query = "?" + urlencode(given) if (given := {name: value for name, value in values.items() if value}) else ""
        return f"/crawls/{quote(self.crawl.name, safe='')}{path}{query}"

    def show(self, template: str, tab: str | None, **values: Any) -> Response:
        added = {each.path: each.title for each in parts("tab") if each.path == tab or each.is_for(self.topic)}
        tabs = {"": TABS[""]} | added | TABS
        values |= {"crawl": self.status, "topic": self.topic, "link": self.link, "tabs": tabs, "tab": tab}
        return render(self.request, template, **values)


Frame = Annotated[CrawlFrame, Depends()]


@router.get("/")
def home(request: Request, crawls: AllCrawls) -> Response:
    found = running.each_crawl(crawls, running.state_of, running.CrawlState)
    if crawls.only and found and found[0].topics:
        return RedirectResponse(f"/crawls/{quote(crawls.only.name, safe='')}")
    if not any(crawl.topics or crawl.state == "damaged" for crawl in found):
        return new_crawl(request)
    return render(request, "home.html", crawls=found, folder=crawls.folder)


@router.get("/new")
def new_crawl(request: Request) -> Response:
    return render(
        request,
        "new.html",
        spiders=running.spiders(),
        switches=topics.SWITCHES,
        values=topics.TopicFields.model_construct(),
    )


@router.get("/crawls/{crawl}")
def overview(frame: Frame) -> Response:
    crawl, topic = frame.crawl, frame.topic

    def figures() -> dict[str, Any]:
        return {
            "counts": running.get_crawl(crawl, topic.name),
            "chart": line_chart([(point.fetched, point.relevant) for point in watching.get_harvest(crawl, topic)]),
            "hosts": watching.get_hosts(crawl, topic),
            "queue": watching.get_queue(crawl, topic),
            "words": watching.get_words(crawl, topic),
            "sample": steering.get_sample(crawl, topic),
        }

    values = figures() if frame.status.fetched < _LARGE else crawl.overviews[topic.name].get(figures)
    if values is None:
        return frame.show("counting.html", "")
    return frame.show("overview.html", "", switches=dict(topics.SWITCHES), **values)


@router.get("/crawls/{crawl}/search")
def search(
    frame: Frame,
    q: str = "",
    site: str = "",
    since: str = "",
    until: str = "",
    only: str = "",
    zone: str = "",
    offset: Offset = 0,
) -> Response:
    form = {"q": q, "site": site, "since": since, "until": until, "only": only}
    found, error, best = None, None, []
    if q.strip() or site or since or until:
        filters = Filters(frame.topic.name if only else None, site, since, until, _zone(zone), frame.topic.name)
        try:
            found = reading.found_pages(frame.crawl, q, filters, _RESULTS, offset)
        except FocusedError as refusal:
            error = refusal.words()
    else:
        best = reading.list_pages(frame.crawl, frame.topic, _RESULTS + 1, offset)
    values = {
        "rows": found.hits if found else best[:_RESULTS],
        "has_more": found.has_more if found else best[_RESULTS:],
        "most_counted": reading.MOST_COUNTED,
    }
    return frame.show(
        "search.html", "/search", form=form, found=found, error=error, offset=offset, step=_RESULTS, **values
    )


def _zone(name: str) -> ZoneInfo | None:
    """The browser's, if this machine knows it."""
    with suppress(ValueError, OSError, ZoneInfoNotFoundError):
        return ZoneInfo(name)
    return None


@router.get("/crawls/{crawl}/review")
def review(frame: Frame) -> Response:
    return frame.show("review.html", "/review", rows=steering.get_review(frame.crawl, frame.topic))


@router.get("/crawls/{crawl}/answers")
def answers(frame: Frame, offset: Offset = 0) -> Response:
    rows = steering.list_labels(frame.crawl, frame.topic, _ANSWERS + 1, offset)
    values = {"rows": rows[:_ANSWERS], "has_more": len(rows) > _ANSWERS}
    return frame.show("answers.html", "/review", offset=offset, step=_ANSWERS, **values)


@router.get("/crawls/{crawl}/pages/{page}")
def one_page(frame: Frame, page: str, q: str = "", version: int | None = None) -> Response:
    detail = reading.get_page(frame.crawl, frame.topic, page)
    with frame.crawl.store.read() as db:
        versions, edits = Versions(db, page_key(page)), []
        rows = versions.rows()
        blocks = page_blocks(db, page) if version is None else versions.get(version).page.content
        if version and version > 1:
            with suppress(NotFound):  # the one before was pruned
                edits = versions.compare(new=version).pieces()
    body = as_html(blocks, detail.title, highlighter(q))
    values = {"versions": [row | {"at": datetime.fromisoformat(row["at"])} for row in rows[::-1]], "edits": edits}
    return frame.show("page.html", None, page=detail, body=body, version=version, **values)


@router.get("/crawls/{crawl}/changes")
def changes(
    frame: Frame,
    change: Change | None = None,
    before: Annotated[int | None, Query(ge=0, le=2**62)] = None,
    everything: bool = False,
) -> Response:
    rows = reading.latest_events(
        frame.crawl, Wanted(frame.topic.name, not everything, change=change), before, _CHANGES + 1
    )
    values = {"rows": [(row, changed_words(row, _EDITS)) for row in rows[:_CHANGES]], "has_more": len(rows) > _CHANGES}
    return frame.show("changes.html", "/changes", change=change, before=before, everything=everything, **values)


@router.get("/crawls/{crawl}/export")
def export(frame: Frame) -> Response:
    with frame.crawl.store.read() as db:
        listed = count_pages(db, Selection(frame.topic.name, include_irrelevant=True))
    return frame.show("export.html", "/export", formats=FORMATS, listed=listed)


@router.get("/crawls/{crawl}/topic")
def topic(frame: Frame, crawls: AllCrawls) -> Response:
    folder = None if crawls.only else crawls.folder / frame.crawl.name
    values = topics.get_topic(frame.topic)
    return frame.show("topic.html", "/topic", values=values, switches=topics.SWITCHES, folder=folder)
