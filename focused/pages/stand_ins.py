"""What a server sends with status 200 in the place of a page, told by its words, in English and Chinese."""

import re
from enum import Enum
from urllib.parse import unquote, urlsplit

from focused.language.folding import HAN
from focused.records import reasons
from focused.records.page import Page
from focused.records.urls import host_of


class StandIn(Enum):
    EMPTY = reasons.EMPTY_ANSWER
    CHALLENGE = reasons.CAPTCHA
    ERROR = reasons.ERROR_MESSAGE
    MAINTENANCE = reasons.MAINTENANCE
    RATE_LIMIT = reasons.RATE_LIMIT
    LOGIN = reasons.LOGIN_WALL
    PARKED = reasons.PARKED
    OTHER = reasons.ODD_ANSWER
    DETOUR = reasons.DETOUR


_SITE = r"(?:web ?site|site|server|service|system|page|wiki|forum|shop|store)"
_MESSAGES = {
    StandIn.CHALLENGE: r"(?:verify|verifying|confirm|prove)(?: that)? you(?: are|.re) (?:(?:a )?human|not a (?:ro)?bot)"
    r"|making sure you.re not a bot|are you a (?:robot|human)\?|checking (?:your browser|if the site connection)"
    r"|(?:complete|solve|enter) the (?:security check|captcha|characters)|just a moment(?:\.\.\.|…)|attention required!"
    r"|enable javascript and cookies|detected unusual traffic|you have been blocked|access denied$"
    r"|(?:human|bot|security) (?:verification|check)$"
    r"|[请請](?:先|您)?(?:[输輸]入|完成|[进進]行|通[过過]|[填点點]).{0,8}[验驗][证證]|(?:安全|人机|滑[动块]|访问)验证(?:中|$)"
    r"|[拖滑][动動].{0,6}滑[块塊]|(?:访问|请求|网络|环境)(?:行为)?(?:存在)?异常|正在(?:检查|检测|验证)您",
    StandIn.ERROR: r"error establishing a (?:database|redis) connection"
    r"|database (?:connection |query )?(?:error|failed)\W*(?:$|:)"
    r"|(?:could not|cannot|can.t|unable to|failed to) (?:connect to|access|select) "
    r"(?:the |local )?(?:database|mysql|server)"
    r"|too many connections|sqlstate\[|(?:fatal|parse) error ?: |warning ?: \w+(?:::\w+)?\(\)|traceback \(most recent"
    r"|there has been a critical error|(?:50\d )?(?:internal server error|bad gateway|gateway time-?out)\W*$"
    r"|service (?:temporarily )?unavailable\W*$|server error in '|whitelabel error page"
    r"|[数數][据據][库庫](?:[连連链]接|查询)?(?:失[败敗]|[错錯][误誤]|出错|异常)"
    r"|(?:无法|不能)连接(?:到)?数据库|连接数据库(?:失败|时?出错)"
    r"|(?:服务器|系统)(?:内部)?(?:错误|繁忙|开小差)",
    StandIn.MAINTENANCE: rf"(?:{_SITE} (?:is )?|we(?: are|.re) )(?:currently |temporarily )?"
    r"(?:(?:under|undergoing|performing|doing|(?:down|closed|offline) for) (?:\w+ ){0,2}maintenance"
    r"|temporarily unavailable)"
    r"|^(?:under|down for) maintenance|briefly unavailable for scheduled"
    r"|we(?:.ll| will) be (?:right back|back (?:soon|shortly))"
    r"|(?:网站|網站|系[统統]|服务器|站点|本站|论坛)(?:正在(?:进行)?(?:升级|[维維][护護])"
    r"|(?:升级|[维維][护護]){1,2}中|暂时关闭)",
    StandIn.RATE_LIMIT: r"too many requests|rate limit (?:exceeded|reached)"
    r"|you(?: are|.re| have been) (?:being )?rate.limited"
    r"|(?:[访訪][问問]|[请請]求|操作)(?:[过過][于於]|太|过)?(?:[频頻]繁|频率过[高快])",
    StandIn.LOGIN: r"(?:log|sign) ?in to (?:continue|view|see|access)"
    r"|you (?:must|need to) (?:be )?(?:log|sign)(?:ged|ed)? ?in"
    r"(?! to (?:comment|reply|post|leave))|session has expired"
    r"|[请請]先登[录錄入]|登[录錄入][后後](?:才能|可)?(?:查看|访问|继续)",
    StandIn.PARKED: r"domain(?: name)?(?: \S+)? (?:is|may be|has) (?:for sale|parked|expired)|buy this domain"
    r"|account has been suspended|welcome to nginx|域名(?:已经?|正在|可以)?(?:过期|到期|出售|转让)",
}
_PATTERNS = {kind: re.compile(words, re.IGNORECASE | re.MULTILINE) for kind, words in _MESSAGES.items()}
# Too common to mean anything, unless the page has lost its content too.
_HINT = re.compile(
    r"captcha|robot|maintenance|error|exception|unavailable|try again|password|\b(?:log|sign) ?in\b|loading|javascript"
    r"|[验驗][证證]|[维維][护護]|[错錯][误誤]|稍[后後候]|登[录錄入]|密[码碼]|加[载載]",
    re.IGNORECASE,
)
_DISCUSSES = re.compile(
    r"\b(?:how|why|what|fix\w*|guide|explain\w*|means?)\b|如何|怎[么样]|为什么|解决|原因|教程|什么是", re.I
)
_RETRACTS = re.compile(
    r"retract|withdr[ae]w|correction|taken down|(?:been|was|have) (?:removed|deleted|cancell?ed)"
    r"|撤[稿回销下]|更正|[删刪]除|取消",
    re.IGNORECASE,
)
_DETOUR = re.compile(
    r"(?:^|[/=_-])(?:maintenance|maint|offline|unavailable|sorry|captcha|challenge|antispider|blocked|suspendedpage"
    r"|50[0-4x]|weihu|维护)(?:\.\w{2,5})?(?:/(?:index\S{0,6})?)?$",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.!?。！？\n]")
