"""The repeated boxes of a listing, each with a link to a product and its price."""

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass

from focused.features.deals.extraction.layout import Element, PageLayout
from focused.features.deals.extraction.mentions import Mention
from focused.features.deals.extraction.wording import BUY, MARGIN_NAME

_MAX_CHARACTERS = 700
_MAX_PROSE = 20
_LEVELS = 9


@dataclass(frozen=True)
class Card:
    element: Element
    name: str
    href: str
    mentions: list[Mention]

    @property
    def is_in_margin(self) -> bool:
        """A wrapper may be named after the sidebar beside it, so only small elements count."""
        lineage = list(self.element.lineage())
        small = [each for each in lineage[:6] if 3 * (each.end - each.start) < lineage[-1].end]
        return any(each.tag in ("aside", "nav", "footer") or MARGIN_NAME.search(each.names) for each in small)


def find_cards(layout: PageLayout, mentions: list[Mention]) -> list[Card]:
    """A card is the smallest element with a price and a named link, if the page has another like it."""
    links: dict[Element, tuple[str, str] | None] = {}
    boxes: dict[Element, tuple[str, str]] = {}
    heading = layout.heading
    for mention in mentions:
        if mention.prose > _MAX_PROSE or mention.is_aside:
            continue
        for element in mention.element.lineage(_LEVELS):
            if element.end - element.start > _MAX_CHARACTERS or (heading and element in heading.lineage()):
                break
            if element not in links:
                links[element] = _product_link(element)
            if link := links[element]:
                if not (mention.prose and layout.text[mention.start : mention.end] in link[0]):  # a headline
                    boxes[element] = link
                break
    outer = {ancestor for element in boxes for ancestor in list(element.lineage(_LEVELS))[1:]}
    distinct = {(_shape(element), link[1]) for element, link in boxes.items() if element not in outer}
    shapes = Counter(shape for shape, _ in distinct)
    starts = [mention.start for mention in mentions]
    return [
        Card(element, *link, mentions[bisect_left(starts, element.start) : bisect_left(starts, element.end)])
        for element, link in boxes.items()
        if element not in outer and shapes[_shape(element)] > 1
    ]


def _shape(element: Element) -> tuple[object, ...]:
    return (
        element.tag,
        element.depth,
        (element.node.attrs.get("class") or "").strip().partition(" ")[0].rstrip("0123456789"),
    )


def _product_link(element: Element) -> tuple[str, str] | None:
    """The name and the address. A target that both a picture and words lead to is the likeliest."""
    names: dict[str, list[str]] = {}
    for link in element.node.css("a[href]"):
        href = (link.attrs.get("href") or "").strip()
        if not href or href.startswith(("#", "javascript:")):
            continue
        named = link.css_first("h2, h3, h4, h5, [class*=title i], [class*=name i]")
        picture = link.css_first("img[alt]")
        lines = (named or link).text(separator="\n").split("\n") if named or link.css_first("div, p") else None
        words = max(lines, key=lambda line: len(line.strip())) if lines and not named else (named or link).text()
        choices = (words, link.attrs.get("title"), picture.attrs.get("alt") if picture else None)
        names.setdefault(href, []).append(next((" ".join(c.split()) for c in choices if c and _is_name(c)), ""))
    named_links = [(len(found), max(found, key=len)[:300], href) for href, found in names.items() if any(found)]
    return max(named_links, key=lambda each: (each[0], len(each[1])))[1:] if named_links else None


def _is_name(text: str) -> bool:
    return sum(map(str.isalpha, text[:200])) >= 2 and not BUY.search(text)
