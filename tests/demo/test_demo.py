import re


def test_focused_beats_breadth_first(focused):
    breadth_first, ours = map(int, re.findall(r"(\d+) of \d+ bird articles", focused("demo").ok().out))
    assert ours > 2 * breadth_first
