import re


def test_focused_beats_breadth_first(focused):
    shown = focused("demo").ok().out
    breadth_first, ours = map(int, re.findall(r"(\d+) of \d+ bird articles", shown))
    assert ours > 2 * breadth_first
    assert shown.endswith("focused serve --store crawls/demo/focused\n")
