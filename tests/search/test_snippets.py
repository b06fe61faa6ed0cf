import pytest

from focused.search.snippets import snippet


def marked(text, *phrases):
    passage, spans = snippet(text, phrases)
    return [passage[start:end] for start, end in spans]


@pytest.mark.parametrize(
    ("text", "phrases", "expected"),
    [
        ("Nesting birds, (nests) and honest ones.", ["nest"], ["Nesting", "nests"]),
        ("A grey day. Grey\n herons wade.", ["grey heron"], ["Grey herons"]),
        ("Wait… ﬁne… İ the Café opens", ["cafe"], ["Café"]),
        ("等等……丹頂鶴是候鳥。", ["候鸟", "鹤"], ["鶴", "候鳥"]),
        ("用C++写的ＡＰＰ", ["c++", "app"], ["C++", "ＡＰＰ"]),
    ],
)
def test_highlights_are_in_the_page_s_own_spelling(text, phrases, expected):
    assert marked(text, *phrases) == expected


def test_the_passage_has_the_most_of_the_words():
    text = "A heron. " + "Filler words. " * 100 + "The heron left its nest. " + "Filler words. " * 100
    passage, _ = snippet(text, ["heron", "nest"])
    assert "heron left its nest" in passage and passage[0] == passage[-1] == "…" and len(passage) < 230
