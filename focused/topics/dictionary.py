"""A topic's own words: one a line, or in jieba's format, where a frequency and a part of speech may follow."""

import re
from pathlib import Path

from focused.pages.files import read_text
from focused.topics.tables import plain
from focused.topics.topic import Topic

_TAG = "a[dgn]?|[bcefhijklopqsxy]|d[fg]?|eng|m[gq]?|n(?:g|rfg|rt?|[stwz])?|r[grz]?|tg?|u[dgjlvz]?|v[dginq]?|zg?"
_NOT_ASCII = r"[^\x00-\x7f]"
# A lone letter is more often part of a name, as in 维生素 c.
_TAGGED = re.compile(rf"(.+?) \d+ (?:{_TAG})|(.*{_NOT_ASCII}) (?=[nv]|\w\w)(?:{_TAG})")
_COLUMNS = re.compile(r"(.+?) *(?:\t|[,;，] *)(?:\d+(?:[\s,;，]+[a-zA-Z]+)?|" + _TAG + ")")
_COUNTED = re.compile(r"(.+) \d+")
_BETWEEN = re.compile(r"[，、；;\t]|, |(?<=[^\x00-\x7f]),")
_HEADINGS = ("word", "words", "term", "terms", "词", "词语")


def read_dictionary(topic: Topic) -> list[str]:
    if topic.dictionary is None:
        return []
    typed = read_text(Path(topic.dictionary).expanduser()).splitlines()
    lines = [re.sub(r"[^\S\t]+", " ", line.replace('"', "").partition(" #")[0]).strip("\ufeff\t ,;") for line in typed]
    lines = [line for line in lines if line and not line.startswith(("#", "```"))]
    if lines and plain(re.split(r"[\t,;，]", lines[0])[0]) in _HEADINGS:
        del lines[0]
    # The 14 of 小米 14 is a frequency only in a file that shows itself to be jieba's.
    is_jiebas = any(map(_TAGGED.fullmatch, lines)) or all(map(_COUNTED.fullmatch, lines))
    return sorted({word.strip() for line in lines for word in _BETWEEN.split(_entry(line, is_jiebas))} - {""})


def _entry(line: str, is_jiebas: bool) -> str:
    if match := _COLUMNS.fullmatch(line) or _TAGGED.fullmatch(line):
        return next(filter(None, match.groups()))
    counted = _COUNTED.fullmatch(line) if is_jiebas else None
    return counted[1] if counted and not counted[1][-1].isascii() else line
