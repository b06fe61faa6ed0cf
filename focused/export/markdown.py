"""Pages as one Markdown document."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import quote

from focused.export.commonmark import markdown
from focused.export.parallel import for_each
from focused.export.rows import JudgedPage
from focused.language.display import printable
from focused.records.document import Block

_DETAILS = ("page_type", "author", "published", "language", "topics", "score", "keywords", "summary", "truncated")


def write_markdown(path: Path, pages: Iterable[JudgedPage]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(for_each(_written, pages))


def _written(page: JudgedPage) -> str:
    return printable("\n\n".join(filter(None, _document(page)))) + "\n\n"


def _document(page: JudgedPage) -> Iterator[str]:
    row = page.row()
    yield markdown([Block("heading", row["title"] or row["url"], level=1)])
    values = {name: ", ".join(row[name]) if isinstance(row[name], list) else row[name] for name in _DETAILS}
    details = [
        Block("item", " ".join(f"{name}: {value}".split()), nesting="-") for name, value in values.items() if value
    ]
    address = quote(row["url"], safe="%/:?#[]@!$&'()*+,;=")
    yield f"- url: <{address}>\n{markdown(details)}"
    yield "---"
    yield markdown(_under_title(page.page.content, row["title"]))


def _under_title(blocks: Iterable[Block], title: str) -> Iterator[Block]:
    """The first level is for the pages' titles."""
    for block in blocks:
        if block.kind != "heading":
            yield block
        elif block.text == title:
            title = ""
        else:
            yield block._replace(level=max(block.level, 2))
