"""The headline, without the site's name."""

import re

from focused.pages.html.declared import Declared
from focused.pages.html.hints import HINTS
from focused.records.document import LIKELY, Block, Box

_SEPARATOR = re.compile(r"\s+(?:[-–—·•»«>/~]+|::)\s+|\s*[|｜]\s*|(?<=[^\x00-\x7f])[_-]+|[_-]+(?=[^\x00-\x7f])")
_NOT_LETTERS = re.compile(r"[\W_]+")
_WORD = re.compile(r"[a-z0-9]+|\w")
_FURNITURE = HINTS["nav"] | HINTS["footer"] | HINTS["dialog"]
_LONGEST, _MOST_HEADINGS, _PARAGRAPH = 300, 60, 60
_ENOUGH = 2.5
_OUTSIDE = 10  # a likelihood: such a heading may be a dialog's


def find_title(blocks: list[Block], boxes: list[Box], declared: Declared, url: str) -> tuple[str, int]:
    """The headline, and the block where it stands or else where the content starts."""
    names = [
        *filter(None, [declared.first("og:title", "twitter:title"), *declared.said("headline")[:1], declared.title])
    ]
    sites = {
        _letters(declared.first("og:site_name")),
        *map(_letters, url.split("/")[2:3] and url.split("/")[2].split(".")[:-1]),
    }
    plain = [_without_site(name, sites) for name in names]
    wholes, wanted = [*map(_letters, names)], {*map(_letters, plain)}
    wanted.add(_letters(max(_SEPARATOR.split(declared.title), key=len)) if len(declared.title) > _PARAGRAPH else "")
    kept = [place for place, block in enumerate(blocks) if block.likelihood >= LIKELY]
    start = next(
        (place for place in kept if len(blocks[place].text) > _PARAGRAPH and blocks[place].kind != "heading"),
        kept[0] if kept else 0,
    )
    best, title, where = _ENOUGH, plain[0] if plain else "", start
    headings = [place for place, block in enumerate(blocks) if block.kind == "heading" and len(block.text) < _LONGEST]
    for place in sorted(headings, key=lambda place: (blocks[place].level > 1, abs(place - start)))[:_MOST_HEADINGS]:
        block = blocks[place]
        if not (letters := _letters(block.text)):
            continue
        is_named, box = letters in wanted, boxes[block.box]
        share = max((len(letters) / len(whole) for whole in wholes if letters in whole), default=0)
        is_site = letters in sites or (
            not is_named and any(whole.endswith(letters) and 2 * len(letters) < len(whole) for whole in wholes)
        )
        score = 2.5 * (block.level == 1) + 2 * is_named + 2 * share + block.likelihood / 100 - 3 * is_site
        score += 0.6 * (-8 <= place - start <= 1) - 2 * (2 * block.linked > len(block.text) and not is_named)
        score -= 1.5 * bool((box.hints | boxes[box.parent].hints) & _FURNITURE) + 1.5 * (
            place > start + 8 and not share
        )
        if score > best or not title:
            best, title, where = max(score, best), block.text, place
    is_outside = where < len(blocks) and blocks[where].likelihood < _OUTSIDE
    if title in names:
        ends_in_site = " | " in title or _letters(_SEPARATOR.split(title)[-1]) in sites
        title = _without_site(title, sites) if ends_in_site else title
    elif plain and (declared.first("og:title") or is_outside) and _is_slogan(title, plain[0], sites):
        title = plain[0]
    if where == start and title:
        where = next(
            (place for place in range(start, -1, -1) if place < len(blocks) and blocks[place].text == title), start
        )
    return title[:_LONGEST], where


def _is_slogan(heading: str, shared_as: str, sites: set[str]) -> bool:
    """The page's top heading has little to do with the name under which the page asks to be shared."""
    words, named = (set(_WORD.findall(text.lower())) for text in (heading, shared_as))
    return len(named) > 2 and _letters(shared_as) not in sites and 3 * len(words & named) <= len(words)


def _without_site(name: str, sites: set[str]) -> str:
    """The site's name ends the title, unless it is known to begin it. Sections may stand between."""
    cuts = list(_SEPARATOR.finditer(name))
    if cuts and _letters(name[: cuts[0].start()]) in sites:
        return name[cuts[0].end() :] or name
    # A short start, as in "Review - the headline - Site", is no headline by itself.
    return next((name[: cut.start()] for cut in cuts if 4 * cut.start() > len(name) or cut is cuts[-1]), name) or name


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text.lower())
