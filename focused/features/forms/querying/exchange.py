"""What came of a form's request, and what follows from it: the next page, or the end of the query."""

from dataclasses import replace

from focused.crawling.step import Step
from focused.crawling.topic_state import TopicState
from focused.features.forms import FORM
from focused.features.forms.fields import FormFields
from focused.features.forms.markup import find_forms
from focused.features.forms.markup.form import Form
from focused.features.forms.querying.asking import MAX_ERRORS
from focused.features.forms.querying.requests import entry_for, scope_refusal, send
from focused.features.forms.querying.results import ResultPage, is_result_address, read_answer
from focused.features.forms.reasons import LED_BACK
from focused.features.forms.tables import FormQueries, Reply, StoredForm
from focused.records.entry import Entry, Kind
from focused.records.outcome import Outcome, Result
from focused.records.reasons import FORBIDDEN_BY_ROBOTS, HTTP, NOT_A_PAGE, NOT_FOUND, REDIRECTED


class Exchange:
    """Made before the outcome is recorded, which it amends; `follow_up` comes after."""

    def __init__(self, step: Step, topic: TopicState, stored: StoredForm, outcome: Outcome) -> None:
        self.step, self.topic, self.stored, self.outcome = step, topic, stored, outcome
        self.form, self.queries = Form.from_json(stored.definition), step.db.of(FormQueries).queries(stored)
        self.query = self.queries[-1]
        self.is_reload = outcome.entry.kind != FORM
        self.answer: ResultPage | None = None
        if self.is_reload:
            self._renew_tokens(find_forms(outcome.download) if outcome.download and outcome.analysis else [])
        elif outcome.result is Result.RETRY and outcome.reason == HTTP(500):
            outcome.result = Result.FAILED  # a query that breaks the search will break it again
        elif outcome.redirect and outcome.download:
            outcome.redirect.request = None  # a meta refresh is followed with a GET
        elif outcome.analysis and outcome.download:
            self._read()

    def follow_up(self) -> None:
        outcome, db = self.outcome, self.step.db
        if outcome.result is Result.RETRY:
            return
        self.stored.awaited = None
        if not self.is_reload:
            if row := db.queue.entry(outcome.entry.key):
                db.queue.save([replace(row, due_at=None)])  # a refresh submits no form
            if outcome.result is Result.REDIRECTED and outcome.redirect:
                self._follow_redirect(outcome.redirect)
            else:
                self._take(self.answer or self._failure())
            db.of(FormQueries).save_query(self.stored, self.query)
        db.of(FormQueries).save(self.stored)

    def _read(self) -> None:
        """A list of results is no result, and its pager and its links for sorting are not for the frontier."""
        outcome, home = self.outcome, self.step.db.pages.get(self.stored.page)
        assert outcome.analysis and outcome.download and home, "only pages are read, and a form's page is stored"
        page, typed = outcome.analysis.page, self.query.filling.values()
        answer = self.answer = read_answer(page, outcome.download, self.form, home.page(), typed, self.query.pages + 1)
        links = [link._replace(nofollow=True) if link.key in answer.views else link for link in page.links]
        page = replace(page, links=links, noindex=page.noindex or not answer.is_record)
        outcome.analysis = replace(outcome.analysis, page=page)
        self._renew_tokens(answer.forms)

    def _renew_tokens(self, forms: list[Form]) -> None:
        if fresh := next((form for form in forms if form.key == self.form.key), None):
            self.form.take_tokens(fresh)
            self.stored.definition = self.form.to_json()

    def _failure(self) -> ResultPage:
        reason = self.outcome.reason or NOT_A_PAGE
        return ResultPage(Reply.EMPTY) if reason in NOT_FOUND else ResultPage(Reply.ERROR, reason)

    def _follow_redirect(self, target: Entry) -> None:
        source = self.outcome.entry
        target = replace(target, kind=FORM, depth=source.depth, parent=source.parent)
        if target.key == self.stored.page:
            self._take(ResultPage(Reply.ERROR, LED_BACK))
        elif reason := scope_refusal(self.step, self.topic, target):
            self._take(ResultPage(Reply.ERROR, REDIRECTED(reason)))
        elif is_result_address(target.url, self.form):
            send(self.step, self.topic, self.stored, replace(target, redirects=source.redirects + 1))
        else:
            self._take(ResultPage(Reply.RESULTS), [target.key])

    def _take(self, answer: ResultPage, keys: list[int] | None = None) -> None:
        query, stored, entry = self.query, self.stored, self.outcome.entry
        keys = keys or [link.key for link in answer.links] + ([entry.key] if answer.is_record else [])
        listed = set(query.results)
        added = [key for key in keys if key not in listed]
        if query.reply is None:
            query.reply, query.reason = answer.reply, answer.reason
            stored.errors = stored.errors + 1 if answer.reply == Reply.ERROR else 0
        query.pages += bool(added)
        query.results += added
        home = self.step.db.queue.entry(stored.page)
        assert home, "a stored page has its entry"
        if answer.next and added and query.pages < FormFields.of(self.topic.definition).max_pages_per_query:
            following = entry_for(answer.next, home)
            if scope_refusal(self.step, self.topic, following) is None:
                send(self.step, self.topic, stored, following)
                return
        if query.reply == Reply.ERROR and query.reason and query.reason.cause == FORBIDDEN_BY_ROBOTS:
            stored.errors = MAX_ERRORS
        elif query.reply == Reply.ERROR and self.form.has_tokens and stored.errors < MAX_ERRORS:
            # Its token, or the cookie that goes with it, may have expired, as after a restart.
            send(self.step, self.topic, stored, replace(home, kind=Kind.PAGE))
        # The next query learns from these results, so it waits for as many pages as there are to fetch.
        waiting = sum(each.is_waiting for each in self.step.db.queue.entries(query.results).values())
        stored.due = self.step.pages + waiting
