"""Search forms as a source of requests: noticing them, and giving them turns."""

from collections.abc import Iterable, Sequence

from focused.crawling.hooks import CrawlHook, RequestSource, RunContext
from focused.crawling.step import Step
from focused.crawling.topic_state import TopicState
from focused.features.forms import FORM
from focused.features.forms.fields import FormFields
from focused.features.forms.markup.finder import SearchFormFinder
from focused.features.forms.markup.safety import refusal
from focused.features.forms.querying.asking import FIRST_PROMISE, ask
from focused.features.forms.querying.exchange import Exchange
from focused.features.forms.querying.requests import send
from focused.features.forms.reasons import SWITCHED_OFF
from focused.features.forms.tables import FormQueries, StoredForm
from focused.records.entry import Entry, Kind
from focused.records.outcome import Outcome
from focused.records.page import Download
from focused.records.reason import Reason
from focused.records.urls import fingerprint, host_of
from focused.store import Database
from focused.store.topics import LearnedState

_FORMS_A_HOST = 10
_PAGES_A_REQUEST = 4  # while links wait, each request of a form is followed by this many others
_TURNS_WHEN_IDLE = 16
_SEEN = "forms"  # the topic's state that says how many of the stored pages were looked through


class NoForms(CrawlHook):
    def refusal(self, entry: Entry) -> Reason | None:
        """An earlier run may have left a request in the queue."""
        return SWITCHED_OFF if entry.kind == FORM else None


class FormSource(RequestSource):
    def __init__(self, topics: Sequence[TopicState], retry_failed: bool) -> None:
        self._topics = {topic.name: topic for topic in topics}
        self._retry_failed = retry_failed
        self._finder = SearchFormFinder()
        self._exchanges: list[Exchange] = []
        self._hosts: dict[str, set[str]] = {}  # by topic: where the user began, or the topic was found
        self._next_turn = 0  # in pages of the store

    @classmethod
    def for_run(cls, db: Database, run: RunContext) -> Sequence[CrawlHook]:
        filling = [topic for topic in run.active if FormFields.of(topic.definition).fill_forms]
        return [cls(filling, run.options.retry_failed) if filling and not run.options.refresh else NoForms()]

    def begin(self, step: Step, is_joining: bool) -> None:
        db = step.db
        self._find_hosts(step)
        if is_joining:
            return
        for name in self._topics:
            db.of(FormQueries).reopen(name, self._retry_failed)  # the topic's words or limits may have changed
        seen = min(state.pages if (state := db.topics.progress(name, _SEEN)) else 0 for name in self._topics)
        for batch in db.pages.batches(after=seen):
            entries = db.queue.entries(page.key for page in batch)
            self._notice(step, ((page.key, page.download()) for page in batch if entries[page.key].kind != FORM))
        for form in db.of(FormQueries).busy(
            self._topics
        ):  # a run that filled in no forms may have skipped their requests
            if (entry := db.queue.entry(form.awaited or 0)) and not entry.is_waiting:
                send(step, self._topics[form.topic], form, entry)

    def preview(self, step: Step, outcomes: Sequence[Outcome]) -> None:
        by_key = {outcome.entry.key: outcome for outcome in outcomes if outcome.entry.kind != Kind.ROBOTS}
        self._exchanges = [
            Exchange(step, self._topics[form.topic], form, by_key[form.awaited])
            for form in step.db.of(FormQueries).awaiting(by_key)
            if form.topic in self._topics and form.awaited is not None
        ]

    def hear(self, step: Step, outcomes: Sequence[Outcome]) -> None:
        for exchange in self._exchanges:
            exchange.follow_up()
            self._next_turn = max(self._next_turn, step.pages) + _PAGES_A_REQUEST
        pages = [outcome for outcome in outcomes if outcome.change and outcome.analysis]
        for name, hosts in self._hosts.items():
            hosts.update(outcome.entry.host for outcome in pages if outcome.verdicts[name].relevant)
        self._notice(step, [(each.entry.key, each.download) for each in pages if each.entry.kind != FORM])
        if step.pages >= self._next_turn:
            self._give_turns(step, is_idle=False)

    def when_idle(self, step: Step) -> None:
        if not self._give_turns(step, is_idle=True):
            self._find_hosts(step)  # verdicts change, and other workers find pages too
            self._give_turns(step, is_idle=True)

    def _find_hosts(self, step: Step) -> None:
        for name, topic in self._topics.items():
            seeds = [step.db.queue.entry(step.db.queue.destination(fingerprint(url))) for url in topic.definition.seeds]
            self._hosts[name] = {seed.host for seed in seeds if seed} | step.db.of(FormQueries).relevant_hosts(name)

    def _notice(self, step: Step, pages: Iterable[tuple[int, Download | None]]) -> None:
        """A box that leads to another host is mostly a web search engine's, which the user has not chosen."""
        met: set[int] = set()
        for page_key, download in pages:
            for key, form in self._finder.find(download).items():
                if key in met or not download or not form.action or host_of(form.action) != host_of(download.url):
                    continue
                met.add(key)
                for name in self._topics:
                    known = step.db.of(FormQueries).keys_on(name, host := host_of(form.action))
                    if key not in known and len(known) < _FORMS_A_HOST and refusal(form) is None:
                        step.db.of(FormQueries).save(
                            StoredForm(name, key, host, page_key, form.to_json(), FIRST_PROMISE)
                        )

    def _give_turns(self, step: Step, is_idle: bool) -> int:
        """One query at a time on a host, since a site may keep the last search in its session."""
        db, given = step.db, 0
        busy = {form.host for form in db.of(FormQueries).busy(self._topics)}
        for name, topic in self._topics.items():
            turns = _TURNS_WHEN_IDLE if is_idle else 1
            for key, host in db.of(FormQueries).ready(name, None if is_idle else step.pages):
                may_go = turns and host in self._hosts[name] and host not in busy
                if may_go and (form := db.of(FormQueries).get(name, key)) and ask(step, topic, form):
                    busy.add(host)
                    turns, given = turns - 1, given + 1
            db.topics.save_state(name, _SEEN, LearnedState(1, step.pages, {}))
        self._next_turn = step.pages + _PAGES_A_REQUEST
        return given
