"""HTML as a Page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser, LexborNode

from focused.language.summary import language
from focused.pages.html.addresses import Addresses
from focused.pages.html.bylines import Bylines
from focused.pages.html.content import first_guess, percentages, second_guess
from focused.pages.html.declared import read_declared
from focused.pages.html.layout import Layout
from focused.pages.html.links import place_links
from focused.pages.html.masking import masked_blocks
from focused.pages.html.page_types import TYPES, page_features, type_of, type_probabilities, without_empty_list
from focused.pages.html.pagers import next_part
from focused.pages.html.structure import keep_structure
from focused.pages.html.subjects import find_breadcrumbs, find_tags
from focused.pages.html.titles import find_title
from focused.pages.html.walk import Walk
from focused.records.document import CERTAIN, EXCLUDED, LIKELY, Block, Box, PageType, named
from focused.records.page import Page
from focused.records.urls import SCHEMES, resolve

_LANGUAGE_SAMPLE = 600  # characters
_LEAST_CONTENT = 20  # a size, as Layout counts it; a page with less is of no type


@dataclass(frozen=True, slots=True)
class Marks:
    """Nodes of the tree, from selectors or from a feature that knows the page. They overrule the models."""

    content: Sequence[LexborNode] = ()
    exclude: Sequence[LexborNode] = ()
    page_type: PageType | None = None
    ignore: Sequence[str] = ()  # selectors


def select(tree: LexborHTMLParser, selectors: Iterable[str]) -> list[LexborNode]:
    return [node for selector in selectors for node in tree.css(selector)]


def base_url(tree: LexborHTMLParser, url: str, encoding: str) -> str:
    node = tree.css_first("base[href]")
    return (node and resolve(node.attrs.get("href") or "", url, encoding)) or url


def read_tree(
    tree: LexborHTMLParser,
    url: str,
    fetched: float | None = None,
    marks: Marks = Marks(),
    encoding: str = "utf-8",
    nofollow: bool = False,
) -> Page:
    """The tree is left as it was."""
    assert tree.root is not None
    pins = {node.mem_id: CERTAIN for node in marks.content} | {node.mem_id: EXCLUDED for node in marks.exclude}
    addresses = Addresses(url, base_url(tree, url, encoding), encoding)
    walk = Walk(tree.root, addresses, pins)
    declared, boxes, blocks = read_declared(walk.declaring), named(Box, walk.boxes), list[Block]()
    address = url if url.startswith(SCHEMES) else declared.first("rel:canonical", "og:url")
    page_type: PageType = "other"
    list_probability = 0.0
    if rows := walk.writer.blocks:
        layout = Layout(rows, boxes, declared.titles)
        features = layout.features()
        first = first_guess(features)
        chances = type_probabilities(page_features(layout, first, declared), address)
        guesses = second_guess(layout, features, first, chances)
        chances = without_empty_list(chances, layout, guesses >= 0.5)
        blocks = named(Block, [(*row, each) for row, each in zip(rows, percentages(guesses, walk.pinned), strict=True)])
        list_probability = round(float(chances[TYPES.index("list")]), 3)
        if TYPES[best := type_of(chances)] == "list" or layout.size[guesses >= 0.5].sum() >= _LEAST_CONTENT:
            page_type = TYPES[best]
    if page_type == "article":
        keep_structure(blocks, boxes)
    if marks.page_type:
        page_type, list_probability = marks.page_type, float(marks.page_type == "list")
    is_list = page_type == "list"
    title, headline = find_title(blocks, boxes, declared, address)
    bylines = Bylines(blocks, boxes, headline, declared, walk.noted)
    links = place_links(walk, blocks, boxes, addresses.own, is_list, nofollow)
    return Page(
        url,
        title,
        blocks,
        links,
        boxes,
        masked=masked_blocks(tree, marks.ignore, blocks, addresses),
        window_title=declared.title,
        author=bylines.author(),
        published=bylines.published(address, fetched),
        language=language(_sample(title, blocks), tree.root.attrs.get("lang")),
        description=declared.first("description", "og:description", "twitter:description") or None,
        tags=[] if is_list else find_tags(walk, blocks, boxes, headline, declared),
        breadcrumbs=find_breadcrumbs(blocks, boxes, headline, declared),
        next_part=next_part(addresses.own, links) if page_type == "article" else None,
        page_type=page_type,
        list_probability=list_probability,
    )


def _sample(title: str, blocks: list[Block]) -> str:
    """The longest passage from each eighth of the content: it may open in another language, and labels tell little."""
    texts = [block.text for block in blocks if block.likelihood >= LIKELY and block.kind != "code"]
    step = len(texts) // 8 + 1
    texts = [max(texts[start : start + step], key=len) for start in range(0, len(texts), step)]
    return " ".join([title, *(text[: _LANGUAGE_SAMPLE // len(texts)] for text in texts)])
