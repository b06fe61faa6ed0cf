import pytest

from focused.language.word_vectors import word_vectors


@pytest.mark.parametrize(
    ("word", "near", "far"), [("bird", "sparrow", "locomotive"), ("数据库", "查询", "鸟类"), ("music", "音乐", "地质")]
)
def test_related_words_are_closer_in_either_language(word, near, far):
    word, near, far = (word_vectors().of_phrases([each]) for each in (word, near, far))
    assert word @ near > word @ far + 0.1


def test_an_unknown_word_means_nothing():
    assert not word_vectors().of_phrases(["qzxvqk"]).any()
