"""When a crawl asks, and what. The protocols themselves are tested over HTTP in test_seeds.py."""

from focused.crawling.setup.definitions import stored_topics
from focused.evaluation.replay import Trial
from focused.features.engines import QUERY
from focused.features.engines.question import Question
from focused.records.hits import Hit, Results
from focused.records.outcome import Outcome, Result
from focused.records.reasons import HTTP, INTERRUPTED
from focused.topics.topic import Topic
from tests.engines import BIRD_WORDS, article, bird, train
from tests.harness import Offline

ENGINE = "searxng=http://engine.test/"
ISLAND = {f"http://island.test/{n}": bird(f"island {n}") for n in range(12)}


class WithEngine(Offline):
    """`find` takes a query, and gives URLs or None for a failure. A page of results has four."""

    def __init__(self, pages, store, find, **arguments):
        super().__init__(pages, store, **{"keywords": "bird", "engines": ENGINE} | arguments)
        self.find, self.asked, self.asked_after = find, [], []

    def outcome(self, entry):
        if entry.kind != QUERY:
            return super().outcome(entry)
        self.asked.append(question := Question.of(entry))
        self.asked_after.append(len(self.fetched))
        if (urls := self.find(question.query)) is None:
            return Outcome(entry, Result.FAILED, HTTP(403))
        hits = [Hit(url) for url in urls[4 * question.page - 4 : 4 * question.page]]
        return Outcome(entry, Result.FETCHED, results=Results(hits, question.page + 1 if hits else None))

    def queries(self):
        return [question.query for question in self.asked if question.page == 1]


def chain(birds, trains):
    makers = [bird] * birds + [train] * trains
    return {f"http://a.test/{n}": make(str(n), f"/{n + 1}") for n, make in enumerate(makers)}


def test_fruitful_results_are_paged_through_and_others_are_not(store):
    junk = {f"http://junk.test/{n}": train(str(n)) for n in range(12)}
    found = {"bird": list(ISLAND), "nest": list(junk)}
    run = WithEngine(ISLAND | junk, store, lambda query: found.get(query, []), keywords="bird,nest")
    fetched = set(run.run())
    assert fetched >= ISLAND.keys() and len(fetched & junk.keys()) == 4


def test_when_the_harvest_drops_it_asks_with_learned_words(store):
    wordless = {f"http://far.test/{n}": article(f"Heron {n}", BIRD_WORDS) for n in range(3)}
    find = lambda query: [] if query == "bird" else list(wordless)  # noqa: E731
    run = WithEngine(chain(30, 60) | wordless, store, find, seeds="http://a.test/0", max_pages=80)
    assert wordless.keys() < set(run.run()) and len(run.fetched) == 80
    assert 40 <= run.asked_after[0] <= 50
    assert {word for query in run.queries() for word in query.split()} - {"bird"} <= set(BIRD_WORDS)


def test_no_engine_is_asked_while_the_harvest_holds(store):
    run = WithEngine(chain(50, 0), store, lambda _: [], seeds="http://a.test/0", max_pages=45)
    assert len(run.run()) == 45 and not run.asked


def test_genetic_mutants_come_from_the_engine(store):
    options = {"strategy": "genetic", "strategy_options": {"population": 4, "mutation": 1}}
    run = WithEngine(
        chain(50, 0) | ISLAND, store, lambda _: list(ISLAND), seeds="http://a.test/0", max_pages=8, **options
    )
    assert run.run()[4] in ISLAND


def test_asking_ends_when_it_brings_nothing_or_at_the_limit(store):
    words = ",".join(BIRD_WORDS * 2)
    barren = WithEngine({}, store, lambda _: [], keywords=words)
    limited = lambda: WithEngine({}, store, lambda _: [], keywords=words, max_engine_requests=2)  # noqa: E731
    barren.run()
    (again := limited()).run()
    assert len(barren.asked) == 7 and len(again.asked) == 2 and not set(again.queries()) & set(barren.queries())


def test_a_failing_engine_is_given_up_and_the_next_run_asks_again(store):
    words = ",".join(BIRD_WORDS)
    (failing := WithEngine({}, store, lambda _: None, keywords=words)).run()
    (mended := WithEngine({}, store, lambda _: [], keywords=words)).run()
    assert len(failing.asked) == 3 and set(mended.queries()[:3]) == set(failing.queries())


def test_queries_left_in_the_queue_are_resumed(store):
    WithEngine(ISLAND, store, lambda _: list(ISLAND), keywords="bird,nest").step()
    (run := WithEngine(ISLAND, store, lambda _: list(ISLAND), keywords="bird,nest")).run()
    assert set(run.fetched) == set(ISLAND) and len(set(run.queries())) == len(run.queries())


def test_an_engine_that_was_taken_out_is_not_contacted(store):
    first = WithEngine({}, store, lambda _: None, keywords="bird,nest")
    while not first.asked:
        first.step()
    first.crawl.close(INTERRUPTED)
    assert not WithEngine({}, store, None, keywords="bird,nest", engines=[], retry_failed=True).step()


def test_a_refresh_and_a_replay_ask_nothing(store):
    WithEngine(ISLAND, store, lambda _: list(ISLAND)).run()
    refresh = WithEngine(ISLAND, store, None, refresh="all")
    assert set(refresh.run()) == set(ISLAND) and not refresh.asked
    with Trial(Topic(keywords=["bird"], engines=[ENGINE])).new_store() as replayed, replayed.read() as db:
        assert not stored_topics(db)[0].engines


def test_results_keep_to_the_scope_and_each_topic_asks_for_itself(store):
    trains = {f"http://trains.test/{n}": train(str(n)) for n in range(4)}
    topics = [
        f'keywords = "bird"\nengines = "{ENGINE}"\nblocked_urls = "/1$"\nmax_pages_per_host = 3',
        f'keywords = "locomotive"\nengines = "{ENGINE}"',
    ]
    found = {"bird": list(ISLAND), "locomotive": list(trains)}
    run = WithEngine(ISLAND | trains, store, lambda query: found.get(query, []), topic=topics, keywords=None)
    assert set(run.run()) == {*trains, *(f"http://island.test/{n}" for n in (0, 2, 3))}
