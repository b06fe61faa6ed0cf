"""Small pages inside a site's furniture, and their reading."""

from focused.export.commonmark import markdown
from focused.pages.html.content import content_indexes
from focused.pages.parse import parse
from focused.records.document import plain_text
from focused.records.page import Download, Selectors

URL = "http://a.test/n/81.html"
NOON = 1_709_640_000  # 2024-03-05
MENU = "<nav><ul>" + "".join(f'<li><a href="/s{n}/">Section {n}</a></li>' for n in range(12)) + "</ul></nav>"
FOOTER = '<footer><a href="/about">About</a> <a href="/legal">Legal</a> © 2019 Example</footer>'
CHINESE = "每年秋天，大批候鸟从西伯利亚飞到鄱阳湖越冬。候鸟迁徙的路线长达数千公里，湿地是候鸟最重要的栖息地。" * 4
CHINESE_BYLINES = [  # each opens an article of 2022-05-06, and has this author
    ("<div>发布时间：2022年5月6日 作者：张三 来源：日报</div><article><p>", "张三"),
    ("<div>2022-05-06 10:30 来源：日报</div><article><p>本报讯（记者 张三 李四）", "张三; 李四"),
    ('<div class="author">作者： 时间：2022/5/6</div><article><p>', None),
]
PROSE = [
    "The grey heron hunts in shallow water, where it stands still for minutes at a time before it strikes.",
    "It builds a nest of sticks in tall trees, often beside dozens of others, and comes back to it every spring.",
    "Young birds leave the colony after seven weeks, and many of them do not live through their first winter.",
]
PARAGRAPHS = "".join(f"<p>{text}</p>" for text in PROSE)


def read(html, url=URL, **selectors):
    download = Download(url, 200, {"content-type": "text/html; charset=utf-8"}, html.encode())
    return parse(download, Selectors(**{name: tuple(each) for name, each in selectors.items()}), NOON)


def on_site(body, head="", url=URL, **selectors):
    return read(f"<html><head>{head}</head><body>{MENU}{body}{FOOTER}</body></html>", url, **selectors)


def text_of(document, template=None):
    return plain_text(document.blocks[place] for place in content_indexes(document, template))


def markdown_of(html):
    """Of all its blocks, content or not."""
    return markdown(read(html).blocks)
