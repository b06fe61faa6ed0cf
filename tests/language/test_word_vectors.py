import pytest

from focused.language.segmenter import Segmenter
from focused.language.word_vectors import word_vectors


@pytest.mark.parametrize(
    ("word", "near", "far"), [("bird", "sparrow", "locomotive"), ("数据库", "查询", "鸟类"), ("music", "音乐", "地质")]
)
def test_related_words_are_closer_in_either_language(word, near, far):
    word, near, far = (word_vectors().of_phrases([each]) for each in (word, near, far))
    assert word @ near > word @ far + 0.1


def test_an_unknown_word_means_nothing():
    assert not word_vectors().of_phrases(["qzxvqk"]).any()


def test_a_keyword_is_not_taken_for_a_word_with_the_same_hash():
    assert Segmenter().ids("asyncio").tolist() == Segmenter().ids("reserved").tolist()
    segmenter = Segmenter(["asyncio"])
    assert segmenter.ids("Asyncio")[0] not in segmenter.ids("All rights reserved")
    assert not word_vectors().of_phrases(["asyncio"]).any() and word_vectors().of_phrases(["reserved"]).any()
