import pytest

from focused.language.alignment import in_brackets, shortened, word_diff
from focused.pages.differences import Version, edits_between
from focused.pages.parse import parse
from focused.records.page import Download, Selectors
from focused.topics.ignoring import is_selector, patterns_in
from tests.sites import paragraphs, sentence

NOW, DAY = 1_800_000_000, 86400  # 2027-01-15


def edits(old, new, ignore=()):
    def version(middle, at):
        body = paragraphs(*(sentence(n, 40) for n in range(3))) + middle + paragraphs(sentence(9, 40))
        markup = f"<title>Notice</title><nav><a href='/'>Home</a></nav><article><h1>Notice</h1>{body}</article>"
        download = Download("http://a.test/n", 200, {"content-type": "text/html; charset=utf-8"}, markup.encode())
        return Version(parse(download, Selectors(ignore=tuple(filter(is_selector, ignore)))), at)

    return [edit[:2] for edit in edits_between(version(old, NOW), version(new, NOW + DAY), patterns_in(ignore))]


@pytest.mark.parametrize(
    ("markup", "old", "new"),
    [
        ("<p>{}</p>", "2027-03-05", "2027-03-12"),
        ("<p>{}</p>", "2027-03-05 17:00:00", "2027-03-05 18:00:00"),
        ("<div><time>{}</time></div>", "5 March 2027, 17:00", "12 March 2027, 17:00"),
        ("<p>{}</p>", "报名截止时间：2027年3月5日 17:00", "报名截止时间：2027年3月9日 17:00"),
        ("<p><ins>{}</ins></p>", "$10", "$9"),
        ("<p>{}</p>", "Open to up to 200 visitors", "Open to up to 50 visitors"),
        ("<p>{}</p>", "材料须在3天前提交", "材料须在5天前提交"),
        ("<p>{}</p>", "The video had 300 views, the court heard.", "The video had 900 views, the court heard."),
    ],
)
def test_what_looks_like_a_stamp_may_be_the_news(markup, old, new):
    assert edits(markup.format(old), markup.format(new)) == [(old, new)]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("点击数：318", "点击数：325"),
        ("<span>来源：本站</span><span>浏览次数：9</span>", "<span>来源：本站</span><span>浏览次数：10</span>"),
        ("By Ann · 999 views · 5 minutes ago", "By Ann · 1.2k views · a day ago"),
        ("阅读(12) 评论(0)", "阅读(40) 评论(1)"),
        ("Page generated in 0.031 seconds.", "Page generated in 0.2 seconds."),
        ("2027年1月15日 星期五", "2027年1月16日 星期六"),
        ('<div class="ad-slot">Buy soap</div>', '<div class="ad-slot">Buy $5 tea</div>'),
    ],
)
def test_a_counter_or_a_clock_that_says_so_is_none(old, new):
    assert edits(f"<div>{old}</div>", f"<div>{new}</div>") == []


def test_an_edit_is_reported_without_the_counter_beside_it():
    old, new = (
        "<p>点击数：1</p><p>The hall is open.</p>",
        "<p>点击数：2</p><p>Bring a coat.</p><p>The hall is shut.</p>",
    )
    assert edits(old, new) == [("", "Bring a coat."), ("The hall is open.", "The hall is shut.")]


@pytest.mark.parametrize("ignore", [".wind", "p > span.wind", r"force \d+", r"/force \d+/"])
def test_what_the_user_ignores_hides_nothing_else(ignore):
    markup = "<p>The wind has <span class='wind'>force {}</span> and the ferry is {}.</p>".format
    assert edits(markup(3, "late"), markup(5, "late"), [ignore]) == []
    assert len(edits(markup(3, "late"), markup(5, "early"), [ignore])) == 1


def test_words_are_no_selectors():
    assert not any(map(is_selector, ["Last seen", "在线人数", r"\d+ users", "[0-9]+", "a.*b", "/time/"]))
    assert all(map(is_selector, ["time", "#views", "div.meta > span:nth-child(2), [data-live]"]))


def test_a_diff_goes_by_words_in_either_language():
    assert in_brackets(word_diff("会议于周五在北京举行", "会议于周五在南京举行")) == "会议于周五在[-北京-]{+南京+}举行"
    assert (
        in_brackets(word_diff("It costs 1,200.50 in all", "It costs 1,200.90 in all"))
        == "It costs [-1,200.50-]{+1,200.90+} in all"
    )
    pieces = word_diff("one two three four five six seven", "one two three four 5 six seven")
    assert in_brackets(shortened(pieces, 7, 50)) == "… four [-five-]{+5+} six …"
