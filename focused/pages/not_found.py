"""Soft 404s: error pages that are sent with status 200."""

import re

from focused.pages.stand_ins import count_words

_EDGE = r"[|:：–—_-]"
# "Not found" alone, or beside a site's name. An article about error 404 has more to say.
_MISSING = re.compile(
    rf"(?:^|{_EDGE})\s*(?:(?:oops|sorry|error|抱歉|对不起|很抱歉)\W*)*(?:404\W*)?(?:error\W*)?"
    r"(?:(?:(?:the|this|that) )?(?:page|file|article|product|content)? ?"
    r"(?:was |is |could |can)?(?:not (?:be )?found"
    r"|does(?: not|n.t) exist|no longer (?:exists|available))"
    r"|(?:您|你)?(?:要?(?:访问|訪問|查找)的)?(?:页面|頁面|网页|網頁|文章|商品|内容|信息)"
    r"(?:不存在(?:或已被?删除)?|未找到|没有找到|找不到了?|已被?删除)"
    rf"|找不到(?:该|此)?(?:页面|頁面|网页|網頁))[\s.!。！]*(?:$|{_EDGE}|\()",
    re.IGNORECASE,
)
_NUMBER = re.compile(rf"(?:^|{_EDGE})\s*(?:(?:oops|sorry|error)\W*)*404(?:\W*error)?[\s.!。！]*(?:$|{_EDGE}|\()", re.I)
# An error page speaks to its reader, about the page that they asked for.
_APOLOGY = re.compile(
    r"\byou(?: are|.re| were| have)? (?:looking for|requested|asked for|tried to|trying to)"
    r"|requested (?:url|page|resource)"
    r"|(?:could ?n.t|can.?n?.t|could not|unable to) find (?:that|this|the|what)|nothing (?:was found|here|to see)"
    r"|(?:this|that) page (?:does|is|has|may|was|could|can)|(?:back|return|go|try|visit)(?: to)? (?:the |our )?home"
    r"|(?:check|mistyped) the (?:url|address|spelling)|\boops\b|^(?:sorry|not found|page not found)\b"
    r"|[您你]要?所?(?:访问|訪問|查找|请求|找)的|(?:返回|回到|跳转到?)(?:网站)?(?:首页|首頁|主页|上一页)|页面(?:走丢|不见|丢失|飞)",
    re.IGNORECASE | re.MULTILINE,
)
_LONGEST_ERROR_PAGE = 600
_LONGEST_HEADING = 150
# With no more words than this a page has nothing of its own: when it says "not found", and when it only says 404.
_BESIDE_A_PHRASE, _BESIDE_A_NUMBER = 15, 3


def says_not_found(title: str, text: str) -> bool:
    """The title or first line only raises the question: a room may have the number 404. The rest must bear it out."""
    if len(text) >= _LONGEST_ERROR_PAGE:
        return False
    first_line = next((line for line in text.splitlines() if line != title), "")
    headings = [line[:_LONGEST_HEADING] for line in (title, first_line)]
    has_phrase = any(map(_MISSING.search, headings))
    if not has_phrase and not any(map(_NUMBER.search, headings)):
        return False
    rest = "\n".join(line for line in text.splitlines() if line not in title and not _is_only_the_error(line))
    has_own_words = count_words(rest) > (_BESIDE_A_PHRASE if has_phrase else _BESIDE_A_NUMBER)
    return not has_own_words or bool(_APOLOGY.search(rest))


def _is_only_the_error(line: str) -> bool:
    return bool(_MISSING.fullmatch(line) or _NUMBER.fullmatch(line))
