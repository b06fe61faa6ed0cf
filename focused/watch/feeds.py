"""Events as an Atom feed, and as a Markdown report."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from html import escape
from uuid import NAMESPACE_URL, uuid5

from lxml import etree
from lxml.builder import ElementMaker

from focused.export.commonmark import markdown
from focused.language.display import printable
from focused.records.document import Block
from focused.records.event import Event
from focused.watch.digest import LABELS, changed_words, edit_lines

_EDITS_SHOWN = 20
_ATOM = "http://www.w3.org/2005/Atom"
_NOT_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")
_TAGS = {"same": "{}", "removed": "<del>{}</del>", "added": "<ins>{}</ins>"}


def atom(topics: str, store_id: str, events: Sequence[Event]) -> bytes:
    """The newest first. An entry's id never changes, so a feed reader shows it once."""
    make = ElementMaker(namespace=_ATOM, nsmap={None: _ATOM})
    entries = [
        make.entry(
            make.id(uuid5(NAMESPACE_URL, f"{store_id}/{event.sequence}").urn),
            make.title(_clean(_heading(event))),
            make.link(href=_clean(event.url)),
            make.updated(event.at.isoformat()),
            make.category(term=event.kind),
            make.content(_clean(_html(event)), type="html"),
        )
        for event in sorted(events, key=lambda event: -event.sequence)
    ]
    updated = max((event.at for event in events), default=datetime.now(UTC))
    head = make.id(uuid5(NAMESPACE_URL, f"{store_id}/{topics}").urn), make.title(_clean(topics))
    feed = make.feed(*head, make.updated(updated.isoformat()), make.author(make.name("focused")), *entries)
    return bytes(etree.tostring(feed, encoding="utf-8", xml_declaration=True, pretty_print=True))


def report(topics: str, events: Iterable[Event]) -> bytes:
    blocks = [Block("heading", topics, level=1)]
    for event in events:
        blocks.append(Block("heading", heading := _heading(event), ((0, len(heading), "link", event.url, ""),), 2))
        blocks.append(Block("paragraph", f"{event.at:%Y-%m-%d %H:%M} UTC"))
        blocks += [Block("code", "\n".join(edit_lines(event, _EDITS_SHOWN)))] if event.edits else []
    return _clean(markdown(blocks) + "\n").encode()


def _heading(event: Event) -> str:
    return f"{LABELS[event.kind]}: {event.title or event.url}"


def _html(event: Event) -> str:
    lines = (
        "".join(_TAGS[kind].format(escape(text)) for kind, text in each) for each in changed_words(event, _EDITS_SHOWN)
    )
    return "".join(f"<p>{line}</p>" for line in lines) or f"<p>{escape(event.url)}</p>"


def _clean(text: str) -> str:
    return _NOT_XML.sub("\ufffd", printable(text))
