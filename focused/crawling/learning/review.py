"""Deriving verdicts, evidence and scores again from the stored pages. Nothing here fetches."""

from dataclasses import replace
from itertools import islice
from math import inf

from focused.crawling.commit.links import Linker, SourcePage
from focused.crawling.learning.estimate import estimate
from focused.crawling.step import Step
from focused.crawling.topic_state import TopicState, View
from focused.records.entry import State
from focused.store.topics import LearnedState

# As in a crawl, a page is taken after most of those that link to it, so their evidence has arrived.
_PAGES_A_BATCH = 8


def review(step: Step, topic: TopicState) -> None:
    """For a topic that is new or edited: judge every stored page, and queue its links."""
    db, analyser = step.db, topic.analyser
    for batch in db.pages.batches():
        db.pages.save_features((stored.number, analyser.analyse_page(stored.page())) for stored in batch)
    _judge_again(step, topic)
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
    rescore(step, topic)
    db.topics.mark_reviewed(topic.name, topic.digest(db))


def refit(step: Step, topic: TopicState) -> None:
    """Fit the classifier again, and renew every verdict with it."""
    labels = topic.judge.labels
    _judge_again(step, topic)
    if topic.judge.labels != labels:
        topic.wants_rescoring |= topic.strategy.relearn(View(step.db, topic, step.pages))


def _judge_again(step: Step, topic: TopicState) -> None:
    topic.fit(step.db)
    for batch in step.db.pages.term_batches():
        step.db.verdicts.save(topic.name, topic.judge.verdicts(batch))


def rescore(step: Step, topic: TopicState, most: float = inf) -> int:
    """Score the topic's queue again, and return how many URLs that took. After `most`, the next call goes on."""
    view, count = View(step.db, topic, step.pages), 0
    after = topic.rescored_up_to if most < inf else None
    topic.rescored_up_to = None
    for rows, urls, depths in step.db.evidence.waiting(topic.name, after):
        scores = topic.scores(
            topic.candidates(rows, urls, depths), [row.bonus for row in rows], [row.tier for row in rows], view
        )
        moved = [row._replace(score=score) for row, score in zip(rows, scores, strict=True) if score != row.score]
        step.db.evidence.save_scores(topic.name, moved)
        if (count := count + len(rows)) >= most:
            topic.rescored_up_to = rows[-1].key
            break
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