_WORD = re.compile(rf"[{HAN}]{{1,2}}|[^\W{HAN}]+")
_OPENING = 1500  # characters: a message comes early
_LEAD_IN = 30  # characters, such as "Sorry, please"
_MESSAGE_WORDS, _FRAMED_MESSAGE_WORDS = 80, 25
FRAME_LINKS = 3


def count_words(text: str) -> int:
    """A Chinese word has two characters, on average. Long texts need no exact count."""
    return len(_WORD.findall(text[:20_000]))


def site_links(page: Page) -> set[int]:
    """The keys of the links to the page's own site, which make its frame."""
    host = host_of(page.url)
    return {link.key for link in page.links if host_of(link.url) == host}


def plainly_stands_in(page: Page) -> StandIn | None:
    """The page is a message and nothing else. An article may quote the same words."""
    if len(page.text) > _OPENING or page.page_type == "thread":
        return None
    if not (page.title or page.text.strip() or page.links):
        return StandIn.EMPTY
    most = _FRAMED_MESSAGE_WORDS if len(site_links(page)) >= FRAME_LINKS else _MESSAGE_WORDS
    if count_words(page.text) > most or _DISCUSSES.search(page.title):
        return None
    said = _opening(page)
    for kind, pattern in _PATTERNS.items():
        for match in pattern.finditer(said):
            before = _SENTENCE_END.split(said[: match.start()])[-1]
            if len(before.encode()) <= _LEAD_IN and not before.endswith(tuple("\"'“‘「")):
                return kind
    return None


def sounds_like(page: Page) -> StandIn | None:
    """The kind of message whose words the page has."""
    said = _opening(page)
    if _DISCUSSES.search(page.title):
        return None
    return next((kind for kind, pattern in _PATTERNS.items() if pattern.search(said)), None)


def hints_at_trouble(page: Page) -> bool:
    return bool(_HINT.search(_opening(page)))


def retracts(page: Page) -> bool:
    return bool(_RETRACTS.search(_opening(page)))


def _opening(page: Page) -> str:
    return f"{page.window_title}\n{page.title}\n{page.text[:_OPENING]}"


def is_detour(url: str) -> bool:
    """Whether it is the address of a page that says "not now"."""
    return bool(_DETOUR.search(unquote(urlsplit(url).path)))
