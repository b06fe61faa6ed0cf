from focused.crawling.hooks import RequestSource
from focused.records.entry import Entry
from focused.records.priority import Tier
from tests.harness import BIRDS, Offline, html

PAGES = {f"http://a.test/{n}": html(f"Bird {n}", BIRDS) for n in range(4)}


class OneByOne(RequestSource):
    def __init__(self):
        self.left, self.heard = list(PAGES)[1:], []

    def hear(self, step, outcomes):
        self.heard += [outcome.entry.url for outcome in outcomes if outcome.is_page]

    def when_idle(self, step):
        if self.left:
            step.enqueue(step.topics[0], [Entry.of(self.left.pop(0))], Tier.SEED)


def crawl_with(source, store, monkeypatch, **arguments):
    monkeypatch.setattr("focused.crawling.crawl.hooks_for", lambda *_: [source])
    return Offline(PAGES, store, keywords="bird", seeds="http://a.test/0", **arguments).run()


def test_a_crawl_goes_on_while_a_source_has_more(store, monkeypatch):
    source = OneByOne()
    assert crawl_with(source, store, monkeypatch) == source.heard == list(PAGES)


def test_a_source_has_no_turn_when_the_budget_is_spent(store, monkeypatch):
    source = OneByOne()
    assert len(crawl_with(source, store, monkeypatch, max_pages=2)) == len(source.left) == 2
