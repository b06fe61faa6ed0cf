from importlib.resources import files

from jinja2 import Environment, nodes

from focused.dashboard.languages import chinese, translate_reason
from focused.dashboard.pages import TABS


def test_every_text_has_its_chinese():
    texts = set(TABS.values())
    for file in (files("focused.dashboard") / "templates").iterdir():
        if file.name.endswith(".html"):
            calls = Environment().parse(file.read_text(encoding="utf-8")).find_all(nodes.Call)
            asked = [call.args[0] for call in calls if getattr(call.node, "name", None) == "_"]
            texts |= {each.value for each in asked if isinstance(each, nodes.Const)}
    assert len(texts) > 100 and texts - chinese().keys() == set()
    assert all(text.count("{") == translation.count("{") for text, translation in chinese().items())


def test_reasons_keep_their_numbers_and_what_is_unknown():
    assert (
        translate_reason("zh", "fewer than 5 of the last 500 pages were relevant") == "最近 500 页中相关页面不足 5 个"
    )
    assert translate_reason("zh", "no seed could be fetched: {odd}: timed out") == "种子网址均无法抓取：{odd}：超时"
