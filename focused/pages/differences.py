"""Which differences between two versions of a page are worth reporting. In doubt, one is."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

from focused.language.alignment import gaps
from focused.pages.fingerprints import (
    CLOCK,
    digest_of,
    has_price,
    has_same_text,
    is_whole_article,
    share_kept,
    shown_likelihoods,
)
from focused.pages.html.dates import date_in
from focused.pages.stamps import LONGEST_LABEL, is_clock, is_label, without_stamps
from focused.records.document import EXCLUDED, LIKELY
from focused.records.event import Edit
from focused.records.page import Page

_BESIDE_CONTENT = 3  # blocks: a deadline or a price there may have been taken for a byline
_MOST_PAIRS = 2500  # that are tried for their likeness
_ALIKE, _SMALL_BOX = 0.3, 0.2
_FIGURE, _CLOCK = re.compile(r"\d(?:[\d,]{0,16}\d)?"), re.compile(CLOCK)


class Version(NamedTuple):
    page: Page
    fetched_at: float


class _Line(NamedTuple):
    text: str = ""
    compared: str = ""  # without what the user ignores
    place: int = 0
    is_watched: bool = False
    is_template: bool = False
    is_row: bool = False
    is_link: bool = False


def differs(old: Page, new: Page) -> bool:
    """In anything that is stored and shown."""
    names = ("title", "window_title", "blocks", "added", "marks", "noindex", "published", "author", "description")
    links = ([link.key for link in page.links] for page in (old, new))
    return any(getattr(old, name) != getattr(new, name) for name in names) or next(links) != next(links)


def edits_between(old: Version, new: Version, ignored: Sequence[str] = ()) -> list[Edit]:
    """`ignored` are the user's patterns."""
    if old.page.reading != new.page.reading and not old.page.boxes and has_same_text(old.page, new.page):
        return []
    before, after = _lines(old.page, ignored), _lines(new.page, ignored)
    pairs = [
        (gone, come)
        for gone, come in _pairs(before, after)
        if (gone.is_watched or come.is_watched)
        and not gone.is_template
        and without_stamps(gone.compared) != without_stamps(come.compared)
        and not is_clock(gone.compared, old.fetched_at, come.compared, new.fetched_at)
    ]
    rotating = _rotating_places(pairs, after)
    return [_edit(gone, come, rotating) for gone, come in pairs]


def all_edits(old: Page, new: Page) -> list[Edit]:
    """Of the content, with its counters and clocks."""
    before, after = ([line for line in _lines(page, None) if line.is_watched] for page in (old, new))
    return [Edit(gone.text, come.text) for gone, come in _pairs(before, after)]


def _lines(page: Page, ignored: Sequence[str] | None) -> list[_Line]:
    likelihoods, masked = shown_likelihoods(page), dict(page.masked if ignored is not None else ())
    template = {at for at, likelihood in page.overruled if likelihood == EXCLUDED}
    headline = next((at for at, block in enumerate(page.blocks) if block.text == page.title), None)
    content = [at for at, each in enumerate(likelihoods) if each >= LIKELY] or [0]
    near = range(content[0] - _BESIDE_CONTENT, content[-1] + _BESIDE_CONTENT + 1)
    may_be_a_hub = not is_whole_article(page)  # it may be there for links that are no content
    lines = [_Line(page.title, page.title, 0, True)] if headline is None else []
    for at, (block, likelihood) in enumerate(zip(page.blocks, likelihoods, strict=True)):
        is_in_doubt = likelihood > EXCLUDED and (may_be_a_hub or (at in near and 2 * block.linked <= len(block.text)))
        place = page.boxes[block.box].signature if page.boxes else 0
        is_watched = likelihood >= LIKELY or is_in_doubt or at == headline
        is_template = at in template and at != headline
        lines.append(
            _Line(
                block.text,
                masked.get(at, block.text),
                place,
                is_watched,
                is_template,
                block.kind == "row",
                2 * block.linked > len(block.text),
            )
        )
    lines += [_Line(block.text, block.text, 0, True) for block in (*page.added, *page.continued)]
    compared = (line._replace(compared=_without(ignored or (), line.compared)) for line in lines)
    return [line for line in compared if line.compared]


