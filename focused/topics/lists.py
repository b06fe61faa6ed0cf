"""Lists of seeds and of labels."""

import re
from collections.abc import Iterator, Mapping
from os.path import isfile
from pathlib import Path
from typing import Any, TypeGuard

from focused.records.errors import FocusedError
from focused.records.urls import fingerprint
from focused.topics.fields import is_url, split_places, urls_in, web_url
from focused.topics.tables import LABEL_HEADINGS, URL_HEADINGS, Line, Table, plain, read_table

_YES = ("yes", "y", "true", "1", "1.0", "relevant", "positive", "是", "相关", "相關")
_NO = (
    "no",
    "n",
    "false",
    "0",
    "0.0",
    "irrelevant",
    "not relevant",
    "negative",
    "否",
    "不是",
    "不相关",
    "无关",
    "不相關",
)
_LIST_ENDINGS = (".txt", ".csv", ".tsv", ".xlsx", ".xls", ".ods")
_SITE = re.compile(r"(?:(?:[\w-]+\.)+[^\W\d_]{2,}|\d+(?:\.\d+){3})(?::\d+)?(?=[/?]|$)")
_LIST_MARK = re.compile(r"^(?:[-*•]\s+|\d+[.)]\s+|\d+、)")
_AFTER_ADDRESS = re.compile(r"[\s，；、（]|[,;](?=\s|$)|。$")
_BETWEEN_WORDS = re.compile(r"[，、；;]|, |(?<!\d)(?<!\b[A-Za-z]),")  # 2,4-D and N,N-dimethyl are one each
_BETWEEN_DOMAINS = re.compile(r"[\s,;，、；]+")
_LABEL_LAST = re.compile(r"(.*[^\s,;，；|])[\s,;，；|]+((?:not )?[^\s,;，；|]+)")


def yes_or_no(text: str) -> bool | None:
    return True if plain(text) in _YES else False if plain(text) in _NO else None


def is_list_file(place: str, folder: Path = Path()) -> bool:
    """seeds.txt is a file even if it is missing, and example.org/seeds.txt is not."""
    if is_url(place):
        return False
    if isfile(folder / Path(place).expanduser()):  # noqa: PTH113 - Path.is_file raises for a long name
        return True
    return place.lower().endswith(_LIST_ENDINGS) and not ("/" in place and _SITE.match(place))


def as_typed(values: Mapping[str, Any], folder: Path = Path()) -> dict[str, Any]:
    """The fields of a topic file or a spider, where several items may share one pair of quotes."""
    parted = dict(values)
    for names, between in (
        (("keywords", "negative_keywords"), _BETWEEN_WORDS),
        (("allowed_domains", "blocked_domains"), _BETWEEN_DOMAINS),
    ):
        for name in names:
            if _are_texts(items := values.get(name)):
                parted[name] = [part for item in items for part in between.split(item)]
    return with_seed_lists(parted, folder)


def with_seed_lists(values: Mapping[str, Any], folder: Path = Path()) -> dict[str, Any]:
    """The values, with their URLs bare, and each file among `seeds` replaced by the URLs in it."""
    found = dict(values)
    for name in values.keys() & {"seeds", "examples", "negative_examples"}:
        try:
            places = split_places(values[name])
        except ValueError:
            continue  # validation says what is wrong
        if _are_texts(places):
            found[name] = [each for place in places for each in _places(place, folder, name == "seeds")]
    return found


def _are_texts(value: Any) -> TypeGuard[list[str]]:
    return isinstance(value, list | tuple) and all(isinstance(each, str) for each in value)


def _places(typed: str, folder: Path, is_seed: bool) -> list[str]:
    if is_seed and "://" not in typed and is_list_file(typed, folder):
        return read_urls(folder / Path(typed).expanduser())
    parts = [part for part in re.split(r"[，；]|[,;]\s+", typed) if part.strip()]
    if len(parts) > 1 and (is_seed or "://" in typed):
        return [each for part in parts for each in _places(part.strip(), folder, is_seed)]
    return _in_cell(typed) if "://" in typed else [typed.removesuffix("。")]


