"""Fit the weights with which the default classifier adds up its signals.

usage: python -m models.verdict.train TESTWEB

The pages are those of simulated crawls. Each crawl is also shown young, with other shares of relevant pages, with
fewer keywords, with labels, and with its pages cut to a few words. ../README.md credits the data.
"""

import re
import sys
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from focused.classifiers.base import TrainingSet
from focused.classifiers.self_training import ROUNDS, SelfTraining
from focused.classifiers.weighing import RELEVANT_WEIGHT, shipped_weights
from focused.strategies.learning import Learning
from focused.topics.topic import Topic
from models.simulation import TOPICS, Simulation, Web, for_each_topic

HIDDEN, PENALTY, ROWS = 3, 2e-3, 30_000
MOST_PAGES = 500


class Case(NamedTuple):
    topic: Topic
    given: TrainingSet
    truth: np.ndarray  # of `given.seen`, without the lists
    weight: float


def crawls(web, name, topic):
    """The keywords, the examples, the pages fetched, and whether each page is relevant."""
    found = []
    for task, _ in list(web.tasks(name, topic, 0))[:2]:
        crawl = Simulation(web, task, Learning()).run(min(3 * len(task.targets), MOST_PAGES))
        found.append((task.keywords, [web.numbers[path] for path in task.examples], crawl.order, crawl.is_target))
    return found


