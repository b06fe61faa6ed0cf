"""Who wrote a page and when, as pages say it in words rather than in markup."""

import json
import re
from datetime import date

from selectolax.lexbor import LexborHTMLParser

from focused.language.folding import HAN

_NAME = f"[{HAN}]{{2,4}}"
_NOT_A_NAME = r"(?![来來]源|[时時][间間]|日期|[编編][辑輯]|[责責]|[摄攝]影|[报報][道導]|通[讯訊]|[实實][习習]|[发發]布)"
_WRITER = re.compile(rf"(?:作者|撰文|撰稿|(?<!\w)文)\s*[:：/／|｜丨]\s*{_NOT_A_NAME}(\w{{2,20}})(?![\w:：])")
_REPORTERS = re.compile(rf"[（(]\w{{0,8}}?[记記]者\s*((?:{_NOT_A_NAME}{_NAME}[ 、]*){{1,4}})[）)]")
_REPORTERS_APART = re.compile(rf"[记記]者[ :：]+((?:{_NOT_A_NAME}{_NAME}(?![\w:：，。])[ 、]*){{1,4}})")
_BYLINE_REACH = 300  # characters from either end of the text
_DATE = r"((?:19|20)\d\d)\s?[年./-]\s?(\d\d?)\s?[月./-]\s?(\d\d?)(?!\d)"
_DATELINE = re.compile(
    rf"(?:(?:[发發][布佈表](?:[时時][间間]|日期|[于於])|(?<!\w)(?:[时時][间間]|日期)(?=[:：])|published|posted)"
    rf"(?: on)?[\s:：]*{_DATE})|(?:{_DATE}日?\s*\d\d?:\d\d[\s:\d|]*[来來]源)",
    re.IGNORECASE,
)


def chinese_author(tree: LexborHTMLParser, text: str, guessed: str | None) -> str | None:
    """A guess from class names often takes a button's words along, so it stands only if the metadata says the same."""
    ends = f"{text[:_BYLINE_REACH]}\n{text[-_BYLINE_REACH:]}"
    if found := _WRITER.search(ends) or _REPORTERS.search(ends) or _REPORTERS_APART.search(ends):
        return "; ".join(re.findall(r"\w+", found[1]))
    declared = [node.attrs.get("content") or "" for node in tree.css("meta[name*=author i], meta[property*=author i]")]
    declared += [node.text() for node in tree.css('script[type="application/ld+json"]')]
    if guessed and any(guessed in each or json.dumps(guessed) in each for each in declared):
        return guessed
    found = _WRITER.search(visible_text(tree)) or _REPORTERS_APART.search(guessed or "")
    return "; ".join(re.findall(r"\w+", found[1])) if found else None


def dateline(text: str) -> str | None:
    """The first date that the page calls its date of publication."""
    found = _DATELINE.search(text)
    try:
        return date(*map(int, filter(None, found.groups()))).isoformat() if found else None
    except ValueError:
        return None


def visible_text(tree: LexborHTMLParser) -> str:
    """Strips the tree of its scripts. A copy would not do: the parser cannot clone every doctype."""
    tree.strip_tags(["script", "style", "template"])
    return " ".join(tree.body.text(separator=" ").split()) if tree.body else ""
