"""How much of a topic is still out there."""

import numpy as np

from focused.crawling.step import Step
from focused.crawling.topic_state import TopicState
from focused.store.topics import LearnedState

_SAMPLE = 1000


def estimate(step: Step, topic: TopicState) -> None:
    db, name = step.db, topic.name
    (rows, urls, depths, *_), share = db.evidence.sample(name, _SAMPLE)
    # Links that go last, as into a trap or another language, are not expected to bring anything.
    open_to = [at for at, row in enumerate(rows) if row.bonus >= 0 and row.score >= 0 and row.data]
    queued = topic.candidates(*([values[at] for at in open_to] for values in (rows, urls, depths)))  # type: ignore[arg-type]
    found = db.verdicts.count_relevant([name])
    left = topic.strategy.pages_left(queued, share, found)
    topic.estimate = None if left is None else (found, left)
    if not step.may_learn(topic):
        return
    if left is None:
        db.topics.drop_state(name, "estimate")
    else:
        db.topics.save_state(name, "estimate", LearnedState(1, step.pages, {"pages": np.array([found, left])}))
