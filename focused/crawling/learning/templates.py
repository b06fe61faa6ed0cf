"""Learning a site's template again, and bringing its earlier pages into line. Nothing here parses."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from focused.crawling.commit.copies import review_copy
from focused.crawling.commit.templates import judge_revised
from focused.crawling.learning.review import refit
from focused.crawling.step import Step
from focused.pages.fingerprints import title_key
from focused.pages.template import LEAST_PAGES, SiteTemplate, learn, pack_rules, rules_for, teaches
from focused.records.page import Page
from focused.store import Database
from focused.store.pages import StoredPage
from focused.store.templates import Site

_SAMPLE = 100
# Learning waits for this many fresh pages for each that it knew, so its cost a page stays constant.
_GROWTH, _GROWTH_AT_THE_END = 3.0, 0.5
_FIRST = LEAST_PAGES + 1
_BATCH = 50

_Revised = list[tuple[StoredPage, Page]]


def learn_templates(step: Step, sites: Iterable[Site], growth: float = _GROWTH) -> None:
    """Of the sites that are due. The terms, verdicts and examples of the pages that it changes follow."""
    for site in sites:
        if site.fresh < max(_FIRST, growth * site.learned_on):
            continue
        keys: set[int] = set()
        for revised in _learn(step.db, site):
            terms = judge_revised(step, revised)
            for stored, page in revised:
                review_copy(step.db, stored.key, page, terms[stored.key])
            keys.update(terms)
        if keys:
            _renew_examples(step, keys)


def learn_last_templates(step: Step) -> None:
    learn_templates(step, step.db.templates.with_fresh_pages(_FIRST), _GROWTH_AT_THE_END)


def build_templates(db: Database) -> None:
    """For pages that were all read again. Their terms and verdicts wait for the review that follows."""
    db.templates.forget()
    hosts = set()
    for batch in db.pages.batches():
        rows = []
        for stored in batch:
            if (page := stored.page()).boxes:
                rows.append((stored.host, stored.key, teaches(page), pack_rules(rules_for(page))))
                hosts.add(stored.host)
            if page.overruled:
                db.readings.rewrite(stored.sequence, SiteTemplate().fit(page), title_key(page.title))
        db.templates.save_pages(rows)
    for host in sorted(hosts):
        for _ in _learn(db, Site(host)):
            pass


def _learn(db: Database, site: Site) -> Iterator[_Revised]:
    """Yields the pages that it has rewritten, a batch at a time."""
    count, keys = db.templates.teachers(site.host, _SAMPLE)
    sample = {key: stored.page() for key, stored in sorted(db.pages.get_many(keys).items())}
    template = learn(sample.values())
    db.templates.save([Site(site.host, count, 0, pack_rules(template.rules))])
    if not (news := template.rules ^ SiteTemplate.from_bytes(site.rules).rules):
        return
    touched = [key for key, rules in db.templates.pages_of(site.host) if news & SiteTemplate.from_bytes(rules).rules]
    for start in range(0, len(touched), _BATCH):
        revised = []
        for key, stored in sorted(db.pages.get_many(touched[start : start + _BATCH]).items()):
            old = sample.get(key) or stored.page()
            if (page := template.fit(old)) is not old:
                db.readings.rewrite(stored.sequence, page, title_key(page.title))
                revised.append((stored, page))
        if revised:
            db.templates.mark_revised(site.host, [stored.key for stored, _ in revised])
            yield revised


def _renew_examples(step: Step, keys: set[int]) -> None:
    """An example that kept the sidebar would teach that the sidebar is the topic."""
    db = step.db
    for topic in step.topics:
        if stale := [each for each in db.topics.examples(topic.name) if each.key in keys and each.text is not None]:
            step.may_learn(topic, waits=True)
            was_reviewed = any(row.name == topic.name and row.reviewed == topic.digest(db) for row in db.topics.all())
            stored = db.pages.get_many(each.key for each in stale if each.key is not None)
            renewed = [replace(each, text=stored[each.key].page().text) for each in stale if each.key in stored]
            db.topics.save_examples(topic.name, renewed)
            refit(step, topic)
            if was_reviewed:
                db.topics.mark_reviewed(topic.name, topic.digest(db))
