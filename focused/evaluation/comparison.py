"""Strategies side by side on one stored topic."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from focused.evaluation.archive import StoreArchive
from focused.evaluation.contenders import BASELINE, contenders, entered
from focused.evaluation.measures import Ranking, measure
from focused.evaluation.replay import replay
from focused.evaluation.trials import draw_trials
from focused.records.errors import FocusedError
from focused.records.urls import fingerprint
from focused.store import Database
from focused.topics.topic import Topic

_MOST_PAGES_UNASKED = 1000


@dataclass(frozen=True, slots=True)
class Comparison:
    topic: str
    truth: str  # "labels" or "classifier"
    stored: int
    labelled: int  # of the stored pages
    relevant: int
    start: str
    rounds: int
    pages: int  # each replay's budget
    standings: list[Ranking]  # by recall, best first


def compare(
    db: Database,
    topic: Topic,
    strategies: Sequence[str] = (),
    labels: Mapping[str, bool] | None = None,
    start: str = "own",
    rounds: int = 3,
    pages: int | None = None,
    on_replay: Callable[[str], None] = lambda name: None,
) -> Comparison:
    """`labels` says for URLs whether they are relevant. A stored page without a label is not."""
    names, stored = contenders(strategies, topic), db.pages.count()
    truth = dict.fromkeys(db.verdicts.best([topic.name]), True) if labels is None else _on_stored_pages(db, labels)
    relevant = {key for key, is_relevant in truth.items() if is_relevant}
    if not relevant:
        source = "the classifier finds" if labels is None else f"the labels, which match {len(truth):,} of them, give"
        raise FocusedError(f"of the {stored:,} stored pages, {source} none relevant to {topic.name}")
    # Given the whole store, every strategy would end with the same pages.
    pages = pages or max(min(2 * len(relevant), stored // 2, _MOST_PAGES_UNASKED), 1)
    trials, archive, runs = draw_trials(db, topic, relevant, start, rounds), StoreArchive(db), {}
    for name in names:
        on_replay(name)
        runs[name] = [replay(archive, entered(trial, name), pages, seed) for seed, trial in enumerate(trials)]
    standings = [measure(name, runs[name], runs[BASELINE], relevant, pages) for name in names]
    standings.sort(key=lambda each: (-each.recall.mean, -each.harvest_rate.mean))
    source, labelled = ("classifier", 0) if labels is None else ("labels", len(truth))
    return Comparison(topic.name, source, stored, labelled, len(relevant), start, rounds, pages, standings)


def _on_stored_pages(db: Database, labels: Mapping[str, bool]) -> dict[int, bool]:
    by_key = {db.queue.destination(fingerprint(url)): is_relevant for url, is_relevant in labels.items()}
    return {key: by_key[key] for key in db.pages.numbers(by_key)}
