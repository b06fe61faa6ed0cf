"""Telling the links and pages that log a user in or out, in English and Chinese."""

import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, unquote, urlsplit

from selectolax.lexbor import LexborHTMLParser

from focused.pages.html.reader import read_tree
from focused.records.document import NOWHERE

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[\u4e00-\u9fff]+")
_EXTENSION = re.compile(r"\.[a-z]{2,6}$", re.IGNORECASE)
_CHINESE_OUT = (
    r"(?:安全|立即|点击|點擊)?(?:退出|登出|注销|註銷|注銷)"
    r"(?:当前|當前)?(?:登[录錄陆陸入]|系[统統]|[账帐帳賬][号號户戶])?"
)
_OUT_IN_URL = re.compile(
    r"\b(?:user|member|do|ajax)?(?:log|login|sign) ?(?:me )?(?:out|off)\b"
    rf"|^(?:(?:user|member|do) )?(?:exit|quit|tuichu|zhuxiao|end session|{_CHINESE_OUT})$"
)
_OUT_ANCHOR = re.compile(
    rf"(?:secure )?(?:log|sign)[\s-]?(?:me )?(?:out|off)(?: (?:of|from)(?: \S+){{1,3}}|\W+\S+)?"
    rf"|exit|quit|{_CHINESE_OUT}(?:\s*[\[(（【].*)?",
    re.IGNORECASE,
)
_IN_URL = re.compile(
    r"(?:(?:special )?(?:user|member|wp|do|to|account|service) ?)?(?:log|sign) ?(?:in|on)(?: ?(?:page|form|required))?"
    r"|sso|authorize|denglu|登[录錄入]"
)
_LOGIN_HOSTS = ("login", "signin", "sso", "passport")
_ACTION_PARAMETERS = frozenset(["a", "act", "action", "do", "mod", "mode", "op", "page", "r", "route", "title"])
_ACCOUNT_PAGE = re.compile(r"regist|sign[-_]?up|passw|注册|密码", re.IGNORECASE)
SAYS_LOG_IN = re.compile(r"\b(?:log|sign)[\s_-]?(?:in|on)\b|登[录錄陆陸入]", re.IGNORECASE)
_DEMANDS_LOGIN = re.compile(
    r"(?:please|must|need to|have to) (?:be )?(?:log|sign)(?:ged|ed)?[ -]?in\b(?! to (?:comment|reply|post|leave))"
    r"|session (?:has )?(?:expired|timed out)|[请請要]先登[录錄陆入]|重新登[录錄陆入]"
    r"|登[录錄陆入](?:已?(?:过期|過期|超时|失效)|[后後](?:才[能可]以?|方可|可)?(?:查看|[访訪][问問]|浏览|阅读|继续))",
    re.IGNORECASE,
)
_LONGEST_NAME = 4  # in words. /how-to-log-out-of-windows is an article
_LONGEST_LOGIN_PAGE = 400


def is_logout(url: str, anchor: str = "") -> bool:
    """It leans to yes: a page too few costs less than the session."""
    if url.startswith("ftp:"):
        return False
    if _OUT_ANCHOR.fullmatch(re.sub(r"^[\W_]+|[\W_]+$", "", anchor[:200])):
        return True
    pieces = re.split(r"[/?&=;:!]", unquote(url.split("/", 3)[-1]))
    return any(len(name.split()) <= _LONGEST_NAME and _OUT_IN_URL.search(name) for name in map(_name, pieces))


def is_login_url(url: str) -> bool:
    first_label, *others = (urlsplit(url).hostname or "").split(".")
    return (first_label in _LOGIN_HOSTS and len(others) > 1) or any(map(_IN_URL.fullmatch, _actions(url)))


def is_account_url(url: str) -> bool:
    """A page that asks for a password even when the user is logged in."""
    return is_login_url(url) or any(map(_ACCOUNT_PAGE.search, _actions(url)))


def is_login_page(tree: LexborHTMLParser, html: str) -> bool:
    """It asks for a login, offers no way out, and has little else to say. An article may have a login box."""
    has_box = asks_for_password(tree)
    if not (has_box or _DEMANDS_LOGIN.search(html)) or offers_logout(tree):
        return False
    if has_box and any(SAYS_LOG_IN.search(node.text()) for node in tree.css("title, h1")):
        return True
    text = read_tree(tree, NOWHERE).text
    return len(text.encode()) < _LONGEST_LOGIN_PAGE and (has_box or bool(_DEMANDS_LOGIN.search(text)))


def asks_for_password(tree: LexborHTMLParser) -> bool:
    return tree.css_first("input[type=password i]") is not None


def offers_logout(tree: LexborHTMLParser) -> bool:
    for node in tree.css("a, button, form[action]"):
        target = node.attrs.get("href") or node.attrs.get("action") or ""
        if is_logout(f"///{target}", "" if node.tag == "form" else " ".join(node.text().split())):
            return True
    return False


def _actions(url: str) -> Iterator[str]:
    """What a URL asks for: the end of its path, or a parameter of the script that serves the whole site."""
    parts = urlsplit(url)
    values = [value for name, value in parse_qsl(parts.query) if name.lower() in _ACTION_PARAMETERS]
    for path in (unquote(parts.path), *values):
        yield _name(path.partition(";")[0].rstrip("/").rpartition("/")[2])


def _name(piece: str) -> str:
    """doLogout.php as "do logout"."""
    return " ".join(_WORD.findall(_EXTENSION.sub("", piece))).lower()
