"""Amounts and currencies, as shops write them. A line break in a text is the edge of an element."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import NamedTuple
from urllib.parse import urlsplit

from price_parser import Price

_CODES = (
    "USD EUR GBP CNY JPY HKD TWD SGD AUD CAD NZD CHF SEK NOK DKK PLN CZK HUF RON BGN HRK RUB UAH BYN KZT TRY ILS AED "
    "SAR EGP ZAR NGN KES INR PKR IDR MYR THB VND PHP KRW BRL MXN ARS CLP COP PEN"
)
_SIGNS = {code: code for code in _CODES.split()} | {
    sign: code
    for code, signs in {
        "USD": "$ ＄ US$ 美元", "EUR": "€ euro euros Euro 欧元", "GBP": "£ ￡ 英镑", "CNY": "¥ ￥ 元 RMB 人民币",
        "JPY": "円 日元", "HKD": "HK$ 港元 港币", "TWD": "NT$", "SGD": "S$", "AUD": "A$ AU$", "CAD": "C$ CA$ CDN$",
        "NZD": "NZ$", "BRL": "R$", "MXN": "MX$", "PLN": "zł", "CZK": "Kč", "HUF": "Ft", "RON": "lei Lei", "BGN": "лв",
        "HRK": "kn Kn", "RUB": "₽ руб р.", "UAH": "₴ грн", "KZT": "₸", "TRY": "₺ TL", "ILS": "₪", "INR": "₹ Rs Rs.",
        "IDR": "Rp", "MYR": "RM", "THB": "฿ บาท", "VND": "₫ đ", "PHP": "₱", "KRW": "₩ 원", "SEK": "kr kr.",
        "SAR": "ر.س", "AED": "د.إ", "NGN": "₦", "CHF": "Fr.", "PEN": "S/",
    }.items()
    for sign in signs.split()
}  # fmt: skip
_DOLLARS = {"ca": "CAD", "au": "AUD", "nz": "NZD", "sg": "SGD", "hk": "HKD", "tw": "TWD", "mx": "MXN", "ar": "ARS"}
_BY_REGION = {
    "USD": _DOLLARS | {"cl": "CLP", "co": "COP"},
    "CNY": {"jp": "JPY", "ja": "JPY", "tw": "TWD", "hk": "HKD"},
    "SEK": {"dk": "DKK", "da": "DKK", "no": "NOK", "nb": "NOK", "is": "ISK"},
    "INR": {"pk": "PKR", "lk": "LKR", "np": "NPR"},
    "RUB": {"by": "BYN"},
}
_SHARED_SIGNS = frozenset(["$", "＄", "¥", "￥", "元", "kr", "kr.", "Rs", "Rs.", "руб", "р."])
_WRITTEN_FIRST = frozenset(["USD", "GBP", "CNY", "INR", "BRL", "CHF", "IDR", "MYR", "TWD", "HKD", "AUD", "CAD"])

_LETTER = "[A-Za-zÀ-žЀ-ӿ]"
_SIGN = re.compile(
    "|".join(
        re.escape(sign) + (f"(?!{_LETTER})" if re.match(_LETTER, sign[-1]) else "")
        for sign in sorted(_SIGNS, key=len, reverse=True)
    )
)
_WHOLE = r"\d{1,2}(?:,\d\d)+,\d{3}(?!\d)|\d{1,3}(?:(?:\n?[.,]\n?|[ '’])\d{3}(?!\d)){1,3}|\d{1,10}"
# Cents often have an element of their own, with no point before them.
_NUMBER = rf"(?P<whole>{_WHOLE})(?:(?:\n?[.,]\n?|\n(?=\d\d(?:\n|$| ?[^\w\s%.,])))(?P<cents>\d\d?))?(?!\d)"
_AMOUNT = _NUMBER + r"(?:\n?[.,]\n?[-–—]{1,2})?(?:\s?(?P<unit>[万萬亿億千]))?"
_AFTER_SIGN = re.compile(rf"\s?(?>{_AMOUNT})(?! ?[%折])")
# Where these signs are at home, a space ends the number: $19 100% cotton.
_AFTER_UNSPACED_SIGN = re.compile(_AFTER_SIGN.pattern.replace("[ '’]", "['’]"))
_BEFORE_SIGN = re.compile(rf"(?<!\d)(?<!\d[.,]){_AMOUNT}\s?\Z")
_BARE = re.compile(_AMOUNT)
_CENTS_AFTER_SIGN = re.compile(r"\n?(\d\d)(?=\n|$)")
_UNITS = {"千": 10**3, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
_PLAIN = re.compile(r"\d{1,12}(?:\.\d{1,20})?")
_LOOK_BACK = 24


class Money(NamedTuple):
    amount: Decimal
    sign: str  # as written; empty if there was none
    start: int
    end: int


def find_money(text: str, closeness: Callable[[int, int], int] = lambda _start, _end: 0) -> Iterator[Money]:
    """Every amount with a currency. A sign between two numbers takes the one that `closeness` ranks higher."""
    taken = 0
    for sign in _SIGN.finditer(text):
        start, end = sign.span()
        if start < taken or (start and re.match(_LETTER * 2, text[start - 1 : start + 1])):
            continue
        left = _BEFORE_SIGN.search(text, max(taken, start - _LOOK_BACK), start)
        after = _AFTER_UNSPACED_SIGN if sign[0] in "$£¥￥" else _AFTER_SIGN
        right = None if sign[0] in "元円원" else after.match(text, end)
        if left and right and sign[0] == "€" and not left["cents"] and (cents := _CENTS_AFTER_SIGN.match(text, end)):
            taken = cents.end()  # 19€99
            yield Money(_amount(left) + Decimal(cents[1]) / 100, sign[0], left.start(), taken)
            continue
        if left and right:
            to_left = closeness(left.start(), end), text[start - 1] != "\n", text[start - 1] != " "
            to_right = closeness(start, right.end()), text[end] != "\n", text[end] != " "
            if to_left > to_right or (to_left == to_right and _SIGNS[sign[0]] not in _WRITTEN_FIRST):
                right = None
        if right:
            taken = right.end()
            yield Money(_amount(right), sign[0], start, taken)
        elif left:
            taken = end
            yield Money(_amount(left), sign[0], left.start(), end)


def bare_amount(text: str) -> Money | None:
    """The first number in a text that is known to be a price."""
    match = _BARE.search(text)
    return match and Money(_amount(match), "", *match.span())


def read_money(value: object) -> Money | None:
    """The price in a field. In a plain number, a point is the decimal point, as in schema.org."""
    text = "" if value is None or isinstance(value, bool) else " ".join(str(value)[:500].split())
    if _PLAIN.fullmatch(text):
        amount = Decimal(text)
        return Money(round(amount, 2) if len(text.partition(".")[2]) > 3 else amount, "", 0, len(text))
    return next(find_money(text), None) or (None if text.startswith("-") else bare_amount(text))


def currency_of(sign: str | None, region: str = "") -> str | None:
    """The ISO code. The region settles signs that countries share."""
    sign = (sign or "").strip()
    code = _SIGNS.get(sign) or (sign.upper() if re.fullmatch("[A-Za-z]{3}", sign) else None)
    if code and sign in _SHARED_SIGNS:
        return _BY_REGION[code].get(region, code)
    return "CNY" if code == "RMB" else code


def may_be_in(sign: str, currency: str | None) -> bool:
    """For a sign that a user typed: $ may be any dollar, and no sign any currency."""
    code = currency_of(sign)
    return code in (None, currency) or (
        code is not None and sign in _SHARED_SIGNS and currency in _BY_REGION[code].values()
    )


def region_of(url: str, language: str) -> str:
    """The country of the domain, or else of the page's language."""
    ending = (urlsplit(url).hostname or "").rpartition(".")[2]
    if len(ending) == 2 and ending.isalpha() and ending != "co":
        return ending
    language = language.lower().replace("_", "-")
    return "" if language == "ar" else language.rpartition("-")[2]  # Arabic is not Argentina


def _amount(match: re.Match[str]) -> Decimal:
    whole = match["whole"].replace("\n", "")
    if match["unit"] and not match["cents"]:  # 1.288万 has no thousands
        amount = Price.fromstring(whole, decimal_separator=".").amount or Decimal()
    else:
        amount = Decimal(re.sub(r"\D", "", whole) + (f".{match['cents']}" if match["cents"] else ""))
    return Decimal(int(amount * _UNITS[match["unit"]])) if match["unit"] else amount
