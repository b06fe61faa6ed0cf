"""What a product's name says about which product it is."""

import re
from dataclasses import dataclass
from decimal import Decimal

from focused.features.deals.offer import Offer
from focused.language.folding import HAN, fold

_UNITS = {
    spelling: (unit, Decimal(factor))
    for unit, factor, spellings in [
        ("gb", 1, "gb"), ("gb", 1024, "tb"), ("ml", 1, "ml 毫升"), ("ml", 1000, "l 升 litre liter"), ("g", 1, "g 克"),
        ("g", 1000, "kg 千克 公斤"), ("g", 500, "斤"), ("oz", 1, "oz"), ("oz", 16, "lb lbs"), ("mm", 1, "mm 毫米"),
        ("mm", 10, "cm 厘米"), ("inch", 1, 'inch inches " ” 英寸 寸'), ("w", 1, "w 瓦"), ("mah", 1, "mah 毫安"),
        ("hz", 1, "hz"), ("pack", 1, "pack packs pk pcs count ct 件 只 支 个 包 瓶 盒 罐 袋"),
    ]
    for spelling in spellings.split()
}  # fmt: skip
_QUANTITY = re.compile(
    rf"(?<![a-z\d.])(\d{{1,6}}(?:\.\d{{1,3}})?)[ -]?({'|'.join(sorted(_UNITS, key=len)[::-1])})(?![a-z\d])"
)
_REWRITES = [
    (re.compile(r"(?<![a-z\d])\d{1,2}(?:gb?)? ?[+/] ?(\d+) ?([gt])b?(?![a-z])"), r" \1\2b "),  # memory + storage
    (re.compile(r"(?<![a-z\d])\d{1,2} ?gb ram"), " "),
    (re.compile(r"(?<![a-z\d])(32|64|128|256|512)g(?![a-z\d])"), r" \1gb "),
    (re.compile(r"(?<![a-z\d])[45]g(?![a-z\d])|【[^】]{0,20}(?:包邮|补贴|自营|免息|优惠)[^】]{0,20}】"), " "),
    (re.compile(r"(?:pack|set) of (\d+)"), r"\1 pack"),
    (re.compile(r"(?<=[a-z\d])\+"), " plus "),
    (re.compile(r"(?<=\d)(pro|max|plus|ultra)"), r" \1 "),
]
# Each makes another product of the same name.
_EDITIONS = re.compile(
    r"(?<![a-z])(?:pro|max|plus|ultra|mini|lite|air|se|fe|xl|xs|ii|iii|iv|refurbished|renewed|used|bundle|case|cover"
    r"|protector|replacement|strap)(?![a-z])|青春版|二手|翻新|套装|壳|保护套|膜"
)
_COLOURS = {"black": "黑", "white": "白", "blue": "蓝", "red": "红", "green": "绿", "silver": "银", "gold": "金"}
_COLOURS |= {"grey": "灰", "gray": "灰", "pink": "粉", "purple": "紫", "yellow": "黄"}
_COLOUR = re.compile(rf"\b(?:{'|'.join(_COLOURS)})\b|[{''.join(_COLOURS.values())}]色")
_FILLER = re.compile(
    r"\b(?:the|a|an|and|with|for|new|official|genuine|free|shipping|sale)\b|官方|正品|旗舰店|包邮|新款|新品|全新"
)


@dataclass(frozen=True, slots=True)
class Signature:
    brand: str
    model: str
    variant: frozenset[str]  # storage, pack size and edition: equal in any two names of one product
    codes: frozenset[str]  # the parts with digits, such as 1000xm5
    measures: dict[str, frozenset[object]]  # a name may leave these out, but may not contradict them
    words: frozenset[str]


def signature(offer: Offer) -> Signature:
    brand, name = fold(offer.brand or ""), fold(offer.name)
    for pattern, replacement in _REWRITES:
        name = pattern.sub(replacement, name)
    measures: dict[str, frozenset[object]] = {}
    for number, spelling in _QUANTITY.findall(name):
        unit, factor = _UNITS[spelling]
        measures[unit] = measures.get(unit, frozenset()) | {(Decimal(number) * factor).normalize()}
    if colours := _COLOUR.findall(name):
        measures["colour"] = frozenset(_COLOURS.get(colour, colour[0]) for colour in colours)
    variant = {f"{value}{unit}" for unit in ("gb", "pack") for value in measures.pop(unit, ())} - {"1pack"}
    name = _FILLER.sub(" ", _COLOUR.sub(" ", _QUANTITY.sub(" ", name)))
    # Letters before a number are a word of their own, so that WH-1000XM5 is WH1000XM5, and Mate 60 is Mate60.
    parts = re.findall(rf"\d[a-z\d]*(?:\.\d+)?|[^\W\d_{HAN}]+|[{HAN}]+", f"{name} {brand}")
    codes = {part for part in parts if part[0].isdigit()}
    series = {letters + code for letters, code in re.findall(r"(?<![a-z\d])([a-z]{1,2})-?(\d[a-z\d]*)", name)}
    measures |= {"series": frozenset(series)} if series else {}
    words = {word for part in parts if part not in codes for word in _words(part)}
    model = re.sub(r"[\W_]", "", fold(offer.model or ""))
    variant.update(_EDITIONS.findall(name))
    return Signature(re.sub(r"\W", "", brand), model, frozenset(variant), frozenset(codes), measures, frozenset(words))


def _words(part: str) -> list[str]:
    """Chinese as pairs of characters: brands and series are in no dictionary."""
    if re.match(f"[{HAN}]", part):
        return [part[at : at + 2] for at in range(max(len(part) - 1, 1))]
    return [part.removesuffix("s") or part]
