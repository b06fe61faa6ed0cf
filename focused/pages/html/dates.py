"""Dates as pages write them."""

import re
from datetime import UTC, date, datetime, timedelta

_MONTHS = (
    "jan|ene|gen", "feb|fév", "mar|mär", "apr|avr|abr", "may|mai|mag", "jun|juin|giu",
    "jul|juil|lug", "aug|aoû|ago", "sep|set", "oct|okt|ott|out", "nov", "dec|dez|déc|dic",
)  # fmt: skip
_MONTH_NUMBERS = {name: number for number, names in enumerate(_MONTHS, 1) for name in names.split("|")}
_MONTH, _YEAR = rf"({'|'.join(_MONTH_NUMBERS)})[a-zé]{{0,7}}\.?", r"((?:19|20)\d\d)"
_DATE = re.compile(
    rf"(?<![\d.]){_YEAR} ?[年년./-] ?(\d\d?) ?[月월./-] ?(\d\d?)(?!\d)"
    rf"|\b{_MONTH} (\d\d?)(?:st|nd|rd|th)?,? {_YEAR}"
    rf"|\b(\d\d?)(?:st|nd|rd|th|\.)?[ -](?:de |of )?{_MONTH},?[ -](?:de )?{_YEAR}"
    rf"|(?<![\d.])(\d\d?)([./-])(\d\d?)[./-]{_YEAR}(?!\d)"
)
_HAS_YEAR = re.compile(_YEAR)
_UNITS = {
    1: "秒 second sec", 60: "分钟 分鐘 minute min", 3600: "小时 小時 hour hr", 86_400: "天 day",
    604_800: "周 週 星期 week", 2_630_000: "月 month", 31_557_600: "年 year",
}  # fmt: skip
_SECONDS = {name: seconds for seconds, names in _UNITS.items() for name in names.split()}
_AGO = re.compile(rf"(?<![\d.])(\d{{1,2}}|\ban?|半) ?[个個]?({'|'.join(_SECONDS)})(?:s? ago\b|前)")
_NAMED_DAYS = {"刚刚": 0, "剛剛": 0, "just now": 0, "今天": 0, "today": 0, "昨天": 1, "yesterday": 1, "前天": 2}
_NAMED_DAY = re.compile(rf"({'|'.join(_NAMED_DAYS)})(?:(?:,| at)? ?\d\d?:\d\d|(?<!today)(?<!今天)$)")


def date_in(text: str) -> str | None:
    """The first, as an ISO date. With slashes the month goes first where it can, and with dots the day."""
    if not _HAS_YEAR.search(text) or not (found := _DATE.search(text.lower())):
        return None
    parts = [*filter(None, found.groups())]
    if found[1]:
        year, month, day = parts
    elif found[4]:
        month, day, year = parts
    elif found[7]:
        day, month, year = parts
    else:
        day, mark, month, year = parts
        if int(month) > 12 or (mark != "." and int(day) <= 12):
            day, month = month, day
    try:
        return date(int(year), _MONTH_NUMBERS.get(month) or int(month), int(day)).isoformat()
    except ValueError:
        return None


def relative_date_in(text: str, fetched: float) -> str | None:
    """Such as "3 hours ago", counted from the fetch. The day is that in UTC."""
    if found := _AGO.search(text := text.lower()):
        seconds = (int(found[1]) if found[1].isdecimal() else 0.5 if found[1] == "半" else 1) * _SECONDS[found[2]]
    elif found := _NAMED_DAY.search(text):
        seconds = _NAMED_DAYS[found[1]] * 86_400
    else:
        return None
    return (datetime.fromtimestamp(fetched, UTC) - timedelta(seconds=seconds)).date().isoformat()