def _without(patterns: Sequence[str], text: str) -> str:
    """A label that matches is ignored whole, and of a sentence only the match."""
    for pattern in patterns:
        rest, count = re.subn(pattern, "", text)
        text = "" if count and is_label(text) else rest
    return text.strip()


def _pairs(before: list[_Line], after: list[_Line]) -> Iterator[tuple[_Line, _Line]]:
    for gone, come in gaps([line.compared for line in before], [line.compared for line in after]):
        old, new = before[gone.start : gone.stop], after[come.start : come.stop]
        partners = _partners(old, new)
        taken = set(partners.values())
        yield from ((line, _Line()) for at, line in enumerate(old) if at not in taken)
        paired = ((old[partners[at]] if at in partners else _Line(), line) for at, line in enumerate(new))
        yield from (pair for pair in paired if pair[0].compared != pair[1].compared)


def _partners(old: list[_Line], new: list[_Line]) -> dict[int, int]:
    """For the index of a new line, that of the one which it replaces. The surest ways to tell come first."""
    found: dict[int, int] = {}

    def left() -> tuple[list[int], list[int]]:
        return sorted(set(range(len(old))) - set(found.values())), [at for at in range(len(new)) if at not in found]

    def pair_by(name: Callable[[_Line], Hashable]) -> None:
        (gone, come), waiting = left(), defaultdict[Hashable, deque[int]](deque)
        for at in gone:
            waiting[name(old[at])].append(at)
        found.update((at, same.popleft()) for at in come if (same := waiting[name(new[at])]))

    pair_by(lambda line: line.compared)
    pair_by(lambda line: _FIGURE.sub("0", line.compared))
    gone, come = left()
    for at in come if len(gone) * len(come) <= _MOST_PAIRS else ():
        share, best = max(
            ((share_kept(old[each].text[:500], new[at].text[:500], 2), each) for each in gone), default=(0, 0)
        )
        if share >= _ALIKE:
            found[at] = best
            gone.remove(best)
    pair_by(lambda line: line.place)
    return found


def _rotating_places(pairs: list[tuple[_Line, _Line]], lines: list[_Line]) -> set[int]:
    """Small boxes whose words were nearly all replaced, as those of a quotation of the day are."""
    sizes, replaced = Counter[int](), Counter[int]()
    for line in lines:
        sizes[line.place] += len(line.text) * line.is_watched
    for gone, come in pairs:
        is_reworded = not come.is_link and share_kept(gone.text, come.text, 2) >= _ALIKE  # links are often alike
        if not (has_price(come.text) or date_in(come.text) or is_reworded):
            replaced[come.place] += len(come.text)
    return {place for place, size in sizes.items() if place and replaced[place] * 2 > size < _SMALL_BOX * sizes.total()}


def _edit(gone: _Line, come: _Line, rotating: set[int]) -> Edit:
    old, new = gone.compared, come.compared
    if is_counting(old, new) and not come.is_row:
        return Edit(gone.text, come.text, digest_of(f"{come.place} {_FIGURE.sub('0', new)}"), True)
    line = come if new else gone
    return Edit(gone.text, come.text, line.place if line.place in rotating else 0, line.is_link)


def is_counting(old: str, new: str) -> bool:
    if len(new.encode()) > LONGEST_LABEL or has_price(new) or date_in(old) != date_in(new):
        return False
    before, after = ([int(each.replace(",", "")) for each in _FIGURE.findall(text)] for text in (old, new))
    return _FIGURE.sub("0", old) == _FIGURE.sub("0", new) and (after > before or bool(_CLOCK.search(new)))
