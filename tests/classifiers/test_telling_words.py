from focused.classifiers.telling_words import telling_words
from focused.language.segmenter import Segmenter

RELEVANT = [
    "Home. The birds have feathers and feathers, and wade in the estuary.",
    "Home. A bird with a feather, seen in 1999 at the estuary.",
    "Home. Birds moult their feathers in 1999.",
]
OTHERS = ["Home. The train crosses the estuary.", "Home. A timetable."]


def test_words_of_the_topic_come_first_as_they_are_mostly_spelled():
    assert telling_words(RELEVANT, OTHERS, Segmenter()) == ["feathers", "birds", "estuary"]


def test_known_words_are_left_out_in_any_form():
    assert telling_words(RELEVANT, OTHERS, Segmenter(), limit=1, without=["Feather boa"]) == ["birds"]


def test_chinese_words_are_whole():
    relevant = ["候鸟在湿地越冬,首页", "湿地是鸟的家,首页", "保护湿地,首页"]
    assert telling_words(relevant, ["火车站首页"], Segmenter()) == ["湿地"]


def test_few_pages_or_none():
    assert telling_words([], OTHERS, Segmenter()) == []
    assert telling_words(["heron egret egret"], [], Segmenter()) == ["egret", "heron"]
