"""Verdicts for the user to check, each with the words behind it, and the answers that were given."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from focused.classifiers.judge import Judge
from focused.records.urls import fingerprint
from focused.service.events import page_id
from focused.service.pages import PageRow, page_row, waiting_labels
from focused.store import Database
from focused.store.overview import OverviewQueries
from focused.topics.topic import Topic

_WORDS = 5


class ExplainedRow(PageRow):
    words_for: list[str] = Field(description="The words that weigh most for the topic.")
    words_against: list[str]


class Sample(BaseModel):
    kept: list[ExplainedRow] = Field(description="The latest.")
    near_misses: list[ExplainedRow]


class GivenAnswer(BaseModel):
    id: str | None = Field(description="Null for a page that is not fetched yet.")
    url: str
    title: str
    relevant: bool
    applied: bool


def rows_to_review(db: Database, topic: Topic, judge: Judge | None, limit: int) -> list[ExplainedRow]:
    """The pages that the classifier is least certain of. A label counts even before the crawl has taken it up."""
    answered = waiting_labels(db, topic)
    keys = db.of(OverviewQueries).least_certain(topic.name, topic.threshold, limit + len(answered))
    return _explained(db, topic, judge, [key for key in keys if key not in answered][:limit])


def sample(db: Database, topic: Topic, judge: Judge | None, limit: int) -> Sample:
    answered, sides = waiting_labels(db, topic), []
    for is_kept in (True, False):
        keys = db.of(OverviewQueries).nearest(topic.name, topic.threshold, is_kept, limit + len(answered))
        sides.append(_explained(db, topic, judge, [key for key in keys if key not in answered][:limit]))
    return Sample(kept=sides[0], near_misses=sides[1])


def given_answers(db: Database, topic: Topic, limit: int, offset: int) -> list[GivenAnswer]:
    """By URL."""
    waiting, labels = waiting_labels(db, topic), [each for each in db.topics.examples(topic.name) if each.is_label]
    urls = {fingerprint(each.value): each.value for each in db.topics.waiting_commands()}
    urls |= {each.key: each.source for each in labels if each.key is not None}
    answers = {each.key: each.relevant for each in labels if each.key is not None} | waiting
    keys = sorted((key for key in answers if answers[key] is not None), key=urls.__getitem__)[offset : offset + limit]
    pages = db.pages.get_many(keys)
    return [
        GivenAnswer(
            id=page_id(key) if key in pages else None,
            url=urls[key],
            title=pages[key].title if key in pages else "",
            relevant=bool(answers[key]),
            applied=key not in waiting,
        )
        for key in keys
    ]


def _explained(db: Database, topic: Topic, judge: Judge | None, keys: Sequence[int]) -> list[ExplainedRow]:
    pages, terms, verdicts, rows = db.pages.get_many(keys), db.pages.terms(keys), db.verdicts.get(topic.name, keys), []
    for key in keys:
        row = page_row(pages[key], page := pages[key].page(), verdicts[key])
        weights = judge.classifier.explain(page, terms[key]) if judge and key in terms else []
        good, bad = ([word for word, weight in weights if weight * side > 0][:_WORDS] for side in (1, -1))
        rows.append(ExplainedRow(**row.model_dump(), words_for=good, words_against=bad))
    return rows
