"""Counters and clocks that say what they are."""

import re
from datetime import UTC, date, datetime

from focused.pages.fingerprints import CLOCK, DATE
from focused.pages.html.dates import date_in

_NUMBER = r"\d[\d,.]{0,15} ?[kKmMw万]?\+?"
_MOMENT = rf"(?:{DATE}(?:(?:[ t,]{{1,2}}| at ){CLOCK})?|{CLOCK}|[\d.]{{1,20}} ?(?:ms|s|seconds?|秒)\b)"
_COUNTED = r"(?:点击|點擊|阅读|閱讀|浏览|瀏覽|访问|訪問|人气|查看|访客|点赞|评论)(?:数|量|次数|率)?"
_ANYWHERE = re.compile(
    r"(?:last (?:updated?|modified|edited)|^updated|generated|rendered|today is|(?:current|server) time"
    r"|(?:更新|修改|编辑|生成)(?:于|时间|日期)|最[后近]更新|当前时间|今天是|现在是)"
    rf"(?: on| at| in)?[:： ]{{0,3}}{_MOMENT}"
    rf"|(?:{_COUNTED}|\b(?:(?:page ?)?views|hits|reads|clicks))[ ]?[:：][ ]?{_NUMBER}",
    re.IGNORECASE,
)
# In a sentence these may be the news. A deadline has round seconds, and a stamp has any.
_IN_A_LABEL = re.compile(
    rf"(?:{_COUNTED}|\b(?:views|hits|reads))[ (（]{{0,2}}{_NUMBER} ?[次人]?(?![^\W\d])"
    rf"|(?<![\d,.]){_NUMBER} ?(?:(?:views?|hits|reads|likes?|comments?)\b|[次人条]?{_COUNTED}(?!\w))"
    r"|\b(?:\d{1,3}|an?) (?:second|minute|hour|day|week|month|year)s? ago\b|just now|刚刚"
    r"|\d{1,3} ?(?:秒|分钟|小时|天|周|个月|年)前(?!\w)"
    rf"|^{DATE}[ t,]{{1,2}}\d\d?:\d\d:(?!00|59)\d\d\S{{0,12}}(?: utc| gmt)?$",
    re.IGNORECASE,
)
_ANY_MOMENT = re.compile(f"{DATE}|{CLOCK}|星期.", re.IGNORECASE)
LONGEST_LABEL = 160  # bytes


def is_label(text: str) -> bool:
    return len(text.encode()) <= LONGEST_LABEL and not text.endswith(tuple(".!?。！？"))


def without_stamps(text: str) -> str:
    """It takes a block's text."""
    rest = _ANYWHERE.sub("", text)
    return (_IN_A_LABEL.sub("", rest) if is_label(text) else rest).strip()


def is_clock(old: str, old_time: float, new: str, new_time: float) -> bool:
    """Each time it showed the day on which it was fetched. Within one day, that may be an event's changed hour."""
    days = date_in(old), date_in(new)
    if not is_label(new) or days[0] == days[1] or _ANY_MOMENT.sub("", old) != _ANY_MOMENT.sub("", new):
        return False
    fetched = [datetime.fromtimestamp(time, UTC).date() for time in (old_time, new_time)]
    are_today = (
        day and abs((date.fromisoformat(day) - today).days) <= 1 for day, today in zip(days, fetched, strict=True)
    )
    return all(are_today) and new_time - old_time > 12 * 3600
