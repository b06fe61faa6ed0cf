"""A form's turn: its next query, or the end of its queries."""

from focused.crawling.step import Step
from focused.crawling.topic_state import TopicState
from focused.features.forms.fields import FormFields
from focused.features.forms.markup.form import Form
from focused.features.forms.markup.safety import refusal
from focused.features.forms.querying.choice import next_filling
from focused.features.forms.querying.requests import entry_for, scope_refusal, send
from focused.features.forms.querying.yields import yields_of
from focused.features.forms.reasons import ALL_QUERIES_USED, BARREN, ERRORS, NOTHING_TO_ASK
from focused.features.forms.tables import FormQueries, FormQuery, Reply, StoredForm
from focused.records.reason import Reason

MAX_ERRORS = 4  # in a row
FIRST_PROMISE = 10.0
_MAX_BARREN, _RECENT = 12, 3


def ask(step: Step, topic: TopicState, stored: StoredForm) -> bool:
    """Return whether a query was queued."""
    stored.closed_because = _queue_next(step, topic, stored)
    step.db.of(FormQueries).save(stored)
    return stored.closed_because is None


def _queue_next(step: Step, topic: TopicState, stored: StoredForm) -> Reason | None:
    """Or else say why there is none."""
    db, form = step.db, Form.from_json(stored.definition)
    queries, home, found_at = db.of(FormQueries).queries(stored), db.pages.get(stored.page), db.queue.entry(stored.page)
    assert home and found_at, "forms are found on stored pages"
    if reason := refusal(form):
        return reason
    if stored.errors >= MAX_ERRORS:
        return queries[-1].reason or ERRORS
    if len(queries) >= FormFields.of(topic.definition).max_queries_per_form:
        return ALL_QUERIES_USED
    yields = yields_of(db, topic.name, queries)
    if len(queries) >= _MAX_BARREN and not any(yields.gains[-_MAX_BARREN:]):
        return BARREN(_MAX_BARREN)
    if form.has_tokens and stored.errors == 1 and queries[-1].reply == Reply.ERROR:
        filling: dict[str, str] | None = queries[-1].filling  # its tokens are fresh now
    else:
        filling = next_filling(db, topic.judge.classifier, form, home.page(), queries, yields)
    if filling is None:
        return NOTHING_TO_ASK
    entry = entry_for(form.submit(filling, form.default_button), found_at)
    if reason := scope_refusal(step, topic, entry):
        return reason
    recent = [FIRST_PROMISE, *yields.gains][-_RECENT:]
    stored.promise = sum(recent) / len(recent)
    db.of(FormQueries).save_query(stored, FormQuery(len(queries) + 1, filling))
    send(step, topic, stored, entry)
    return None
