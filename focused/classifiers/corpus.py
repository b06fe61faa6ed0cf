"""Labelled pages to train on, from folders and from tables."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from focused.pages.analyser import Analyser
from focused.pages.files import read_page
from focused.records.errors import FocusedError
from focused.records.page import Page
from focused.records.terms import Terms
from focused.topics.fields import web_url
from focused.topics.lists import yes_or_no
from focused.topics.model import NO, YES, class_path
from focused.topics.tables import LABEL_HEADINGS, URL_HEADINGS, Line, Table, read_table

_PAGE_ENDINGS = ("", ".html", ".htm", ".xhtml", ".shtml", ".php", ".asp", ".aspx", ".jsp", ".txt", ".md")
_ROLES = {
    "label": (*LABEL_HEADINGS, "topic", "主题"),
    "text": ("text", "content", "body", "正文", "内容", "文本", "內容"),
    "title": ("title", "标题", "標題"),
    "file": ("file", "path", "filename", "file name", "文件", "路径"),
    "url": URL_HEADINGS,
}


@dataclass
class Corpus:
    pages: list[Terms] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # why, for each page that was


def read_corpus(sources: Sequence[Path], stored_page: Callable[[str], Page | None]) -> Corpus:
    """One folder holds a folder for each class. Of several folders, each is a class."""
    analyser, corpus, seen = Analyser(), Corpus(), set()
    for source in sources:
        found = _from_folder(source, len(sources) > 1) if source.is_dir() else _from_table(source, stored_page)
        for where, label, page in found:
            terms = analyser.terms(page.title, page.text) if page else None
            if terms is None or not class_path(label):
                corpus.left_out.append(f"{where} {'has no class' if terms else 'has no page to read'}")
            elif not len(terms.ids):
                corpus.left_out.append(f"{where} has no words")
            elif (mark := (class_path(label), hash(terms.to_bytes()))) in seen:  # a copy would flatter the measures
                corpus.left_out.append(f"{where} repeats another")
            else:
                seen.add(mark)
                corpus.pages.append(terms)
                corpus.labels.append(class_path(label))
    answers = {label: yes_or_no(label) for label in set(corpus.labels)}
    if None not in answers.values():
        corpus.labels = [YES if answers[label] else NO for label in corpus.labels]
    return corpus


def _from_folder(folder: Path, is_class: bool) -> Iterator[tuple[str, str, Page | None]]:
    for path in sorted(folder.rglob("*")):
        *above, name = path.relative_to(folder).parts
        # A browser saves a page's pictures and frames in a folder beside it.
        if path.is_file() and name[0] != "." and not any(each[0] == "." or each.endswith("_files") for each in above):
            label = "/".join([folder.resolve().name, *above] if is_class else above)
            yield str(path), label, read_page(path)[1] if path.suffix.lower() in _PAGE_ENDINGS else None


def _from_table(path: Path, stored_page: Callable[[str], Page | None]) -> Iterator[tuple[str, str, Page | None]]:
    table = read_table(path, _ROLES)
    if "label" not in table.columns or len(table.columns) < 2:
        raise FocusedError(f"{path} needs a header with the column label, and one of text, file and url")
    for line in table.lines:
        if any(line.cells[table.width :]):
            raise table.error(line, "it has more cells than the header: put a text with a separator in quotes")
        yield f"{path}, line {line.number},", table.cell(line, "label"), _page(table, line, stored_page)


def _page(table: Table, line: Line, stored_page: Callable[[str], Page | None]) -> Page | None:
    title, text, file, url = (table.cell(line, role) for role in ("title", "text", "file", "url"))
    if file and not text:
        return read_page(table.path.parent / Path(file.replace("\\", "/")).expanduser())[1]
    if url and "text" not in table.columns:
        try:
            return stored_page(web_url(url))
        except ValueError as error:
            raise table.error(line, str(error)) from None
    return Page.of_text(url, title, text)