def _in_cell(cell: str) -> list[str]:
    """Where one URL has a cell to itself, a space is part of it."""
    urls = urls_in(cell)
    return [cell] if not urls or (len(urls) == 1 and cell.startswith(f"{urls[0]} ") and urls[0][-1] != "/") else urls


def read_urls(path: Path) -> list[str]:
    table = read_table(path, {"url": URL_HEADINGS})
    return list(dict.fromkeys(url for _, urls in _with_urls(table) for url in urls))


def read_labels(path: Path) -> dict[str, bool]:
    """In a table with a header, a row whose label is blank has not been judged yet."""
    table = read_table(path, {"url": URL_HEADINGS, "label": LABEL_HEADINGS})
    if table.width < 2:
        table = Table(path, {}, [_split_label(line) for line in table.lines], 0)
    labels: dict[int, tuple[str, bool, int]] = {}
    for line, (url, *_) in _with_urls(table):
        if (relevant := _label(table, line)) is not None:
            _, earlier, number = labels.setdefault(fingerprint(url), (url, relevant, line.number))
            if earlier != relevant:
                raise table.error(line, f"{url} has the opposite label on line {number}")
    if not labels:
        raise FocusedError(f"{path} has no labels: put yes or no beside each URL, or after the file's name")
    return {url: relevant for url, relevant, _ in labels.values()}


def _split_label(line: Line) -> Line:
    if len(line.cells) > 1:
        return line
    text = line.cells[0].partition(" #")[0].strip()
    first, rest = [*re.split(r"[\s,;，；|]+", text, maxsplit=1), ""][:2]
    if yes_or_no(first) is not None:
        return Line(line.number, [first, rest])
    found = _LABEL_LAST.fullmatch(re.sub(r"(?i)\bnot relevant$", "no", text))
    return Line(line.number, list(found.groups())) if found else line


def _label(table: Table, line: Line) -> bool | None:
    others = [cell for cell in line.cells if cell and not _addresses(cell)]
    typed = list(filter(None, [table.cell(line, "label")])) if "label" in table.columns else others
    answers = {yes_or_no(cell) for cell in typed} - {None}
    if len(answers) > 1:
        raise table.error(line, "it says both yes and no: give the columns the headings url and label")
    if typed and not answers:
        raise table.error(line, f"a label is yes or no, not {typed[-1][:40]!r}")
    return answers.pop() if answers else None


def _with_urls(table: Table) -> Iterator[tuple[Line, list[str]]]:
    """Words above the first URL are a title. Below it they are a mistake, which must not pass unseen."""
    begun = False
    for line in table.lines:
        if "url" in table.columns and table.width > 1:
            if not (cell := table.cell(line, "url")):
                continue
            if any(line.cells[table.width :]):
                raise table.error(line, "it has more cells than the header: put a URL with a separator in quotes")
            found = _in_cell(cell) if is_url(cell) else _addresses(cell)
        else:
            found = [address for cell in line.cells for address in _addresses(cell)]
            found = list(filter(is_url, found)) or (found if len(line.cells) == 1 else found[:1])
        if not found and (begun or table.width > 1):
            raise table.error(line, f"{' '.join(line.cells).strip()[:60]!r} has no URL")
        try:
            urls = list(map(web_url, found))
        except ValueError as error:
            raise table.error(line, str(error)) from None
        if urls:
            begun = True
            yield line, urls
    if not begun:
        raise FocusedError(f"{table.path} has no URL")


def _addresses(cell: str) -> list[str]:
    """A URL may have words around it. One without a scheme comes first, or after a Chinese colon."""
    if cell.startswith("#"):
        return []
    cell = re.sub(r"\[[^\]]*\]\((\S+)\)", r"\1", _LIST_MARK.sub("", cell).partition(" #")[0])
    if urls := urls_in(re.sub(r"(?<!\w)(['`])(\S+)\1", r"\2", cell)):
        return urls
    words = [word.strip("<>\"'“”") for word in _AFTER_ADDRESS.split(cell.rpartition("：")[2].strip()) if word]
    sites = [word for word in words if _SITE.match(word)]
    return sites if sites == words else [word for word in words[:1] if word in sites]