def cases(web, keywords, examples, order, is_target):
    web.read_for(keywords)
    random = np.random.default_rng(len(order))
    lists = [n for n in order if web.pages[n].page_type == "list"]
    yes, no = ([n for n in order if is_target[n] == side and n not in {*lists, *examples}] for side in (True, False))
    if len(yes) < 8:
        return

    def some(numbers, count):
        return random.permutation(numbers)[:count].astype(int).tolist()

    def notice(n, keywords, length):
        """A passage that is plainly on the topic, or plainly not."""
        page = web.pages[n]
        places = [found.start() for found in re.finditer("|".join(map(re.escape, keywords)) or "^", page.text, re.I)]
        if is_target[n] != bool(places) and keywords:
            return None
        length //= 1 if keywords and keywords[0].isascii() and page.language == "en" else 2
        start = max(places or [0], key=lambda at: sum(at <= each < at + length for each in places[:200]))
        return web.analyser.terms(page.title * (n % 2), page.text[max(start - n % 40, 0) :][:length])

    def case(numbers, weight, keywords=keywords, examples=examples, labels=(), cut_to=0):
        def terms(n):
            return notice(n, keywords, cut_to) if cut_to else web.analysis(n).terms

        told = [*filter(None, map(terms, (*examples, *labels)))]
        seen = {terms.ids.tobytes(): (terms, n) for n, terms in zip(numbers, map(terms, numbers), strict=True) if terms}
        seen = [pair for key, pair in seen.items() if key not in {each.ids.tobytes() for each in told}]
        truth = np.array([is_target[n] for terms, n in seen if terms.page_type != "list"], bool)
        given = TrainingSet(told, [], [terms for terms, _ in seen], labelled_yes=len(labels))
        return Case(Topic(name="any", keywords=keywords), given, truth, weight)

    far = [n for n in some(np.flatnonzero(~is_target), 100) if web.pages[n].page_type != "list"]
    yield case(order, 3)
    yield case(order[:30], 0.5)
    yield case(some(yes, 2) + some(no, 2), 0.1)
    yield case(some(yes, max(len(no) // 19, 1)) + no + lists, 1.2)
    yield case(yes + some(no, len(yes) // 19), 0.8)
    yield case(some(no, 60), 0.5, examples=[])
    yield case(order, 0.7, keywords[: random.integers(1, 3)])
    yield case(order, 0.7, labels=some(yes, random.integers(1, 6)))
    yield case(order, 1, examples=[] if examples else some(yes, random.integers(1, 4)))
    for numbers in (order, order[:30], yes + some(no, len(yes) // 9), some(yes, 4) + no, some(yes, 20) + far):
        yield case(numbers, 1, [], examples[: random.integers(1, 4)] or some(yes, 2))
    for keyword in keywords[-2:]:  # many relevant pages lack it
        yield case(some(yes, 40) + far, 0.6, [keyword], [])
    yield case(some(yes, 20) + far, 0.5, [], examples or some(yes, 2), cut_to=800)
    for count, others, length in ((30, 70, 200), (3, 100, 800), (40, 0, 800), (0, 40, 200), (1, 1, 120), (2, 4, 200)):
        given = some(yes, 1) if random.random() < 0.3 else []
        yield case(some(yes, count) + far[:others], 0.6, keywords[: random.integers(1, 4)], given, cut_to=length)


def signals_of(fetched, number, web, name, _topic):
    """For each case: its starting point, and rows of signals, each followed by its label and its weight."""
    found = []
    for crawl in fetched[web.name, name]:
        for case in cases(web, *crawl):
            classifier = SelfTraining(case.topic, web.analyser.segmenter)
            signals = next(each for at, each in enumerate(classifier.rounds(case.given)) if at == number)
            weights = np.where(case.truth, RELEVANT_WEIGHT, 1) * case.weight / (len(case.truth) + 10)
            rows = np.column_stack([signals[len(case.given.positives) :], case.truth, weights])
            found.append((classifier.starting_point, rows.astype(np.float32)))
    return found


def fit(rows):
    """Every signal speaks for the topic, so only the biases may be negative. That keeps odd pages safe."""
    random = np.random.default_rng(0)
    rows = rows[random.choice(len(rows), ROWS, p=(weights := rows[:, -1].astype(float)) / weights.sum())].astype(float)
    mean, scale = rows[:, :-2].mean(0), rows[:, :-2].std(0) + 0.02
    mean[0], scale[0] = 0, 1
    inputs, labels, shape = (rows[:, :-2] - mean) / scale, rows[:, -2], (len(mean) + 1, HIDDEN + 1)

    def loss(values):
        values = values.reshape(shape)
        sums = inputs @ values[:-1]
        hidden = np.tanh(sums[:, 1:])
        odds = sums[:, 0] + hidden @ values[-1, 1:]
        errors = (expit(odds) - labels) / ROWS
        back = errors[:, None] * np.column_stack([np.ones(ROWS), (1 - hidden**2) * values[-1, 1:]])
        slope = np.vstack([inputs.T @ back, np.append(0, errors @ hidden)])
        slope[1:] += PENALTY * values[1:]
        return np.mean(np.logaddexp(0, odds) - labels * odds) + PENALTY / 2 * np.sum(values[1:] ** 2), slope.ravel()

    start = random.uniform(0, 0.3, shape) * np.append(inputs.any(0), True)[:, None]
    start[0] = np.linspace(-1.5, 1.5, HIDDEN + 1)
    bounds = [(None, None)] * shape[1] + [(0, None)] * (start.size - shape[1])
    values = minimize(loss, start.ravel(), jac=True, bounds=bounds, options={"maxiter": 200}).x.reshape(shape)
    values[:-1] /= scale[:, None]
    values[0] -= mean @ values[:-1]
    return values


def fetch(webs, topics=TOPICS):
    found = for_each_topic(crawls, webs, topics)
    return {(web, name): each for web in found for name, each in zip(topics[web], found[web], strict=True)}


def main(webs, fetched):
    for number in range(ROUNDS):
        by_web = for_each_topic(partial(signals_of, fetched, number), webs)
        cases = [case for topics in by_web.values() for topic in topics for case in topic]
        for start in ("keywords", "both", "examples"):
            shipped_weights()[f"{start}{number}"] = fit(np.vstack([rows for its, rows in cases if its == start]))
    np.savez_compressed(Path(__file__).with_name("weights.npz"), **shipped_weights())


if __name__ == "__main__":
    webs = [Web(sys.argv[1], name) for name in TOPICS]
    main(webs, fetch(webs))
