"""Blocks as Markdown.

The Markdown is CommonMark, with GitHub's tables, Pandoc's definition lists and TeX between dollars. Crawled text never
becomes raw HTML in it, nor a link of a scheme other than the web's.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from textwrap import dedent
from urllib.parse import quote

from focused.records.document import NOWHERE, Block, Span
from focused.records.urls import SCHEMES

_MARKUP = re.compile(r"[\\`*\[\]<|~$]|_(?:(?<!\w_)|(?![^\W_]))|&(?=#?\w+;)")
_LINE_START = re.compile(r"^(?:\d{1,9}(?=[.)](?: |$))|(?=[#>+=:-]))", re.MULTILINE)
_UNSAFE_IN_URL = re.compile(r"[^\w%/:?#@!&'*+,;=.~-]", re.ASCII)
_UNSAFE_IN_TEX = re.compile(r"<(?=[^ ])|\](?=[(\[:])|`|(?<!\\)\$")
_SAFE_TEX = {"<": "< ", "]": "] ", "`": "'", "$": r"\$"}
_BACKTICKS = re.compile("`+")
_EMPHASIS = {"strong": "**", "emphasis": "*"}
_NESTED_FIRST = {"link": 0, "strong": 1, "emphasis": 2, "code": 3, "tex": 4, "image": 5}


def markdown(blocks: Iterable[Block], keep_indent: bool = False) -> str:
    """Any run of blocks will do: an item whose parent is missing moves out, and a table's first row is its header."""
    pieces: list[str] = []
    open_now: list[tuple[str, str]] = []  # each quotation or item: its sign in `nesting`, and what its lines start with
    was_item = False
    for block, body in _bodies(blocks if keep_indent else map(dedented, blocks)):
        nesting = block.nesting
        is_item = block.kind == "item"
        if not nesting and not open_now and not is_item:
            pieces += ["\n\n", body]
            continue
        outer = nesting[:-1] if is_item else nesting
        kept = 0
        while kept < min(len(outer), len(open_now)) and open_now[kept][0] == outer[kept]:
            kept += 1
        # A list that does not start at 1 cannot interrupt a paragraph.
        is_tight = was_item and is_item and (block.level < 2 or kept < len(open_now))
        blank = "".join(start for _, start in open_now[:kept]).rstrip()
        open_now[kept:] = [(sign, "> " if sign == ">" else "") for sign in outer[kept:]]
        first = rest = "".join(start for _, start in open_now)
        if is_item:
            marker = f"{block.level}. " if block.level else "- "
            open_now.append(("-", " " * len(marker)))
            first, rest = first + marker, rest + " " * len(marker)
        pieces += ["\n" if is_tight else f"\n{blank}\n", first + body.replace("\n", f"\n{rest}")]
        was_item = is_item
    return "".join(pieces[1:])


def dedented(block: Block) -> Block:
    return block._replace(text=dedent("\n".join(block.text.splitlines()))) if block.kind == "code" else block


def _bodies(blocks: Iterable[Block]) -> Iterator[tuple[Block, str]]:
    for is_row, run in groupby(blocks, lambda block: block.kind == "row"):
        if not is_row:
            yield from ((block, body) for block in run if (body := _body(block)))
            continue
        rows: list[Block] = []
        for row in run:
            if rows and row.level <= rows[-1].level:
                yield rows[0], _table(rows)
                rows = []
            rows.append(row)
        yield rows[0], _table(rows)


def _body(block: Block) -> str:
    if block.kind == "code":
        fence = "`" * max(3, _longest_backticks(block.text) + 1)
        language = re.sub(r"[^\w+#-]", "", block.language)
        return "\n".join([fence + language, "\n".join(block.text.splitlines()).strip("\n"), fence])
    if block.kind == "formula":
        return f"$${_tex(block.text)}$$"
    text = _inline(block).strip()
    if block.kind == "heading":
        text = " ".join(text.split())
        return f"{'#' * min(max(block.level, 1), 6)} " + (text[:-1] + r"\#" if text.endswith(" #") else text)
    if "\n" in text:
        return "\\\n".join(_LINE_START.sub(r"\g<0>\\", line.strip()) for line in text.split("\n") if line.strip())
    text = _LINE_START.sub(r"\g<0>\\", text) if _LINE_START.match(text) else text
    return f": {text}" if block.kind == "definition" else text


