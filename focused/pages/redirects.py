"""Where a page sends its reader by itself: with a refresh, or with a script that is read and never run."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from focused.pages.directives import Directives
from focused.records.urls import fingerprint, resolve

_AT_ONCE = 1  # seconds, too few to read anything
_FEW_CHARACTERS, _NOTICE_CHARACTERS = 30, 400
_LONGEST_SCRIPT, _MOST_TARGETS = 5000, 10  # a longer script is a program, which only a browser can follow
_NOTICE = re.compile(
    r"redirect|forward|\bmoved\b|click here|please wait|loading|javascript|\bseconds\b"
    r"|跳[转轉]|重定向|[转轉]向|[迁遷]移|稍[候等]|加[载載]|正在|点击这里|點擊這裡|秒[后後]",
    re.IGNORECASE,
)
_COMMENT_OR_STRING = re.compile(
    r"""/\*.*?(?:\*/|\Z)|//[^\n]*|("(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|`[^`]*+`?)""", re.DOTALL
)
_STRING = r"""(?:"[^"\n]*"|'[^'\n]*'|`[^`$]*`)"""
_LOCATION = r"(?<![\w$.])(?<!var )(?<!let )(?<!const )(?:(?:window|document|top|self|parent)\.){0,2}location"
_ORIGIN = rf"""{_LOCATION}\.(?:origin|protocol\s*\+\s*["']//["']\s*\+\s*{_LOCATION}\.host)\s*\+\s*"""
_OWN_PARTS = rf"(?:\s*\+\s*{_LOCATION}\.(?:search|hash))*"
# The address must be whole: "/find?q=" + word is none.
_GO = re.compile(
    rf"(?:{_LOCATION}(?:(?:\.href|\.pathname)?\s*=|\.(?:replace|assign)\s*\()|window\.navigate\s*\()\s*"
    rf"(?:{_ORIGIN})?({_STRING}|[\w$]++){_OWN_PARTS}(?!\s*[+.(\[])"
)
_CONSTANT = re.compile(rf"(?<![\w$.])([\w$]+)\s*=\s*({_STRING})(?!\s*[+.])")
_CONDITION = re.compile(r"\b(?:if|switch|catch|while)\b|\?|&&|\|\||click|submit|change")
_FUNCTION, _RUNS_ITSELF = re.compile(r"\bfunction\b|=>"), re.compile(r"setTimeout|load|ready|Loaded|\}\s*\)\s*\(")
_ESCAPE = re.compile(r"\\(?:u([\da-f]{4})|x([\da-f]{2})|(.))", re.IGNORECASE)


class Onward(NamedTuple):
    redirect: str | None  # if the page has nothing else to say
    urls: list[str]  # its links, if it is kept as a page


def onward(tree: LexborHTMLParser, said: Directives, url: str, base: str) -> Onward:
    """May take the scripts out of the tree, so read those first."""
    scripted = {target: is_certain for target, is_certain in _scripted(tree, base) if not _is_same(target, url)}
    refresh = said.refresh if said.refresh and not _is_same(said.refresh.url, url) else None
    if not (refresh or scripted):
        return Onward(None, [])
    tree.strip_tags(["script", "style", "template"])
    text = " ".join(tree.body.text(separator=" ").split()) if tree.body else ""
    if refresh and (refresh.seconds <= _AT_ONCE or (said.redirect and len(text) < _NOTICE_CHARACTERS)):
        return Onward(refresh.url, [refresh.url])
    is_bare = len(text.encode()) < _FEW_CHARACTERS or (len(text) < _NOTICE_CHARACTERS and bool(_NOTICE.search(text)))
    urls = [refresh.url] if refresh else []
    urls += [target for target, is_certain in scripted.items() if is_certain or is_bare][:_MOST_TARGETS]
    if is_bare and len(set(urls)) == 1 and all(scripted.values()) and _has_no_other_link(tree, urls[0], base):
        return Onward(urls[0], urls)
    return Onward(None, urls)


def _is_same(first: str, second: str) -> bool:
    return fingerprint(first) == fingerprint(second)


def _has_no_other_link(tree: LexborHTMLParser, target: str, base: str) -> bool:
    nodes = tree.css("a[href], area[href], frame[src], iframe[src]")
    urls = (resolve(node.attrs.get("href") or node.attrs.get("src") or "", base) for node in nodes)
    return all(url is None or _is_same(url, target) or _is_same(url, base) for url in urls)


def _scripted(tree: LexborHTMLParser, base: str) -> Iterator[tuple[str, bool]]:
    """Each address that a script may go to, and whether it does so for every visitor."""
    for node in tree.css("script:not([src]), body[onload]"):
        source = node.text() if node.tag == "script" else node.attrs.get("onload") or ""
        if len(source) > _LONGEST_SCRIPT or not ("location" in source or "navigate" in source):
            continue
        if not (node.attrs.get("type") or "script").strip().lower().endswith(("script", "module")):
            continue
        code, logic = _COMMENT_OR_STRING.sub(lambda match: match[1] or " ", source), _COMMENT_OR_STRING.sub("", source)
        is_certain = not _CONDITION.search(logic) and (not _FUNCTION.search(logic) or _RUNS_ITSELF.search(code))
        constants = _CONSTANT.findall(code)
        for value in _GO.findall(code):
            for string in [value] if value[0] in "\"'`" else [each for name, each in constants if name == value]:
                if target := resolve(_ESCAPE.sub(_unescaped, string[1:-1]), base):
                    yield target, bool(is_certain)


def _unescaped(match: re.Match[str]) -> str:
    return match[3] or chr(int(match[1] or match[2], 16)).encode(errors="replace").decode()
