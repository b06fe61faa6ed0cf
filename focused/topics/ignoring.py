"""The entries of `ignore`. Each is a CSS selector if it reads as one, and otherwise a regular expression."""

import re
from collections.abc import Iterable

_TAGS = (
    "a|abbr|address|article|aside|b|blockquote|body|button|caption|center|cite|code|dd|del|details|div|dl|dt|em"
    "|figcaption|figure|font|footer|form|h[1-6]|header|i|ins|label|li|main|mark|marquee|nav|ol|output|p|pre|section"
    "|small|span|strong|sub|summary|sup|table|tbody|td|tfoot|th|thead|time|tr|ul"
)
_QUALIFIER = r"(?:[.#:][^\W\d][\w-]*+(?:\([^()]*+\))?|\[[a-z][\w-]*+(?:[~|^$*]?=[^\]]*+)?\])"
_COMPOUND = rf"(?:(?:{_TAGS}|\*)(?![\w-]){_QUALIFIER}*+|{_QUALIFIER}++)"
_SELECTOR = re.compile(rf"{_COMPOUND}(?:(?:\s*[>+~,]\s*|\s+){_COMPOUND})*+")


def is_selector(entry: str) -> bool:
    return _SELECTOR.fullmatch(entry) is not None


def patterns_in(entries: Iterable[str]) -> list[str]:
    """Slashes around an entry make it one in any case."""
    others = (each for each in entries if not is_selector(each))
    return [each[1:-1] if len(each) > 2 and each[0] == each[-1] == "/" else each for each in others]
