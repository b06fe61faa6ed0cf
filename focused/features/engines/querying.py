"""Queries to search engines on their way through the queue: wording them, and following what they found."""

import logging
from collections.abc import Iterable, Sequence

from focused.classifiers.telling_words import telling_words
from focused.crawling.commit.links import Linker
from focused.crawling.commit.listings import pageless_source
from focused.crawling.step import Step
from focused.crawling.topic_state import TopicState
from focused.features.engines import QUERY
from focused.features.engines.fields import EngineFields
from focused.features.engines.question import Question, url_of
from focused.features.engines.wording import next_query
from focused.frontier.admission import admit
from focused.records.entry import Entry
from focused.records.feature import Reach
from focused.records.hits import Hit
from focused.records.outcome import Outcome, OwnRequest
from focused.records.page import Link
from focused.records.priority import Tier
from focused.records.urls import fingerprint

logger = logging.getLogger(__name__)

MOST_RESULT_PAGES = 10
_PAGES_SAMPLED, _PAGES_READ = 400, 30
_AHEAD = 2  # as a priority: no built-in strategy scores a link higher


def learned_words(step: Step, topic: TopicState) -> list[str]:
    """From the examples and the best pages, against those that are off the topic. Members' pages teach none."""
    db, private = step.db, step.db.private_sites
    verdicts = db.verdicts.get(topic.name, private.public(db.pages.sample(_PAGES_SAMPLED)))
    best = sorted((key for key in verdicts if verdicts[key].relevant), key=lambda key: -verdicts[key].score)
    others = [key for key in verdicts if not verdicts[key].relevant]
    examples = [each for each in db.topics.examples(topic.name) if each.text is not None]
    if private.sites():  # an example from a file may be a members' page that the user saved
        public = set(private.public(each.key for each in examples if each.key is not None))
        examples = [each for each in examples if each.key in public]

    def texts(relevant: bool, keys: list[int]) -> list[str]:
        given = [each for each in examples if each.relevant == relevant][:_PAGES_READ]
        stored = db.pages.get_many(set(keys[:_PAGES_READ]) - {each.key for each in given})
        pages = [each.page() for each in stored.values()]
        return [f"{each.title}\n{each.text}" for each in given] + [f"{each.title}\n{each.text}" for each in pages]

    known = topic.definition.keywords + topic.definition.negative_keywords
    return telling_words(texts(True, best), texts(False, others), topic.analyser.segmenter, without=known)


def new_queries(topic: TopicState, learned: Sequence[str], asked: Sequence[str], count: int) -> list[str]:
    queries: list[str] = []
    for _ in range(count):
        if query := next_query(topic.definition.keywords, learned, [*asked, *queries], topic.analyser.segmenter):
            queries.append(query)
    return queries


def ask(step: Step, topic: TopicState, questions: Iterable[Question]) -> list[int]:
    """Return the keys of the requests."""
    entries = [question.entry() for question in questions]
    step.enqueue(topic, entries, Tier.SEED, Reach.GIVEN)
    return [entry.key for entry in entries]


def next_page(outcome: Outcome) -> Question | None:
    question, results = Question.of(outcome.entry), outcome.results
    if results is None or results.cursor is None or question.page >= MOST_RESULT_PAGES:
        return None
    return question._replace(page=question.page + 1, cursor=results.cursor)


def unfetched(step: Step, topic: TopicState, urls: Sequence[str]) -> list[str]:
    """Those that the topic may still fetch."""
    known = step.db.queue.entries(map(fingerprint, urls))
    waiting = [url for url in urls if (entry := known.get(fingerprint(url))) is None or entry.is_waiting]
    return [url for url in waiting if not admit(topic.scope, url, 1, is_link=True)]


def follow(step: Step, topic: TopicState, query: Entry, hits: Iterable[Hit], first: Iterable[str]) -> None:
    """Hits are links from the query, with titles for anchors. The strategy scores them, but `first` go ahead."""
    links = {(key := fingerprint(hit.url)): Link(hit.url, key, hit.title, after=hit.snippet) for hit in hits}
    ahead = [OwnRequest(Entry.of(url), _AHEAD) for url in first]
    Linker(step, [pageless_source(step, query, list(links.values()), ahead)]).link([topic])


def report_failure(step: Step, topic: TopicState, outcome: Outcome, has_answered: bool) -> None:
    """A crawl with nothing else to start from is about to end with the same words as its error."""
    if step.pages or has_answered or topic.definition.seeds or len(EngineFields.of(topic.definition).engines) > 1:
        logger.warning("The search engine at %s failed: %s", url_of(Question.of(outcome.entry).engine), outcome.reason)


def why_no_page(failure: Outcome | None, has_results: bool) -> str | None:
    if failure and failure.entry.kind == QUERY:
        return f"the search engine at {failure.entry.url.partition('#')[0]} failed: {failure.reason}"
    if has_results and not failure:
        return "the search engines found no page within the topic's scope: try other keywords"
    return None
