"""Rules that take one value from a page."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from cssselect import SelectorError
from parsel import Selector

from focused.records.errors import FocusedError

Rule = Callable[[Selector], Any]


def css(query: str) -> Rule:
    """The text of the first match, or its `::attr(name)`."""
    return _checked(lambda part: first_text(part.css(query)), f"the CSS selector {query!r}")


def xpath(query: str) -> Rule:
    """The text of the first match. In a card, start with a dot."""
    return _checked(lambda part: first_text(part.xpath(query)), f"the XPath {query!r}")


def regex(pattern: str) -> Rule:
    """The first group of the first match in the HTML, scripts included."""
    return _checked(lambda part: part.re_first(pattern), f"the regular expression {pattern!r}")


def first_text(found: Sequence[Selector]) -> str | None:
    if not found:
        return None
    text = found[0].get() if isinstance(found[0].root, str) else found[0].xpath("string()").get("")
    return " ".join(text.split())


def _checked(rule: Rule, what: str) -> Rule:
    """A mistake shows when the spider is loaded, and not once for every page."""
    try:
        rule(_BLANK)
    except (SelectorError, ValueError, re.error) as error:
        raise FocusedError(f"{what} is not valid: {error}") from None
    return rule


_BLANK = Selector("<p></p>")
