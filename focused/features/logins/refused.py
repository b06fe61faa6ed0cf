"""At the start of a run, the pages that were refused get another chance."""

from collections.abc import Sequence
from dataclasses import replace

from focused.crawling.step import Step
from focused.features.logins.login import Login
from focused.features.logins.reasons import EXPIRED, FAILED
from focused.features.logins.tables import LoginQueries
from focused.pages.sign_in import is_login_url
from focused.records.entry import Entry, State
from focused.records.reasons import HTTP
from focused.records.urls import host_of

_UNAUTHORISED, _FORBIDDEN = HTTP(401), HTTP(403)
_CHANCES_WHEN_FORBIDDEN = 2  # some sites say so of an expired login, but most mean the page


def queue_refused_pages(step: Step, logins: Sequence[Login]) -> None:
    """A new run may have a fresh login, or the first one. Stored pages become due, and the others are queued."""
    queries, hosts = LoginQueries(step.db.connection), {host_of(login.site.replace("*.", "")) for login in logins}
    refused = queries.with_reason(hosts, (EXPIRED, FAILED, _UNAUTHORISED, _FORBIDDEN))
    refused += [entry for entry, target in queries.redirected(hosts) if _was_sent_to_log_in(entry, target)]
    refused = [entry for entry in refused if any(login.covers(entry.url) for login in logins)]
    step.db.queue.save(replace(entry, due_at=step.now) for entry in refused if entry.state == State.DONE)
    again = [
        replace(entry, attempts=entry.attempts + (entry.reason == _FORBIDDEN), reason=None, redirect_to=None)
        for entry in refused
        if entry.state != State.DONE and (entry.reason != _FORBIDDEN or entry.attempts < _CHANCES_WHEN_FORBIDDEN)
    ]
    replace(step, offers=[]).requeue(again)


def _was_sent_to_log_in(entry: Entry, target: str) -> bool:
    return is_login_url(target) and not is_login_url(entry.url)
