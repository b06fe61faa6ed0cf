"""Deriving verdicts, evidence and scores again from the stored pages. Nothing here fetches."""

from dataclasses import replace
from itertools import islice
from math import inf

from focused.crawling.commit.delivery import deliver_without_evidence
from focused.crawling.commit.links import Linker
from focused.crawling.commit.source_page import SourcePage
from focused.crawling.learning.estimate import estimate
from focused.crawling.step import Step
from focused.crawling.topic_state import TopicState, View
from focused.records.entry import State
from focused.store.topics import RENEWAL, LearnedState

# As in a crawl, a page is taken after most of those that link to it, so their evidence has arrived.
_PAGES_A_BATCH = 8
_VERDICTS_A_BATCH, _VERDICTS_A_STEP = 200, 2000
_UNFITTED = -1


def review(step: Step, topic: TopicState) -> None:
    """For a topic that is new or edited: judge every stored page, and queue its links."""
    db, analyser = step.db, topic.analyser
    for batch in db.pages.batches():
        db.pages.save_features((stored.number, analyser.analyse_page(stored.page())) for stored in batch)
    topic.fit(db)
    _judge_after(step, topic, 0, inf)
    _end_renewal(step, topic)
    deliver_without_evidence(step, topic)
    db.evidence.forget(topic.name)
    db.topics.drop_state(topic.name, "strategy")
    topic.strategy = topic.choose_strategy(topic.definition)
    db.topics.save_state(topic.name, "evidence", LearnedState(topic.strategy.version, 0, {}))
    quiet = replace(step, offers=[])  # the lane is read again afterwards
    pages = (stored for batch in db.pages.batches() for stored in batch)
    while batch := list(islice(pages, _PAGES_A_BATCH)):
        keys = [stored.key for stored in batch]
        entries, verdicts = db.queue.entries(keys), db.verdicts.get(topic.name, keys)
        sources = [
            SourcePage(
                entries[s.key],
                analyser.analyse_page(s.page()),
                {topic.name: verdicts[s.key]},
                s.number,
                s.follow_links,
            )
            for s in batch
        ]
        Linker(quiet, sources, reviewing=True).link([topic])
        quiet.offers.clear()
    topic.strategy.relearn(View(db, topic, step.pages))
    topic.note_learning()
    rescore(step, topic)
    db.topics.mark_reviewed(topic.name, topic.digest(db))


def refit(step: Step, topic: TopicState) -> None:
    """Fit the classifier again, to a sample of the pages. The verdicts follow part by part, in `renew`."""
    labels, unfinished = topic.judge.labels, step.db.topics.progress(topic.name, RENEWAL)
    topic.fit(step.db)
    _save_renewal(step, topic, 0, topic.judge.labels != labels or bool(unfinished and unfinished.revision))
    if not step.has_company:  # or the others would go on with the old classifier behind its back
        renew(step, topic)


def order_refit(step: Step, topic: TopicState) -> None:
    """For a step that keeps all others waiting."""
    _save_renewal(step, topic, _UNFITTED, True)


def renew(step: Step, topic: TopicState, most: float = _VERDICTS_A_STEP) -> None:
    """Judge the next stored pages with the latest classifier."""
    if (renewal := step.db.topics.progress(topic.name, RENEWAL)) is None:
        topic.is_renewing = False
    elif renewal.pages == _UNFITTED:
        refit(step, topic)
    elif (last := _judge_after(step, topic, renewal.pages, most)) is not None:
        _save_renewal(step, topic, last, bool(renewal.revision))
    else:
        _end_renewal(step, topic)
        if renewal.revision and topic.strategy.relearn(View(step.db, topic, step.pages)):
            topic.note_learning()


def finish_learning(step: Step, topic: TopicState) -> None:
    """When no crawl goes on that could do it part by part."""
    was_renewing = topic.is_renewing
    while topic.is_renewing:
        renew(step, topic, inf)
    if was_renewing and topic.wants_rescoring:
        rescore(step, topic)


def _save_renewal(step: Step, topic: TopicState, last_number: int, has_new_labels: bool) -> None:
    step.db.topics.save_state(topic.name, RENEWAL, LearnedState(int(has_new_labels), last_number, {}))
    topic.is_renewing = True


def _end_renewal(step: Step, topic: TopicState) -> None:
    step.db.topics.drop_state(topic.name, RENEWAL)
    topic.is_renewing = False


def _judge_after(step: Step, topic: TopicState, number: int, most: float) -> int | None:
    """Return the number of the last page that was judged, or None if no other is left."""
    db, end = step.db, number + most
    while batch := db.pages.keys_after(number, _VERDICTS_A_BATCH):
        if number >= end:
            return number
        # A page that its owner is writing just now gets its verdict there.
        keys = db.verdicts.hold(topic.name, batch.values()) if step.has_company else batch.values()
        if terms := db.pages.terms(keys):
            step.judge_again(topic, terms)
        number = max(batch)
    return None


def rescore(step: Step, topic: TopicState, most: float = inf) -> int:
    """Score the topic's queue again, and return how many URLs that took. After `most`, the next call goes on."""
    view, count = View(step.db, topic, step.pages), 0
    after = topic.rescored_up_to if most < inf else None
    topic.rescored_up_to = None
    for batch in step.db.evidence.waiting(topic.name, after, step.worker):
        rows, urls, depths, *_ = batch
        scores = topic.scores(
            topic.candidates(rows, urls, depths), [row.bonus for row in rows], [row.tier for row in rows], view
        )
        step.db.evidence.save_scores(topic.name, batch, scores)
        if (count := count + len(rows)) >= most:
            topic.rescored_up_to = batch.end
            break
    if not topic.is_strategy_anothers and step.may_learn(topic):
        topic.save_strategy(step.db, step.pages)
    topic.wants_rescoring = topic.rescored_up_to is not None
    step.rescored.add(topic.name)
    if not topic.wants_rescoring:
        estimate(step, topic)
    return count


def collect_examples(step: Step, topic: TopicState) -> bool:
    """Keep the text of the examples that have been fetched. Return whether any still waits for its first try."""
    waiting = False
    for example in step.db.topics.examples(topic.name):
        if example.text is None and example.key is not None:
            key = step.db.queue.destination(example.key)
            if stored := step.db.pages.get(key):
                page = stored.page()
                step.db.topics.save_examples(topic.name, [replace(example, key=key, title=page.title, text=page.text)])
            elif (entry := step.db.queue.entry(key)) and entry.state == State.QUEUED and not entry.attempts:
                waiting = True
    return waiting
