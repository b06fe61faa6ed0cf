"""A stored topic with several sets of seeds."""

from collections.abc import Set
from random import Random

from focused.evaluation.replay import Trial
from focused.records.errors import FocusedError
from focused.records.urls import fingerprint
from focused.store import Database
from focused.topics.topic import Topic

_DRAWN_SEEDS = 3


def draw_trials(db: Database, topic: Topic, relevant: Set[int], start: str, rounds: int) -> list[Trial]:
    """`start` is near, far, or own: the topic's seeds, and then sets with as many on and off the topic as those."""
    # Labels are left out, since they may be the truth that the strategies are measured by.
    examples = [each for each in db.topics.examples(topic.name) if each.text is not None and not each.is_label]
    dictionary = next(row.dictionary for row in db.topics.all() if row.name == topic.name)
    urls = [*topic.seeds, *(each.source for each in examples if each.relevant and each.key is not None)]
    own = list(db.pages.numbers(db.queue.destination(fingerprint(url)) for url in urls))
    if start == "own" and not own:
        raise FocusedError(f"the store has none of the seeds of {topic.name}: give --start near or --start far")
    near, far, aside = _pools(db, relevant)
    if start == "own":
        on_topic = sum(key in relevant for key in own)
        recipe = [(near or own, on_topic), (far or aside or own, len(own) - on_topic)]
    elif pool := near if start == "near" else far:
        recipe = [(pool, _DRAWN_SEEDS)]
    else:
        kind = "relevant page" if start == "near" else "page two links or more from the topic"
        raise FocusedError(f"the store has no {kind} that links to other stored pages")
    trials, model = [], db.topics.state(topic.name, "model")
    for number in range(rounds):
        random = Random(number)
        drawn = [key for pool, count in recipe for key in random.sample(pool, min(count, len(pool)))]
        entries = db.queue.entries(own if start == "own" and not number else drawn)
        seeds = sorted(entry.url for entry in entries.values())
        trials.append(Trial(topic.model_copy(update={"seeds": seeds}), examples, dictionary, model))
    return trials


def _pools(db: Database, relevant: Set[int]) -> tuple[list[int], list[int], list[int]]:
    """Pages that lead somewhere: the relevant ones, those without a relevant link, and the rest."""
    stored = {key for key, _ in db.pages.graph()}
    pools: tuple[list[int], list[int], list[int]] = ([], [], [])
    for key, targets in db.pages.graph():
        if onward := stored.intersection(targets.tolist()):
            pools[0 if key in relevant else 1 if onward.isdisjoint(relevant) else 2].append(key)
    return pools
