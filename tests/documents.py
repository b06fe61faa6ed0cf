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