def _table(rows: list[Block]) -> str:
    lines = [[cell.strip() for cell in _inline(row).replace("\n", " ").split("\t")] for row in rows]
    width = max(map(len, lines))
    lines[:1] = [lines[0] + [""] * (width - len(lines[0])), ["---"] * width]
    return "\n".join([f"| {' | '.join(cells)} |" for cells in lines])


def _inline(block: Block) -> str:
    if not block.spans:
        return _escaped(block.text)

    # Last the span to take first. An image takes up no text, so it goes before all that start there but its own link.
    def order(span: Span) -> tuple[int, int, int]:
        return span[0], -span[1] if span[1] > span[0] else -len(block.text) - 1, _NESTED_FIRST[span[2]]

    return _marked(block, 0, len(block.text), sorted(block.spans, key=order)[::-1], ())


def _marked(block: Block, place: int, limit: int, waiting: list[Span], inside: tuple[str, ...]) -> str:
    """The text from `place` to `limit`, with the spans that lie in it, which are taken off `waiting`."""
    text, result = block.text, list[str]()
    while waiting and waiting[-1][1] <= limit and (waiting[-1][0] < limit or place == limit or not inside):
        start, end, style, url, alt = waiting.pop()
        raw = text[start:end]
        start, end = start + len(raw) - len(raw.lstrip()), start + len(raw.rstrip())
        if start < place or style in inside or "\t" in text[start:end]:
            continue
        if style == "image":
            shown = f"![{_escaped(' '.join(alt.split()))}]({_url(url)})" if _is_web(url) else ""
        elif end < start or (style == "link" and (not _is_web(url) or (block.kind == "heading" and block.self_linked))):
            continue
        elif style == "code":
            shown = _code(text[start:end], block.kind == "row")
        elif style == "tex":
            shown = _inline_tex(text[start:end], block.kind == "row")
        elif style == "link":
            shown = _marked(block, start, end, waiting, (*inside, style))
            shown = shown and f"[{shown}]({_url(url)})"
        elif _can_emphasise(text, start, end, place if result else -1):
            shown = _EMPHASIS[style] + _marked(block, start, end, waiting, (*inside, style)) + _EMPHASIS[style]
        else:
            continue
        lead = _escaped(text[place:start])
        if lead.endswith("!") and shown.startswith("["):
            lead = lead[:-1] + r"\!"
        elif not lead and shown.startswith("`") and result and result[-1].endswith("`"):
            lead = " "  # two runs of backticks would join, and what they held would be Markdown
        result += filter(None, [lead, shown])
        place = end
    return "".join([*result, _escaped(text[place:limit])])


def _can_emphasise(text: str, start: int, end: int, last_end: int) -> bool:
    """CommonMark shows the stars as stars where they stand between punctuation and a letter."""
    if start in (end, last_end):
        return False
    opens = text[start].isalnum() or not text[max(start - 1, 0) : start].isalnum()
    return opens and (text[end - 1].isalnum() or not text[end : end + 1].isalnum())


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text) if _MARKUP.search(text) else text


def _code(text: str, in_table: bool) -> str:
    text = " ".join(text.split())
    if not text or (in_table and "\\|" in text):
        return _escaped(text)
    ticks, pad = "`" * (_longest_backticks(text) + 1), " " if "`" in text else ""
    return f"{ticks}{pad}{text.replace('|', chr(92) + '|') if in_table else text}{pad}{ticks}"


def _longest_backticks(text: str) -> int:
    return max(map(len, _BACKTICKS.findall(text))) if "`" in text else 0


def _inline_tex(text: str, in_table: bool) -> str:
    dollars = "$$" if text.startswith(("$$", "\\[")) else "$"
    tex = _tex(text[2:-2] if text.startswith(("$$", "\\")) else text[1:-1])
    return dollars + (tex.replace("\\|", r"\Vert ").replace("|", r"\vert ") if in_table else tex) + dollars


def _tex(tex: str) -> str:
    """Unescaped, yet harmless to a reader that knows no TeX: spaces, which TeX ignores, break up tags and links."""
    return _UNSAFE_IN_TEX.sub(lambda found: _SAFE_TEX[found[0]], " ".join(tex.split()))


def _is_web(url: str) -> bool:
    return url.startswith(SCHEMES) and not url.startswith(NOWHERE)


def _url(url: str) -> str:
    return _UNSAFE_IN_URL.sub(lambda found: quote(found[0], safe="", errors="replace"), url)
