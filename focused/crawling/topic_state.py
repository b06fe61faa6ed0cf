"""One topic being crawled: its scope, its judge and its strategy."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b

import numpy as np

from focused.classifiers.base import Classifier, classifier_class
from focused.classifiers.judge import Judge, training_set_from
from focused.language import segmenter
from focused.pages.analyser import Analyser
from focused.records.errors import FocusedError
from focused.records.evidence import EvidenceRow, Place
from focused.records.page import Page, Verdict
from focused.records.terms import Arrays, Ints, Terms
from focused.store import Database
from focused.store.topics import RENEWAL, LearnedState
from focused.strategies import Candidates, Strategy
from focused.strategies.registry import make_strategy
from focused.topics.added import AddedFields
from focused.topics.languages import topic_languages
from focused.topics.scope import Scope
from focused.topics.topic import Topic

_SAMPLE_SIZE = 2000
# These change what is fetched next, but no verdict and no evidence.
_NOT_REVIEWED = {
    *(
        "seeds",
        "min_link_score",
        "max_pages_per_host",
        "revisit",
        "pinned",
        "ignore",
        "alerts",
        *AddedFields.model_fields,
    ),
    *("examples", "negative_examples", "dictionary"),  # what these name is in the digest instead
}


def stored_judge(db: Database, topic: Topic, analyser: Analyser) -> Judge | None:
    """A state from another version of the classifier is fitted again in memory, until a crawl replaces it."""
    state = db.topics.state(topic.name, "classifier")
    if state is None:
        return None
    is_current = state.arrays.get("classifier_version", 1) == classifier_class(topic).version
    arrays = state.arrays if is_current else _fitted(db, topic, analyser)
    return Judge.restored(topic, analyser.segmenter, arrays, db.topics.examples(topic.name), state.revision)


def _fitted(db: Database, topic: Topic, analyser: Analyser) -> Arrays:
    seen = list(db.pages.terms(db.pages.sample(_SAMPLE_SIZE)).values())
    learner, model = classifier_class(topic)(topic, analyser.segmenter), db.topics.state(topic.name, "model")
    training_set = training_set_from(db.topics.examples(topic.name), analyser.terms, seen)
    arrays = learner.fit(replace(training_set, model=model.arrays if model else None))
    return arrays | {"classifier_version": np.array(learner.version)}


class TopicState:
    judge: Judge  # replaced whole, never changed: another thread reads it

    def __init__(
        self,
        topic: Topic,
        analyser: Analyser,
        random: np.random.Generator,
        choose_strategy: Callable[[Topic], Strategy] = make_strategy,
    ) -> None:
        self.definition = topic
        self.name = topic.name
        self.analyser = analyser
        self.random = random
        self.scope = Scope(topic)
        self.choose_strategy = choose_strategy
        self.strategy = choose_strategy(topic)
        self.fitted_on = 0  # how many pages there were when the classifier was last fitted
        self.is_renewing = False  # some stored verdicts are by an earlier classifier
        self.wants_rescoring = False
        self.strategy_revision = 0
        self.is_strategy_anothers = False  # another worker saved it, so this one need not
        self.rescored_up_to: Place | None = None  # while a long queue is scored again part by part
        self.estimate: tuple[int, float] | None = None  # the relevant pages found, and how many are left
        self._languages: tuple[int, frozenset[str]] | None = None  # with the judge's revision

    def languages(self, db: Database) -> frozenset[str]:
        """Those of the translations worth fetching."""
        if self.definition.languages:
            return frozenset(self.definition.languages)
        if self._languages is None or self._languages[0] != self.judge.revision:
            self._languages = (
                self.judge.revision,
                topic_languages(self.definition.keywords, db.topics.examples(self.name)),
            )
        return self._languages[1]

    def digest(self, db: Database) -> str:
        """Changes whenever the stored verdicts and evidence would come out differently."""
        examples = [(e.source, e.relevant, e.title, e.text) for e in db.topics.examples(self.name) if not e.is_label]
        versions = [segmenter.VERSION, self.strategy.version, classifier_class(self.definition).version]
        words = [self.analyser.keywords, self.analyser.dictionary, self.analyser.model]
        parts = [self.definition.model_dump(exclude=_NOT_REVIEWED), examples, versions, words]
        if model := db.topics.progress(self.name, "model"):
            parts.append([model.revision])
        return blake2b(json.dumps(parts, sort_keys=True, default=str).encode(), digest_size=16).hexdigest()

    def has_current_evidence(self, db: Database) -> bool:
        """False if another version of the strategy gathered it. The next review gathers it again."""
        made_by = db.topics.progress(self.name, "evidence")
        return (made_by.revision if made_by else 1) == self.strategy.version

    def restore(self, db: Database) -> None:
        judge, state = stored_judge(db, self.definition, self.analyser), db.topics.progress(self.name, "classifier")
        assert judge and state, "a reviewed topic has a classifier"
        self.judge, self.fitted_on = judge, state.pages
        self.is_renewing = db.topics.progress(self.name, RENEWAL) is not None
        self.restore_strategy(db)

    def restore_strategy(self, db: Database) -> None:
        learned = db.topics.state(self.name, "strategy")
        self.strategy_revision = learned.revision if learned else 0
        if learned and self.has_current_evidence(db):
            self.strategy.restore(learned.arrays)

    def note_learning(self) -> None:
        self.wants_rescoring, self.is_strategy_anothers = True, False

    def fit(self, db: Database) -> None:
        """Fit the classifier to the examples, the labels and the pages so far. The caller renews the verdicts."""
        examples, before = db.topics.examples(self.name), db.topics.progress(self.name, "classifier")
        arrays = _fitted(db, self.definition, self.analyser)
        state = LearnedState(before.revision + 1 if before else 1, db.pages.count(), arrays)
        db.topics.save_state(self.name, "classifier", state)
        self.judge = Judge.restored(self.definition, self.analyser.segmenter, arrays, examples, state.revision)
        self.fitted_on = state.pages

    def save_strategy(self, db: Database, pages: int) -> None:
        if arrays := self.strategy.state():
            before = db.topics.progress(self.name, "strategy")
            self.strategy_revision = before.revision + 1 if before else 1
            db.topics.save_state(self.name, "strategy", LearnedState(self.strategy_revision, pages, arrays))

    def scores(
        self, candidates: Candidates, bonuses: Sequence[float], tiers: Sequence[int], view: "View"
    ) -> list[float]:
        own, bonus = np.asarray(self.strategy.score(candidates, view), np.float64), np.asarray(bonuses)
        if own.shape != bonus.shape or not np.isfinite(own).all():
            raise FocusedError(f"the strategy {self.definition.strategy} must give one finite score for each URL")
        # A spider's negative priority sends a request to the back; only the strategy can rule one out.
        moved = np.where(bonus < 0, own / (1 - bonus.clip(max=0)), own + bonus)
        scores: list[float] = np.where(tiers, 0.0, moved).tolist()
        return scores

    def candidates(self, rows: Sequence[EvidenceRow], urls: Sequence[str], depths: Sequence[int]) -> Candidates:
        evidence = self.strategy.layout.unpack([row.data for row in rows])
        return Candidates([row.key for row in rows], urls, [row.host for row in rows], depths, evidence)


@dataclass(frozen=True, slots=True)
class View:
    """The strategies' CrawlView."""

    _db: Database
    _topic: TopicState
    fetched: int

    @property
    def topic(self) -> Topic:
        return self._topic.definition

    @property
    def classifier(self) -> Classifier:
        return self._topic.judge.classifier

    @property
    def random(self) -> np.random.Generator:
        return self._topic.random

    def verdicts(self, keys: Iterable[int]) -> dict[int, Verdict]:
        return self._db.verdicts.get(self._topic.name, keys)

    def terms(self, keys: Iterable[int]) -> dict[int, Terms]:
        return self._db.pages.terms(keys)

    def pages(self, keys: Iterable[int]) -> dict[int, Page]:
        return {key: stored.page() for key, stored in self._db.pages.get_many(keys).items()}

    def graph(self) -> Iterator[tuple[int, Ints]]:
        return self._db.pages.graph()

    def history(self, limit: int) -> tuple[Candidates, list[Verdict]]:
        db, keys = self._db, self._db.pages.latest(limit)
        verdicts = self.verdicts(keys)
        rows, urls, depths, *_ = db.evidence.with_urls(self._topic.name, [key for key in keys if key in verdicts])
        # Whatever it is about, a page that is never exported was not worth its fetch.
        verdicts |= dict.fromkeys(db.pages.unlisted_among(keys), Verdict(0.0, False))
        return self._topic.candidates(rows, urls, depths), [verdicts[row.key] for row in rows]
