"""Session ids in URLs. A parameter's name raises the question, and the pages behind its values answer it."""

from collections.abc import Sequence
from dataclasses import replace

from focused.crawling.commit.copies import Original
from focused.crawling.step import Step
from focused.pages.fingerprints import say_different_things, share_kept
from focused.records.entry import Entry, State
from focused.records.page import Link, Page
from focused.records.reasons import OTHER_SESSION
from focused.records.urls import fingerprint, origin_of, split_session
from focused.store.traps import Parameter, TrapQueries

# How often another value must give the same page. A short value is more likely the number of a sitting.
_PROOFS, _PROOFS_IF_SHORT, _SHORT = 2, 10, 5
_SAME_FOR_ONE_DIFFERENT = 3
_SAME_TEXT = 0.8


def compare(step: Step, entry: Entry, page: Page) -> Original | None:
    """Learn from a new page, and return the stored one that it repeats under another session id."""
    if not (step.traps.limit and (parts := split_session(entry.url))) or entry.request:
        return None
    queries, bare, name = TrapQueries(step.db.connection), fingerprint(parts[0]), _name(entry.url, parts[1])
    first = queries.first_urls([bare]).get(bare, entry.key)
    stored = step.db.pages.get_many({first, bare} - {entry.key})
    if first not in stored:
        queries.save_first_urls({bare: entry.key})
    same = next((each for each in stored.values() if _is_same(each.page(), page, parts[2])), None)
    # The URL without the parameter may be the list of all the sittings, so it can only speak for a session.
    if same or first in stored:
        old = queries.parameters([name]).get(name, Parameter(name))
        new = old._replace(same=old.same + bool(same), different=old.different + (not same))
        proofs = _PROOFS_IF_SHORT if len(parts[2]) < _SHORT else _PROOFS
        new = new._replace(is_session=new.same >= max(proofs, _SAME_FOR_ONE_DIFFERENT * new.different))
        queries.save_parameter(new)
        if new.is_session and not old.is_session:
            waiting = [each for each in queries.waiting_links(entry.host) if each.key != entry.key]
            firsts = _firsts(step, {each.key: each.url for each in waiting})
            step.withdraw([each for each in waiting if each.key in firsts], OTHER_SESSION)
    return Original(same.copy_of or same.key, gives_way=False) if same and not same.gone else None


def under_first_ids(step: Step, pages: Sequence[Page]) -> list[Page]:
    """The pages, with each link that has a known session id turned to the first URL of its target."""
    urls = {link.key: link.url for page in pages for link in page.links if "=" in link.url}
    if not (step.traps.limit and (firsts := _firsts(step, urls))):
        return list(pages)

    def turned(link: Link) -> Link:
        key, url = firsts.get(link.key, (link.key, link.url))
        return link._replace(key=key, url=url)

    return [replace(page, links=list(map(turned, page.links))) for page in pages]


def _firsts(step: Step, urls: dict[int, str]) -> dict[int, tuple[int, str]]:
    """For the URLs that repeat another under a known session id: that one's key and URL."""
    split = {key: parts for key, url in urls.items() if (parts := split_session(url))}
    if not split:
        return {}
    queries, names = TrapQueries(step.db.connection), {key: _name(urls[key], parts[1]) for key, parts in split.items()}
    sessions = {name for name, each in queries.parameters(set(names.values())).items() if each.is_session}
    bare = {key: fingerprint(parts[0]) for key, parts in split.items() if names[key] in sessions}
    firsts, found, new = queries.first_urls(set(bare.values())), {}, dict[int, int]()
    entries = step.db.queue.entries({*firsts.values(), *bare.values()})
    # A URL that failed stands for no other: its session may have expired.
    good = {key: entry.url for key, entry in entries.items() if entry.is_waiting or entry.state == State.DONE}
    for key, without in bare.items():
        first = next((each for each in (firsts.get(without), without) if each in good), None)
        first = new.setdefault(without, key) if first is None else first
        if first != key:
            found[key] = (first, good.get(first) or urls[first])
    queries.save_first_urls(new)
    return found


def _name(url: str, parameter: str) -> str:
    return f"{origin_of(url)} {parameter}"


def _is_same(old: Page, new: Page, value: str) -> bool:
    old_value = parts[2] if (parts := split_session(old.url)) else ""
    if len(value) >= _SHORT:  # a page may print its id
        new = replace(new, blocks=[each._replace(text=each.text.replace(value, old_value)) for each in new.blocks])
    if old.title != new.title or say_different_things(old, new):
        return False
    if old.text != new.text and min(share_kept(old.text, new.text), share_kept(new.text, old.text)) < _SAME_TEXT:
        return False
    return _targets(old) == _targets(new)


def _targets(page: Page) -> set[str]:
    """Lists of different things may have no other text. A link to the page itself is seen only under another id."""
    bare = [
        parts[0] if (parts := split_session(url)) else url for url in (page.url, *(each.url for each in page.links))
    ]
    return {url.rstrip("?") for url in bare}
