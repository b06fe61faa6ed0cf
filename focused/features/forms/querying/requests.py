"""Putting a form's requests into the queue. A form has one there at a time."""

import json
from dataclasses import replace

from focused.crawling.step import Step
from focused.crawling.topic_state import TopicState
from focused.features.forms import FORM
from focused.features.forms.markup.form import Submission
from focused.features.forms.reasons import HOST_FULL
from focused.features.forms.tables import FormQueries, StoredForm
from focused.frontier.admission import admit
from focused.records.entry import Entry
from focused.records.feature import Reach
from focused.records.priority import Tier
from focused.records.reason import Reason
from focused.records.urls import fingerprint, host_of

_POST = {"method": "POST", "headers": {"Content-Type": ["application/x-www-form-urlencoded"]}}


def entry_for(submission: Submission, home: Entry) -> Entry:
    """Every page of results is one link away from the form's page."""
    url, body = submission
    entry = Entry(fingerprint(url), url, host_of(url), FORM, depth=home.depth + 1, parent=home.key)
    if body is not None:
        entry.key, entry.request = fingerprint(url, "POST", body.encode()), json.dumps(_POST | {"body": body})
    return entry


def scope_refusal(step: Step, topic: TopicState, entry: Entry) -> Reason | None:
    if (limit := topic.definition.max_pages_per_host) and step.db.of(FormQueries).pages_on(entry.host) >= limit:
        return HOST_FULL
    return admit(topic.scope, entry.url, entry.depth)


def send(step: Step, topic: TopicState, form: StoredForm, entry: Entry) -> None:
    """Even if it was fetched before: a site that keeps the search in a session has one address for all results."""
    entry = replace(entry, attempts=0, reason=None, due_at=None, redirect_to=None)
    step.enqueue(topic, [entry], Tier.DUE, Reach.GIVEN)
    form.awaited = entry.key
