"""The amounts on the visible page, each with what is said of it."""

from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import islice

from focused.features.deals.extraction import wording
from focused.features.deals.extraction.layout import Element, PageLayout
from focused.features.deals.extraction.money import Money, bare_amount, find_money
from focused.language.folding import HAS_HAN

MAX_MENTIONS = 2000
_LABEL_CHARACTERS = 30
_FAR = 300


@dataclass(frozen=True, eq=False)
class Mention:
    amount: Decimal
    sign: str
    start: int
    end: int
    element: Element
    label: str  # the words just before it
    after: str
    prose: int  # how much other text shares its line, in letters
    is_struck: bool
    names: str  # of the elements that hold little else

    @property
    def is_old(self) -> bool:
        if self.is_struck:
            return True
        old, now = wording.OLD_LABEL.search(self.label), wording.NOW_LABEL.search(self.label)
        if old or now:
            return bool(old and not (now and now.start() >= old.end()))
        return bool(wording.OLD_NAME.search(self.names))

    @property
    def is_aside(self) -> bool:
        """A fee, a saving, a threshold or a rate."""
        label = wording.ASIDE_BEFORE.search(self.label)
        is_overruled = label and wording.NOW_LABEL.search(self.label, label.end())
        return bool((label and not is_overruled) or wording.ASIDE_AFTER.match(self.after))


def find_mentions(layout: PageLayout) -> list[Mention]:
    """In page order."""
    text = layout.text
    found = list(islice(find_money(text, lambda start, end: layout.around(start, end).depth), MAX_MENTIONS))
    covered = {place for money in found for place in range(money.start, money.end)}
    for element in reversed(layout.elements):  # where the sign is a picture or comes from a style sheet
        if 1 < element.end - element.start <= 16 and len(found) < MAX_MENTIONS:
            own = text[element.start : element.end - 1]
            if own[0].isdigit() and (bare := bare_amount(own)) and bare.end == len(own):
                places = range(element.start, element.end - 1)
                if covered.isdisjoint(places) and wording.PRICE_NAME.search(element.names):
                    found.append(Money(bare.amount, "", places.start, places.stop))
                    covered.update(places)
    mentions, previous = [], 0
    for money in sorted(found, key=lambda money: money.start):
        if money.amount:
            mentions.append(_mention(layout, money, previous))
        previous = money.end
    return [_alone(each, mentions[max(at - 2, 0) : at + 3]) for at, each in enumerate(mentions)]


def _alone(mention: Mention, around: list[Mention]) -> Mention:
    """Templates name a price "old" in case there is a sale. With no other price beside it, it is the price."""
    if not wording.OLD_NAME.search(mention.names):
        return mention
    if any(0 < abs(each.start - mention.start) < _FAR and not each.is_aside for each in around):
        return mention
    return replace(mention, names=wording.OLD_NAME.sub("", mention.names))


def _mention(layout: PageLayout, money: Money, previous: int) -> Mention:
    element, text = layout.around(money.start, money.end), layout.text
    first, last = layout.line_at(money.start)[0], layout.line_at(money.end - 1)[1]
    label = text[max(first, previous, money.start - _LABEL_CHARACTERS) : money.start]
    if not label.strip() and first > previous:
        start, end = layout.line_at(first - 1)
        holder = layout.around(start, money.end)
        # A short line before it is a label if the two stand apart from the rest, or if it ends as labels do.
        if end - start <= _LABEL_CHARACTERS and (holder.start >= start or text[end - 1] in ":：价價"):
            label = text[max(start, previous) : end]
    after = text[money.end : last]
    if not after and last + 1 < element.end + (element.parent.end - element.end if element.parent else 0):
        start, end = layout.line_at(last + 1)
        after = text[start:end] if end - start <= 12 else ""
    inner = layout.around(money.end - 1, money.end)
    close = [each for each in inner.lineage(6) if each.end - each.start <= money.end - money.start + 12] or [element]
    is_struck = any(
        each.tag in ("del", "s", "strike") or "line-through" in each.style or "strike" in each.names
        for each in {*element.lineage(3), *close}
    )
    others = text[max(first, money.start - _FAR) : money.start] + text[money.end : min(last, money.end + _FAR)]
    prose = sum(map(str.isalpha, others)) + len(HAS_HAN.findall(others))  # a character says about two letters
    names = " ".join(each.names for each in close)
    return Mention(*money, element, label.strip(), after[:_LABEL_CHARACTERS], prose, is_struck, names)
