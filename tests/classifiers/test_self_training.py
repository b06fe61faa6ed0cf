import random

import numpy as np
import pytest

from focused.classifiers.base import TrainingSet
from focused.classifiers.self_training import SelfTraining
from focused.language.vectors import run_matrix
from focused.pages.analyser import Analyser
from focused.records.page import Page
from focused.topics.topic import Topic
from tests.harness import BIRDS, TRAINS

COMMON = [f"common{n}" for n in range(150)]
BIRD_WORDS = "beak feather wing egg flock chick perch song migration wader"
TRAIN_WORDS = "locomotive track station timetable carriage signal platform freight tunnel gauge"
FRUIT = [
    "苹果是常见的水果，果园里的果树秋天成熟，果肉香甜多汁，富含维生素。",
    "今年苹果丰收，果农在果园采摘，苹果的果肉香甜，这种水果可以榨汁。",
    "苹果富含维生素和纤维，是健康的水果，果皮也有营养，苹果成熟后口感香甜。",
]
COMPANY = [
    "苹果发布新款手机，芯片性能提升，苹果公司的股价上涨，营收创下纪录。",
    "苹果公司召开发布会，苹果的手机和电脑搭载新芯片，投资者看好股价。",
    "苹果季度营收增长，手机销量领先，苹果公司将推出新的操作系统和芯片。",
]


def texts(words, count, extra="", length=120):
    chance = random.Random(words + extra)
    return [
        " ".join(chance.choices(COMMON, k=length) + chance.choices(words.split(), k=length // 4)) + f" {extra}"
        for _ in range(count)
    ]


class Fitted:
    def __init__(self, seen=(), positives=(), negatives=(), **fields):
        topic = Topic(**fields)
        self.analyser = Analyser((*topic.keywords, *topic.negative_keywords))
        state = SelfTraining(topic, self.analyser.segmenter).fit(
            TrainingSet(*map(self.read, (positives, negatives, seen)))
        )
        self.classifier = SelfTraining(topic, self.analyser.segmenter)
        self.classifier.restore(state)

    def read(self, pages):
        return [self.analyser.terms("", text) for text in pages]

    def scores(self, pages):
        return self.classifier.score(self.read(pages))


def test_it_judges_before_it_has_seen_a_page():
    birds, trains, empty = Fitted(keywords="bird,nest").scores([BIRDS, TRAINS, ""])
    assert birds > 0.9 and trains < 0.1 and empty < 0.1


def test_it_learns_the_words_that_go_with_the_keywords():
    jargon = " ".join(f"{word}zq" for word in BIRD_WORDS.split())  # the word vectors know the real ones
    seen = texts(jargon, 30, "bird nest bird") + texts(TRAIN_WORDS, 70)
    without_keywords = [jargon]
    assert Fitted(keywords="bird,nest").scores(without_keywords)[0] < 0.1
    assert Fitted(seen, keywords="bird,nest").scores(without_keywords)[0] > 0.5


@pytest.mark.parametrize("relevant", [0, 2, 50, 98, 100])
@pytest.mark.parametrize("keywords", ["bird", "bird,nest", "bird,nest,ornithology,候鸟,鸟巢"])
def test_the_threshold_holds_whatever_the_share_of_relevant_pages(relevant, keywords):
    seen = texts(BIRD_WORDS, relevant, "bird nest " * 6) + texts(TRAIN_WORDS, 100 - relevant)
    kept = Fitted(seen, keywords=keywords).scores(seen) >= 0.5
    assert kept.tolist() == [n < relevant for n in range(100)]


def test_a_mention_in_passing_is_not_enough():
    passing = texts(TRAIN_WORDS, 10, "bird")
    seen = texts(BIRD_WORDS, 30, "bird nest " * 3) + texts(TRAIN_WORDS, 60) + passing
    assert Fitted(seen, keywords="bird,nest").scores(passing).max() < 0.5


def test_examples_alone_make_a_topic():
    birds, trains = texts(BIRD_WORDS, 22), texts(TRAIN_WORDS, 60)
    fitted = Fitted(birds + trains, positives=birds[:2], name="birds")
    assert fitted.scores(birds).min() > 0.5 > fitted.scores(trains).max()


@pytest.mark.parametrize("seen", [[], FRUIT + COMPANY])
@pytest.mark.parametrize(("wanted", "other"), [(FRUIT, COMPANY), (COMPANY, FRUIT)])
@pytest.mark.parametrize("told", ["positives", "negatives", "both"])
def test_examples_tell_senses_apart(told, wanted, other, seen):
    positives, negatives = wanted[:1] * (told != "negatives"), other[:1] * (told != "positives")
    fitted = Fitted(seen, positives, negatives, keywords="苹果")
    assert fitted.scores(wanted[1:]).min() > 0.5 > fitted.scores(other[1:]).max()


def test_an_example_in_one_language_leaves_the_keywords_of_the_other_their_force():
    assert Fitted(positives=[BIRDS], keywords="bird,候鸟").scores(["候鸟在湿地越冬，候鸟春天北飞。"])[0] > 0.5


def test_negative_keywords_count_against_pages_and_links():
    fitted = Fitted(FRUIT + COMPANY, keywords="苹果", negative_keywords="手机,股价")
    assert fitted.scores(FRUIT).min() > 0.5 > fitted.scores(COMPANY).max()
    anchors = run_matrix(fitted.analyser.segmenter.runs(["苹果", "手机"]))
    assert np.sign(fitted.classifier.leaning(anchors)).tolist() == [1, -1]
    assert fitted.classifier.similarity(anchors)[1] == 0


def test_it_gives_the_words_for_and_against():
    fitted, text = Fitted(keywords="bird", negative_keywords="locomotive"), f"{BIRDS} {TRAINS}"
    reasons = fitted.classifier.explain(Page.of_text("http://site.test/", "", text), fitted.read([text])[0])
    assert [(word, weight > 0) for word, weight in reasons] == [("bird", True), ("locomotive", False)]
