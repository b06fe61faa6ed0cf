from html import escape

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from focused.export.commonmark import markdown
from focused.records.document import Block
from tests.documents import markdown_of

RENDERER = MarkdownIt("commonmark").enable("table")
RENDERER.validateLink = lambda url: True
TEXTS = [
    "<img src=x>",
    "[a](javascript:b)",
    "[a]: javascript:b",
    "<javascript:b>",
    "&lt;",
    "a",
    *"`$\\|*![]( \n\r",
    "```",
    "$$",
    "~~~",
]
TAGS = [
    f"<{end}{tag}>"
    for tag in ["code", "b", "i", "pre", "li", "ol", "blockquote", "h2", "dd", "p", "math", "br"]
    for end in ("", "/")
]
TAGS += [
    '<a href="/a)<b>#c d)">',
    '<a href="javascript:b">',
    "</a>",
    '<img src="/i" alt="]<b>">',
    "<table><tr><th>",
    "<td>",
    "<tr><td>",
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*map(escape, TEXTS), *TAGS]), max_size=16))
def test_crawled_text_never_becomes_html_or_a_script_link(pieces):
    for block in RENDERER.parse(markdown_of("".join(pieces))):
        for token in [block, *(block.children or [])]:
            assert not token.type.startswith("html")
            assert (token.attrGet("href") or token.attrGet("src") or "http://a.test/").startswith("http://a.test/")


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text("a1 .)#>+-=*_`[]<&;!\\~|:", min_size=1).map(lambda text: " ".join(text.split())).filter(bool))
def test_a_paragraph_reads_as_it_was_written(text):
    assert RENDERER.render(markdown([Block("paragraph", text)])) == f"<p>{escape(text)}</p>\n"


def test_an_item_without_its_parent_is_not_taken_for_code():
    assert markdown([Block("item", "a", nesting="---"), Block("paragraph", "b", nesting="--")]) == "- a\n\nb"
