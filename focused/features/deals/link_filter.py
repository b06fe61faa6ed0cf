"""Which of a shop's links are worth following: not carts, logins, or the same shelf in another order."""

import re
from urllib.parse import parse_qsl, unquote, urlsplit

from focused.features.deals.extraction.wording import BUY
from focused.records.page import Link

_SERVICES = (
    r"(?:add[-_]?to[-_]?|shopping[-_]?|view[-_]?|my[-_]?)?(?:cart|basket|wish[-_]?list|account|compare)|check[-_]?out"
    r"|(?:log|sign)[-_]?(?:in|out|on|off|up)|register|passport|warenkorb|panier|carrito|gouwuche|购物车"
)
# Whole segments only: /golf-cart and /baskets are shelves.
_SERVICE_PATH = re.compile(rf"(?:^|/)(?:{_SERVICES})(?:\.\w+)?(?:/|$)", re.IGNORECASE)
_SERVICE_HOST = re.compile(r"(?:cart|checkout|login|signin|passport|accounts?)\.[^.]+\.")
_ACTION_KEYS = frozenset(["action", "act", "route", "controller", "do", "main_page"])
_SERVICE_WORDS = re.compile(
    r"(?:my |your |view |shopping )?(?:cart|account|wish ?list)|check ?out|(?:log|sign) ?(?:in|out|up)|register"
    r"|(?:我的)?(?:[购購]物[车車]|[订訂][单單]|[账帳][户戶号號])|[请請]?登[录錄入]|(?:免费)?[注註][册冊]|去?[结結]算",
    re.IGNORECASE,
)
_FACET = re.compile(
    r"(?:product_list_)?(?:sort\w*|order(?:_?by)?|dir|view|display|mode|limit|per_?page|page_?size)|psort|currency"
    r"|(?:filter|facet|refine|attr|pref[nv])[\w.\[\]-]*|(?:colou?r|size|brand|rating|material)s?(?:\[\d*\])?"
    r"|(?:m(?:in|ax)_?)?price\w*|in_?stock|availability",
    re.IGNORECASE,
)
_TURNS_PAGE = re.compile(r"\W*(?:\d{1,4}|next(?: page)?|(?:load|show) more|下一?[页頁])?\W*", re.IGNORECASE)
_PAGE_KEYS = ("page", "p", "pg", "pn", "pageno", "pagenumber", "start", "offset")


def is_worth_following(link: Link, page_url: str) -> bool:
    parts = urlsplit(link.url)
    query = parse_qsl(parts.query)
    if _SERVICE_PATH.search(unquote(parts.path)) or _SERVICE_HOST.match(parts.netloc):
        return False
    if any(_SERVICE_PATH.search(value if key.lower() in _ACTION_KEYS else key) for key, value in query):
        return False
    if _SERVICE_WORDS.fullmatch(link.anchor.strip(" ()0123456789")) or (query and BUY.fullmatch(link.anchor)):
        return False
    # The way to the next page often spells out the order that the shelf has anyway.
    if _TURNS_PAGE.fullmatch(link.anchor) and any(k.lower() in _PAGE_KEYS and v not in ("0", "1") for k, v in query):
        return True
    here = urlsplit(page_url)
    facets = {pair for pair in query if _FACET.fullmatch(pair[0])} - set(parse_qsl(here.query))
    # On the way to another shelf, one facet may be what names it: /shop?brand=acme.
    return len(facets) <= (parts.path != here.path)
