"""Telling the links that act on an account from those that only read, in English and Chinese.

A verb alone proves little: /posts/7/delete acts, and /docs/sql-delete.html is an article. So a name counts as a
command only if it is worded like one, and is certain only if the URL also says what to act on.
"""

import re
from collections.abc import Iterator
from enum import IntEnum
from urllib.parse import unquote, urlsplit

from selectolax.lexbor import LexborNode

from focused.language.folding import fold
from focused.pages.formats import decode, is_html
from focused.pages.html.reader import base_url
from focused.pages.markup import quick_tree
from focused.pages.sign_in import is_logout
from focused.records.page import Download, Page
from focused.records.urls import fingerprint, resolve


class Sign(IntEnum):
    """What the links to a URL say of it. Where they disagree, the highest holds. The store keeps the numbers."""

    FOREIGN = 0  # another site sent us there
    OTHER_METHOD = 1  # a script would send a POST or a DELETE. A plain link to the same URL may still read
    DOUBTED = 2  # as by "Cancel", which often just leads back to a page
    READS = 3
    MAY_ACT = 4
    ACTS = 5


def _any_of(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


# These seldom name a page.
_STRONG = _any_of(
    """delete del remove destroy erase wipe purge trash discard revoke deactivate terminate rollback revert undelete
    un(?:subscribe|sub|follow|friend|like|watch|block|ban|lock|pin|star|publish|link|bind|vote|mute|favou?rite)
    opt-?out upvote downvote voteup votedown markpatrolled toggle
    删除 删帖 删掉 删 移除 清空 清除 退订 撤销 撤回 解绑 解除绑定 拉黑 封禁 禁言 取关 销户
    shanchu yichu qingkong tuiding chexiao jiebang lahei"""
)
_WEAK = _any_of(
    """add cancel close disable enable activate reset clear empty subscribe follow like dislike vote rate fav
    favou?rite bookmark star flag block ban kick mute ignore hide dismiss lock pin sticky bump approve reject accept
    decline deny confirm publish restore undo mark patrol protect join leave quit buy pay checkout redeem claim
    transfer withdraw donate send resend invite set save edit move rename merge change switch suspend grant promote
    demote install uninstall restart reboot shutdown regenerate renew upgrade downgrade checkin thank enroll? rsvp
    取消 关闭 停用 禁用 启用 激活 重置 订阅 关注 点赞 赞 顶 踩 投票 收藏 举报 屏蔽 置顶 加精 锁定 审核 批准 同意 拒绝
    接受 确认 发布 恢复 标记 标为 设为 加入 加为 添加 加 退出 购买 支付 付款 兑换 领取 转账 提现 打赏 发送 签到 打卡
    报名 编辑 修改 监视 回退 注销
    quxiao dingyue guanzhu dianzan toupiao shoucang jubao pingbi zhiding qiandao goumai zhifu tianjia queren"""
)
# As often nouns: /archive/2020 reads, and /mail/7/archive does not.
_NOUNS_TOO = _any_of("archive report watch update complete done read seen spam resolve reopen submit create apply")
_COUNTABLE = _any_of(
    """account post comment message msg thread topic item user member friend file photo image order page entry record
    group forum board subscription membership newsletter notification profile password email mail session product task
    request invitation booking address card draft setting language lang theme favou?rite bookmark"""
)
_OBJECT = _any_of(
    f"""{_COUNTABLE}s? cart basket bag wishlist watchlist inbox history data plan money funds admin (?:to|from)list
    all my me this it now to from as read unread seen spam done id ajax do permanently selected
    此 该 本 这条 我的 全部 所有 一键 立即 马上 永久 彻底 点击 批量 到 为 已读 帖子? 主题 评论 回复 留言 消息 文章 页面?
    账[号户] 帐[号户] 订单 好友 用户 会员 购物车 记录 密码 文件 图片 地址 收货 小组 作者 他 她"""
)
_COMMAND = re.compile(
    rf"{_OBJECT}{{0,3}}(?:(?P<strong>{_STRONG})|{_WEAK})(?:{_OBJECT}|{_WEAK}|{_STRONG}){{0,4}}"
    rf"|{_NOUNS_TOO}{_OBJECT}{{1,3}}"
)
_STRONG_WORD, _VERB = re.compile(_STRONG), re.compile(f"{_STRONG}|{_WEAK}|{_NOUNS_TOO}")
_NOUN_TOO = re.compile(_NOUNS_TOO)
_PROSE = re.compile(_any_of("a an the how why what when your you of in on and or is vs with for"))
_LONGEST_COMMAND = 4  # in words

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[\u3400-\u9fff]+")
_EXTENSION = re.compile(r"\.[a-z0-9]{2,6}$", re.IGNORECASE)
_FILE = re.compile(r"\.(?:pdf|txt|md|jpe?g|png|gif|webp|svg|avif|mp[34]|webm|og[agv]|wav|m?js|css)$", re.IGNORECASE)
_ID = re.compile(r"\d+|(?=.*\d)[\w-]{8,}")
_OPAQUE = re.compile(r"(?<![^/])(?=[A-Za-z]*\d)(?=\d*[A-Za-z])[A-Za-z\d]{8,}(?![^/])")
_WIKI_TITLE = re.compile(r"[A-Z][a-z]+(?:_[^_]+)+")
# What follows one of these is the name of a page. After the second kind, only a name of several words is.
_SHELF = re.compile(
    _any_of("wiki docs? help faq kb manual reference guides? tutorials? glossary tags? categor(?:y|ies)")
)
_COLUMN = re.compile(_any_of("blogs? articles? news stories"))
_COMMAND_PARAMETER = re.compile(
    _any_of("a ac act action \\w+action cmd command do event f fn func m method mod mode op operation r route sa task")
)
_TEXT_PARAMETER = re.compile(_any_of("q s k kw wd query search keywords? terms? title page id tag name target from to"))
_TOKEN = re.compile(r"token|nonce|[cx]srf|formhash|sesskey|^(?:sesc|fkey|auth|authkey|postkey|mypostkey)$")
_CURSOR = re.compile(r"page|next|prev|continu|cursor|skip")

_METHOD_ATTRIBUTES = ("data-method", "data-turbo-method", "data-ajax-method", "data-request-method", "ujs-method")
_SENDING_ATTRIBUTE = re.compile(r"(?:data-)?hx-(?:post|put|patch|delete)|data-post")
_ASKS_FIRST = re.compile(r"confirm|are ?you ?sure|showDialog|确[定认]|確[定認]", re.IGNORECASE)
_READING_POST = re.compile(
    _any_of("search query list get fetch load find lookup filter details? data info content page feed graphql render")
)
_WRITING_BODY = re.compile(r"(?:^|[\"'=]|\\n)\s*mutation\b|\b_method\W{1,3}(?:delete|put|patch)", re.IGNORECASE)
_JSON_PAIR = re.compile(r'"(\w{1,20})"\s*:\s*"([^"]{1,40})"')


def sign_of_url(url: str, with_tokens: bool = True) -> Sign:
    """A site's scripts and search forms send its token with every request, so there it says nothing."""
    if url.startswith("ftp:"):
        return Sign.READS
    if is_logout(url):
        return Sign.ACTS
    parts = urlsplit(url)
    with_tokens = with_tokens and not _FILE.search(parts.path)  # a file's token only opens it
    pairs = [pair.partition("=")[::2] for pair in re.split("[&;]", parts.query) if pair]
    signs = [_sign_of_parameter(_unescaped(name), _unescaped(value), with_tokens) for name, value in pairs]
    sign = max([Sign.READS, *_signs_of_path(_unescaped(parts.path), bool(pairs)), *signs])
    return (
        Sign.ACTS if sign is Sign.MAY_ACT and ("@" in _unescaped(parts.query) or _OPAQUE.search(parts.path)) else sign
    )


def sign_of_post(url: str, body: bytes) -> Sign:
    """For a script's POST, which must say somewhere that it reads."""
    text = body[:4096].decode("utf-8", "replace")
    pairs = _JSON_PAIR.findall(text) or [pair.partition("=")[::2] for pair in text.split("&")]
    commands = [_unescaped(value) for name, value in pairs if _COMMAND_PARAMETER.fullmatch(name.lower())]
    if _WRITING_BODY.search(text) or any(_sign_of_parameter("action", each, False) > Sign.READS for each in commands):
        return Sign.ACTS
    words = _words(" ".join([url.split("/", 3)[-1], *commands]))
    reads = any(map(_READING_POST.fullmatch, words))
    return max(sign_of_url(url, with_tokens=False), Sign.READS if reads else Sign.MAY_ACT)


def signs_of_links(page: Page, download: Download | None) -> dict[int, Sign]:
    """By key, what the links' markup and words say. Their URLs are judged when they are fetched."""
    signs: dict[int, Sign] = {}
    if download and is_html(download):
        encoding, html = decode(download)
        tree = quick_tree(html)
        base = base_url(tree, page.url, encoding)
        for node in tree.css("a[href], area[href]"):
            if url := resolve(node.attrs.get("href") or "", base, encoding):
                key = fingerprint(url)
                signs[key] = max(signs.get(key, Sign.FOREIGN), _sign_of_element(node, url))
    return {link.key: signs.get(link.key) or _sign_of_anchor(link.anchor, link.url) for link in page.links}


def _sign_of_element(node: LexborNode, url: str) -> Sign:
    attributes = {name: value or "" for name, value in node.attributes.items()}
    methods = {attributes.get(name, "").strip().lower() for name in _METHOD_ATTRIBUTES}
    if methods - {"", "get"} or any(map(_SENDING_ATTRIBUTE.fullmatch, attributes)):
        return Sign.OTHER_METHOD
    handlers = [value for name, value in attributes.items() if name.endswith(("click", "mousedown"))]
    if any(map(_ASKS_FIRST.search, [*attributes, *handlers, attributes.get("class", "")])):
        return Sign.ACTS
    labels = [node.text(separator=" "), attributes.get("title"), attributes.get("aria-label")]
    labels += [image.attrs.get("alt") or image.attrs.get("title") for image in node.css("img")]
    if not any(label and label.strip() for label in labels):  # an icon
        names = " ".join(each.attrs.get("class") or "" for each in [node, *node.css("[class]")])
        labels = [word for word in _words(names) if _STRONG_WORD.fullmatch(word)]
    signs = {_sign_of_anchor(label, url) for label in labels if label} - {Sign.READS}
    return max(signs, default=Sign.READS)


def _sign_of_anchor(anchor: str, url: str) -> Sign:
    words, parts = _words(anchor[:200]), urlsplit(url)
    if not (match := _command(words)) and not (len(words) == 1 and words[0] in ("watch", "report")):
        return Sign.READS
    name = _words(_unescaped(parts.path.rstrip("/").rpartition("/")[2]))
    name += _words(_unescaped(parts.query)) if parts.query.startswith("title=") and "&" not in parts.query else []
    if set(words) <= set(name) or _FILE.search(parts.path):  # the page's name, which is judged with its URL
        return Sign.READS
    if not (match and match["strong"]):
        return Sign.DOUBTED
    # Such a URL may act whoever asks for it.
    return Sign.ACTS if parts.query or _OPAQUE.search(parts.path) else Sign.MAY_ACT


def _signs_of_path(path: str, has_query: bool) -> Iterator[Sign]:
    if _FILE.search(path):
        return
    names = [name for name in re.split(r"[/;:!]", path) if name]
    has_object = has_query or any(_ID.fullmatch(_EXTENSION.sub("", name)) for name in names)
    is_in_manual = path.endswith((".html", ".htm")) and any(_SHELF.fullmatch(name.lower()) for name in names)
    for place, name in enumerate(names):
        words, before = _words(_EXTENSION.sub("", name)), names[place - 1].lower() if place else ""
        follows_id, is_last = bool(_ID.fullmatch(before)), place == len(names) - 1
        is_on_shelf = _SHELF.fullmatch(before) or (_COLUMN.fullmatch(before) and len(words) > 1)
        is_title = _WIKI_TITLE.fullmatch(name) or (is_last and (is_on_shelf or is_in_manual))
        if not words or (is_title and not (has_query and _command(words))):
            continue
        match = _command(words)
        if (match and match["strong"]) or (_is_short(words) and _STRONG_WORD.fullmatch(words[0])):
            yield Sign.ACTS if has_object and (match or has_query) else Sign.MAY_ACT
        elif match:
            yield Sign.ACTS if follows_id else Sign.MAY_ACT
        elif _is_short(words) and has_object and _STRONG_WORD.fullmatch(words[-1]):
            yield Sign.MAY_ACT
        if follows_id and is_last and _NOUN_TOO.fullmatch("".join(words)):
            yield Sign.MAY_ACT


def _sign_of_parameter(name: str, value: str, with_tokens: bool) -> Sign:
    key, words = "".join(_words(name)), _words(value)
    if with_tokens and value and not _CURSOR.search(key):
        if _TOKEN.search(key):  # a word for a value may name a coin, or a term of a grammar
            return Sign.MAY_ACT if key == "token" and value.isalpha() else Sign.ACTS
        if key.endswith("hash"):
            return Sign.MAY_ACT
    if (match := _COMMAND.fullmatch(key)) and not _NOUN_TOO.fullmatch(thing := key.removesuffix("id")):
        # `add_to_cart` is a command, and `grant_id` may only name a grant.
        return Sign.ACTS if match["strong"] or (_words(name)[1:] and thing == key) else Sign.MAY_ACT
    if _COMMAND_PARAMETER.fullmatch(key):
        last = _words(value.rstrip("/").rpartition("/")[2])
        has_verb = _is_short(last) and any(_VERB.fullmatch(word) and not _NOUN_TOO.fullmatch(word) for word in last)
        if has_verb or _command(last) or "".join(last) in ("watch", "update", "submit", "create"):
            return Sign.ACTS
    if "/" in value and not value.startswith(("/", "http")) and key not in ("title", "target"):  # a route
        return max(_signs_of_path(value, has_query=False), default=Sign.READS)
    match = None if _TEXT_PARAMETER.fullmatch(key) else _command(words)
    return Sign.MAY_ACT if match and match["strong"] else Sign.READS


def _command(words: list[str]) -> re.Match[str] | None:
    return _COMMAND.fullmatch("".join(words)) if len(words) <= _LONGEST_COMMAND + 1 else None


def _is_short(words: list[str]) -> bool:
    return 0 < len(words) <= _LONGEST_COMMAND and not any(map(_PROSE.fullmatch, words))


def _words(text: str) -> list[str]:
    return [fold(word) for word in _WORD.findall(text)]


def _unescaped(text: str) -> str:
    """Older Chinese sites write their URLs in GBK."""
    try:
        return unquote(text, errors="strict")
    except UnicodeDecodeError:
        return unquote(text, "gb18030")
