"""Fitting fetched pages to their site's template, and keeping count of what it has yet to learn from."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from focused.crawling.step import Step
from focused.pages.analyser import Analyser
from focused.pages.template import SiteTemplate, pack_rules, rules_for, teaches
from focused.records.outcome import Change, Outcome
from focused.records.packing import pack_page
from focused.records.page import Page
from focused.records.terms import Terms
from focused.store import Database
from focused.store.pages import StoredPage
from focused.store.templates import Site

_MAY_BE_A_LIST = 0.25
_unpacked = lru_cache(256)(SiteTemplate.from_bytes)


class Fitting:
    """For one batch of outcomes."""

    def __init__(self, db: Database, outcomes: Sequence[Outcome]) -> None:
        self._db = db
        self._pages = [(each, each.analysis) for each in outcomes if each.analysis and each.analysis.page.boxes]
        self._sites = db.templates.sites({each.entry.host for each, _ in self._pages}) if self._pages else {}
        self._rules = [rules_for(analysis.page) for _, analysis in self._pages]

    def fit(self, analyser: Analyser, stored: Mapping[int, StoredPage]) -> None:
        for (outcome, old), rules in zip(self._pages, self._rules, strict=True):
            page = _still_a_list(old.page, stored.get(outcome.entry.key))
            page = _unpacked(self._sites[outcome.entry.host].rules).fit(page, rules)
            if page is not old.page:
                outcome.analysis = replace(old, page=page, terms=analyser.terms_of(page))
                outcome.analysis.packed = old.packed and old.packed._replace(page=pack_page(page))
                outcome.judged_by.clear()

    def count(self) -> list[Site]:
        """After the pages were stored. Return the sites that have more to learn from."""
        rows, grown = [], {}
        for (outcome, analysis), rules in zip(self._pages, self._rules, strict=True):
            if outcome.change in (Change.NEW, Change.CHANGED):
                host, is_teacher = outcome.entry.host, teaches(analysis.page)
                rows.append((host, outcome.entry.key, is_teacher, pack_rules(rules)))
                if is_teacher:
                    grown[host] = self._sites[host]
                    grown[host].fresh += 1
        self._db.templates.save_pages(rows)
        self._db.templates.save(grown.values())
        return list(grown.values())


def _still_a_list(page: Page, stored: StoredPage | None) -> Page:
    """A front page reads like an article on the day that its newest entry is long."""
    is_in_doubt = page.page_type != "list" and page.list_probability >= _MAY_BE_A_LIST
    return replace(page, page_type="list") if is_in_doubt and stored and stored.page().page_type == "list" else page


def template_of(db: Database, host: str) -> SiteTemplate:
    return _unpacked(db.templates.sites({host})[host].rules)


def judge_revised(step: Step, revised: Sequence[tuple[StoredPage, Page]]) -> dict[int, Terms]:
    """New terms and verdicts for stored pages whose content is another now."""
    terms = {stored.key: step.topics[0].analyser.terms_of(page) for stored, page in revised}
    step.db.pages.save_terms({stored.number: terms[stored.key] for stored, _ in revised})
    for topic in step.topics:
        step.judge_again(topic, terms)
    step.judged.update(terms)
    return terms
