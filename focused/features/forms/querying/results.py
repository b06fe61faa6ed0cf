"""Reading the answer to a query: its results and its next page, or that it is empty or an error."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from focused.features.forms.markup.form import Form, Submission
from focused.features.forms.markup.reading import FormReader
from focused.features.forms.markup.safety import danger
from focused.features.forms.markup.wording import SEARCH
from focused.features.forms.reasons import PAGE_SAYS
from focused.features.forms.tables import Reply
from focused.language.folding import fold
from focused.pages.formats import is_html
from focused.records.page import Download, Link, Page
from focused.records.reason import Reason
from focused.records.urls import host_of, resolve

_EMPTY = re.compile(
    r"\b(?:no|0|zero) (?:\w+ ){0,2}(?:results?|match(?:es)?|hits|records?|items?|entries|documents?|\w+ found)\b"
    r"|\bnothing (?:was )?(?:found|match)|(?:not|n.t) (?:match|find|return|produce) any|\bresults?\W+0\b"
    r"|(?:没有?|未能?|无法?)(?:找|搜索?|查询?|检索)到|找不到|(?:没有|暂无|无)(?:任何)?(?:相关|符合|匹配|搜索|查询|结果|数据|记录)"
    r"|(?<!\d)0 ?[条个项篇]"
)
_ERROR = re.compile(
    r"\berror\b|\bexception\b|went wrong|\binvalid\b|too (?:short|many|common)|at least \d|\b(?:is|are) required"
    r"|please (?:enter|select|choose|specify|wait|log ?in|sign ?in)|\bexpired|try again later|captcha|\bunavailable"
    r"|出错|错误|异常|失败|请(?:输入|选择|先?登录|稍)|不能为空|不能少于|太短|频繁|过期|验证码|非法"
)
_NEXT = re.compile(r"(?:next(?: page| \d+| results)?|more results|older|下一?页|后一?页)\W*|[>›»→]")
_PAGE_NUMBER = re.compile(r"\W*(?:page |第 ?)?(\d{1,4})(?: ?页)?\W*")
_PAGER = re.compile(r"\W*(?:prev(?:ious)?|first|last|newer|上一?页|前一?页|首页|[末尾]页)?(?: page)?\W*")
_DIGITS = re.compile(r"\d+")
_MESSAGE_CHARACTERS, _OPENING_LINES = 200, 3
_FEW_LINKS = 2  # as many as a message may bring along, such as "back" and "help"
_LEAST_NEW_TEXT = 40
_LONGEST_SUMMARY = 600  # with more text than this for each link, the page holds the records itself


@dataclass(slots=True)
class ResultPage:
    reply: Reply
    reason: Reason | None = None
    links: list[Link] = field(default_factory=list)  # to results
    is_record: bool = False  # the page is a result itself
    views: set[int] = field(default_factory=set)  # links to the same search: other pages, orders and filters
    next: Submission | None = None
    forms: list[Form] = field(default_factory=list)


def is_result_address(url: str, form: Form) -> bool:
    """After a redirect. Some sites go straight to the record when there is only one."""
    parts = urlsplit(url)
    is_same = parts.path == urlsplit(form.action or "").path
    return is_same or bool(SEARCH.search(place := f"{parts.path}?{parts.query}".lower())) or "result" in place


def read_answer(
    page: Page, download: Download, form: Form, home: Page, typed: Iterable[str], number: int
) -> ResultPage:
    """`home` is the page that the form stands on: what both have is the site's frame. `number` counts from 1."""
    if not is_html(download):
        return ResultPage(Reply.RESULTS, is_record=True)
    reader, frame = FormReader(download), {link.key for link in home.links}
    own = [link for link in page.links if link.key not in frame and link.url != home.url]
    views = {link.key: link for link in own if _is_view(link, page.url, form)}
    links, lines = [link for link in own if link.key not in views], _own_lines(page, home)
    answer = ResultPage(Reply.EMPTY, views=set(views), forms=reader.forms())
    is_bare = len(links) <= _FEW_LINKS
    messages = _messages(lines if is_bare else lines[:_OPENING_LINES], typed, links)
    if any(map(_EMPTY.search, messages)):
        return answer
    if not links and len(lines) <= _OPENING_LINES and (error := next(filter(_ERROR.search, messages), None)):
        return replace(answer, reply=Reply.ERROR, reason=PAGE_SAYS(error))
    length = sum(map(len, lines))
    if not links and length < _LEAST_NEW_TEXT:
        return answer
    following = _next_link(reader, list(views.values()), number) or _next_button(answer.forms, form)
    is_record = length > _LONGEST_SUMMARY * len(links)
    return replace(answer, reply=Reply.RESULTS, links=links, is_record=is_record, next=following)


def _own_lines(page: Page, home: Page) -> list[str]:
    frame = set(map(str.strip, home.text.splitlines()))
    return [line for line in map(str.strip, page.text.splitlines()) if line and line not in frame]


def _messages(lines: list[str], typed: Iterable[str], links: list[Link]) -> list[str]:
    """Short lines, without the echo of the query. From the first result on, the words are the records' own."""
    messages, echoes = [], [fold(text) for text in typed if text]
    for line in lines:
        if any(link.anchor and line.startswith(link.anchor) for link in links):
            break
        if len(line) <= _MESSAGE_CHARACTERS:
            line = fold(line)
            for echo in echoes:
                line = re.sub(rf"(?<![a-z0-9]){re.escape(echo)}(?![a-z0-9])", "…", line, count=1)
            messages.append(line)
    return messages


def _is_view(link: Link, url: str, form: Form) -> bool:
    if host_of(link.url) != host_of(url):
        return False
    anchor, ours, theirs = fold(link.anchor), urlsplit(url), urlsplit(link.url)
    if _NEXT.fullmatch(anchor):
        return True
    is_near = theirs.path.startswith(_DIGITS.split(ours.path)[0]) or is_result_address(link.url, form)
    if anchor and is_near and (_PAGE_NUMBER.fullmatch(anchor) or _PAGER.fullmatch(anchor)):
        return len(anchor) < 4 or not anchor.isdigit()  # a year may be a title
    # One script may serve both searches and records, so the same path is not enough.
    names = {pair.partition("=")[0] for pair in theirs.query.split("&")}
    return theirs.path == ours.path and any(each.name in names for each in form.of_type("text", "search") if each.name)


def _next_link(reader: FormReader, views: list[Link], number: int) -> Submission | None:
    """A page keeps one link to each target, so "Next" may be known only as "2"."""
    views = [link for link in views if not link.nofollow]
    node = reader.tree.css_first("a[rel~=next]")
    declared = node and resolve(node.attrs.get("href") or "", reader.base, reader.encoding)
    found = [link for link in views if link.url == declared]
    found += [link for link in views if (at := _PAGE_NUMBER.fullmatch(fold(link.anchor))) and int(at[1]) == number + 1]
    found += [link for link in views if _NEXT.fullmatch(fold(link.anchor))]
    return Submission(found[0].url) if found else None


def _next_button(forms: list[Form], searched: Form) -> Submission | None:
    """The results of a POST are often paged by a form. It must go where the search went, and pass the same rule."""
    place = (searched.action or "").partition("?")[0]
    for form in forms:
        if form.action and form.action.partition("?")[0] == place and not danger(form):
            for button in form.of_type("submit", "image"):
                if _NEXT.fullmatch(fold(button.label)) and not button.is_disabled:
                    return form.submit({}, button)
    return None
