"""Keeping what a web archive needs besides the pages."""

from collections.abc import Sequence

from focused.crawling.step import Step
from focused.records.entry import LISTINGS, Kind
from focused.records.outcome import Change, Outcome, Result
from focused.store.responses import ResponseQueries

_LARGEST_REDIRECT = 64 * 1024  # redirects cost no budget, so they must not fill the store


def keep_responses(step: Step, outcomes: Sequence[Outcome]) -> None:
    """Call it once the outcomes say what has changed."""
    queries = ResponseQueries(step.db.connection)
    versions = {each.entry.key: each.as_sent for each in outcomes if each.change in (Change.NEW, Change.CHANGED)}
    redirects = {
        each.entry.key: sent
        for each in outcomes
        if each.result is Result.REDIRECTED
        and (each.entry.policy.is_page or each.entry.kind == Kind.ROBOTS)
        and each.entry.kind not in LISTINGS
        and (sent := each.as_sent or each.download)
    }
    queries.forget([key for key, sent in versions.items() if sent is None])
    # An HTTP redirect is followed before its body is decompressed, and nothing here could vouch for that body.
    without_body = {
        key
        for key, sent in redirects.items()
        if len(sent.body) > _LARGEST_REDIRECT or "content-encoding" in sent.headers
    }
    queries.save({key: sent for key, sent in versions.items() if sent} | redirects, step.now, without_body)
