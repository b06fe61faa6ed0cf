"""Who wrote a page and when: from what it declares, or else from the short lines around its headline and at its end."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from focused.language.folding import HAN
from focused.pages.html.dates import date_in, relative_date_in
from focused.pages.html.declared import Declared
from focused.records.document import LIKELY, Block, Box

_NAME = f"[{HAN}]{{2,4}}"
_NOT_A_NAME = r"(?![来來]源|[时時][间間]|日期|[编編][辑輯]|[责責]|[摄攝]影|[报報][道導]|通[讯訊]|[实實][习習]|[发發]布)"
_CHINESE_BYLINE = re.compile(
    rf"(?:作者|撰文|撰稿|(?<!\w)文)\s*[:：/／|｜丨]\s*{_NOT_A_NAME}(\w{{2,20}})(?![\w:：])"
    rf"|[（(]\w{{0,8}}?[记記]者\s*((?:{_NOT_A_NAME}{_NAME}[ 、]*){{1,4}})[）)]"
    rf"|[记記]者[ :：]+((?:{_NOT_A_NAME}{_NAME}(?![\w:：，。])[ 、]*){{1,4}})"
)
_BYLINE = re.compile(r"(?:^[Bb]y:?|(?:[Ww]ritten|[Pp]osted) by|^Author:) ((?:[A-Z][\w'’.-]*(?: |$|(?=,))){2,3})")
_ONLY_A_NAME = re.compile(r"(?:[Bb]y:? )?([^\W\d][\w'’. -]{1,39})")
_PUBLISHED = re.compile(
    r"[发發][布佈表]|(?<!\w)(?:[时時][间間]|日期)[:：]|published|posted|asked|started|submitted", re.I
)
_NOT_PUBLISHED = re.compile(
    r"[^\d]*(?:updated|modified|edited|joined|registered|更新|修改|注册|截止|©|copyright)", re.I
)
_DATE_NAMES = (
    "article:published_time", "datepublished", "og:published_time", "pubdate", "publishdate", "publish_date",
    "publish-date", "citation_publication_date", "citation_date", "dc.date.issued", "dcterms.created", "dc.date",
    "parsely-pub-date", "sailthru.date", "date",
)  # fmt: skip
_DATE_NAME = re.compile(r"publish|created|pubdate|\.date$")
_REVISED = re.compile("updated|modified|更新", re.I)
_AUTHOR_NAMES = ("author", "article:author", "citation_author", "dc.creator", "byl", "parsely-author")
_BELOW, _ABOVE, _AT_THE_END = 14, 4, 4  # blocks
_LINE, _STAMP, _REACH = 160, 50, 300  # characters


class Bylines:
    def __init__(
        self,
        blocks: list[Block],
        boxes: list[Box],
        headline: int,
        declared: Declared,
        noted: list[tuple[int, LexborNode]],
    ) -> None:
        self._blocks, self._boxes, self._declared, self._noted = blocks, boxes, declared, noted
        end = next((place for place in range(len(blocks) - 1, 0, -1) if blocks[place].likelihood >= LIKELY), 0)
        places = [*range(headline + 1, headline + _BELOW), *range(headline - 1, headline - _ABOVE, -1), headline]
        places += range(end - _AT_THE_END, end + _AT_THE_END)
        self._headline = headline
        self._near = [
            place for place in dict.fromkeys(places) if 0 <= place < len(blocks) and blocks[place].kind != "code"
        ]

    def published(self, url: str, fetched: float | None) -> str | None:
        return next(filter(None, self._dates(url, fetched)), None)

    def author(self) -> str | None:
        declared = self._declared.said("author") or [self._declared.first(*_AUTHOR_NAMES).removeprefix("By ")]
        texts = [self._blocks[place].text for place in self._near]
        # Chinese sites often declare their own name, and say the writer's in words.
        for text in (text for text in texts if not text.isascii()):
            if found := _CHINESE_BYLINE.search(text if len(text) < _REACH else text[:_REACH]):
                return "; ".join(re.findall(r"\w+", found[found.lastindex or 0]))
        if names := [name for name in dict.fromkeys(declared) if name and "//" not in name and len(name) < _LINE]:
            return "; ".join(names)
        marked = [node.text() for place, node in self._noted if place in self._near and _names_author(node)]
        marked += [self._blocks[place].text for place in self._near if self._is_authors(self._blocks[place])]
        matches = [_BYLINE.search(text) for text in texts if len(text) < _LINE]
        matches += [_ONLY_A_NAME.fullmatch(" ".join(text.split())) for text in marked]
        return next(
            (found[1].strip() for found in matches if found and found[1].lower() not in ("by", "author", "作者")), None
        )

    def _is_authors(self, block: Block) -> bool:
        return block.kind != "heading" and "author" in self._boxes[block.box].name

    def _dates(self, url: str, fetched: float | None) -> Iterator[str | None]:
        """The most trusted first."""
        yield from map(date_in, self._declared.said("datePublished"))
        yield from (date_in(self._declared.meta[name][0]) for name in _DATE_NAMES if name in self._declared.meta)
        stamps: dict[int, str] = {}
        for place, node in self._noted:
            values = node.attributes
            if "datePublished" in (values.get("itemprop") or "") or node.tag == "time":
                stamps.setdefault(place, values.get("datetime") or values.get("content") or node.text()[:_LINE])
        lines = [(place, self._blocks[place]) for place in self._near if _is_line(self._blocks[place])]
        for place, block in lines:
            if not _NOT_PUBLISHED.match(block.text):
                yield date_in(stamps.get(place, "")) or date_in(block.text)
        yield date_in(url.partition("?")[0])
        if fetched is not None:
            yield from (relative_date_in(block.text, fetched) for _, block in lines if len(block.text) < _STAMP)
        yield from map(date_in, self._declared.said("dateCreated"))
        meta = self._declared.meta
        yield from (date_in(meta[name][0]) for name in meta if _DATE_NAME.search(name))
        for place, block in enumerate(self._blocks[self._headline : self._headline + 4 * _BELOW], self._headline):
            if _is_line(block) and (place in stamps or _PUBLISHED.search(block.text)):
                yield date_in(stamps.get(place, "")) or date_in(block.text)
        # A page that gives only the day of its last revision was published then in its present form.
        yield from (date_in(block.text) for _, block in lines if _REVISED.search(block.text))


def _is_line(block: Block) -> bool:
    """A date in a sentence, a table or code is what the page speaks of, and not its own."""
    if len(block.text) >= _LINE or block.text.endswith((".", "。")) or any(span[2] == "code" for span in block.spans):
        return False
    return block.kind != "code" and (block.kind not in ("heading", "row") or bool(_PUBLISHED.search(block.text)))


def _names_author(node: LexborNode) -> bool:
    return "author" in f"{node.attrs.get('class')} {node.attrs.get('itemprop')}"
