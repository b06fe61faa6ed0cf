"""Pages as one Markdown document. It has their headings, lists, tables and code, and none of their markup."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from focused.export.rows import JudgedPage
from focused.language.display import printable
from focused.pages.readable import main_content
from focused.pages.workers import bounded
from focused.records.page import Download

_MARKUP = re.compile(r"[\\`*\[\]<|~$]|(?<!\w)_|_(?!\w)|&(?=#?\w+;)|^[#>+=-]")
_DETAILS = ("author", "published", "language", "topics", "score", "keywords", "summary", "truncated")


def write_markdown(path: Path, pages: Iterable[JudgedPage]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(printable("\n\n".join(filter(None, _document(page)))) + "\n\n" for page in pages)


def _document(page: JudgedPage) -> Iterator[str]:
    row = page.row()
    yield f"# {_escape(row['title'] or row['url'])}"
    values = {name: ", ".join(row[name]) if isinstance(row[name], list) else row[name] for name in _DETAILS}
    details = [f"- {name}: {_escape(str(value))}" for name, value in values.items() if value]
    address = quote(row["url"], safe="%/:?#[]@!$&'()*+,;=")
    yield "\n".join([f"- url: <{address}>", *details])
    yield "---"
    try:
        blocks = bounded(_article, page.stored.download(), row["text"])
    except Exception:  # as for its row: one page never stops an export
        blocks = []
    yield from blocks or map(_escape, row["text"].splitlines())


def _article(download: Download | None, text: str) -> list[str]:
    """Nothing for a thread, a document, or a page whose body was pruned."""
    content = main_content(download)
    return list(_blocks(content.body)) if content and content.text == text else []


def _blocks(parent: Any) -> Iterator[str]:
    """From trafilatura's tree, whose elements are named as in TEI."""
    yield _escape(parent.text or "")
    for element in parent:
        raw = _raw(element)
        if element.tag == "head":
            level = re.search(r"[2-6]", element.get("rend", ""))  # the first level is for the pages' titles
            yield f"{'#' * int(level[0] if level else 2)} {_escape(raw)}"
        elif element.tag == "list":
            yield "\n".join(_items(element, ""))
        elif element.tag == "table":
            yield _table(element)
        elif element.tag == "code":
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", raw))])
            yield "\n".join([fence, raw.strip("\n"), fence])
        elif element.tag == "quote":
            yield f"> {_escape(raw)}"
        elif element.tag == "div":
            yield from _blocks(element)
        else:
            yield from map(_escape, raw.splitlines())
        yield _escape(element.tail or "")


def _items(element: Any, indent: str) -> Iterator[str]:
    for item in element:
        yield f"{indent}- {_escape(_raw(item, without='list'))}"
        for inner in item.findall("list"):
            yield from _items(inner, f"{indent}  ")


def _table(element: Any) -> str:
    rows = [[_escape(_raw(cell)) for cell in row] for row in element if len(row)]
    if not rows:
        return _escape(_raw(element))
    width = max(map(len, rows))
    lines = [rows[0] + [""] * (width - len(rows[0])), ["---"] * width, *rows[1:]]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _raw(element: Any, without: str = "") -> str:
    parts = [element.text or ""]
    for child in element:
        edge = "\n" if child.tag in ("lb", "p", "item", "cell", "head") else ""
        parts += ["" if child.tag == without else _raw(child), edge, child.tail or ""]
    return "".join(parts)


def _escape(text: str) -> str:
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", _MARKUP.sub(r"\\\g<0>", " ".join(text.split())))
