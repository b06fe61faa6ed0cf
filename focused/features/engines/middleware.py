"""A query's way through Scrapy: its engine words the request, and reads the answer."""

from collections.abc import Callable
from typing import Any

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from focused.features.engines import QUERY
from focused.features.engines.question import Question
from focused.features.engines.registry import checked_ask, checked_results, make_engine
from focused.middlewares import end_fetch, retry_after
from focused.records.outcome import Result
from focused.records.page import Download
from focused.records.reason import TEXT
from focused.scrapy_ext.fetch import META_KEY, Fetch
from focused.scrapy_ext.middlewares.analysis import download_of
from focused.scrapy_ext.retrying import MAY_PASS
from focused.scrapy_ext.session import SessionPart
from focused.sources.engines import EngineError

_LARGEST_ANSWER = 5 * 2**20


def query_request(fetch: Fetch, errback: Callable[..., Any]) -> Request:
    """A redirect is not followed: it would lead to a server that the user did not name."""
    question = Question.of(fetch.entry)
    ask = checked_ask(make_engine(question.engine), question.query, question.cursor)
    meta = {META_KEY: fetch, "verbatim_url": True, "dont_redirect": True, "download_maxsize": _LARGEST_ANSWER}
    method, headers = "POST" if ask.body else "GET", dict(ask.headers)
    return Request(ask.url, method=method, headers=headers, body=ask.body, meta=meta, errback=errback, dont_filter=True)


class RefusalMiddleware(SessionPart):
    """Hears an engine's answer before the politeness does, which would try again."""

    def process_response(self, request: Request, response: Response) -> Response:
        if (fetch := Fetch.of(request)) and fetch.entry.kind == QUERY and response.status in MAY_PASS:
            engine = make_engine(Question.of(fetch.entry).engine)
            if reason := engine.refusal(download_of(fetch, response)):
                end_fetch(fetch, Result.FAILED, TEXT(reason))
        return response


class AnswerMiddleware(SessionPart):
    def process_response(self, request: Request, response: Response) -> Response:
        if (fetch := Fetch.of(request)) and fetch.entry.kind == QUERY:
            _read_answer(fetch, download_of(fetch, response))
            raise IgnoreRequest("an engine's answer is for the frontier")
        return response


def _read_answer(fetch: Fetch, answer: Download) -> None:
    question, outcome, crawl = Question.of(fetch.entry), fetch.outcome, fetch.session.crawl
    outcome.download = answer
    try:
        outcome.results = checked_results(make_engine(question.engine), answer, question.cursor)
        outcome.result, outcome.reason = Result.FETCHED, None
    except EngineError as error:
        outcome.result, outcome.reason = Result.FAILED, TEXT(str(error))
        if error.wait is not None:
            now = crawl.clock()
            asked_for = retry_after(answer.headers.get("retry-after", "").encode("latin-1"), now)
            wait = max(asked_for or 0, error.wait * 2**fetch.entry.attempts)
            crawl.frontier.hosts.note_failure(fetch.entry.host, now, wait)
            outcome.result, outcome.retry_at, outcome.is_invited = Result.RETRY, now + wait, True
