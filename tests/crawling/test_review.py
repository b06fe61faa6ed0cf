from focused.crawling.learning.review import rescore
from focused.crawling.step import Step
from focused.store import evidence
from tests.harness import BIRDS, Offline, html


def test_a_long_queue_is_scored_again_in_parts_that_cover_it_once(store, monkeypatch):
    monkeypatch.setattr(evidence, "_BATCH", 10)
    pages = {"http://a.test/": html("Birds", BIRDS, *(f"/{n}" for n in range(24)))}  # the 25th is /sitemap.xml
    run = Offline(pages, store, keywords="bird", seeds="http://a.test/", max_pages=1)
    run.run()
    (topic,) = run.crawl.topics
    with store.write() as db:

        def rows():
            return [row for batch in db.evidence.waiting("bird") for row in batch.rows]

        db.evidence.save("bird", [row._replace(score=-5) for row in rows()])
        step, progress = Step(db, [topic], run.now, 1), []
        for _ in range(3):
            count = rescore(step, topic, 10)
            progress.append((count, sum(row.score == -5 for row in rows()), topic.wants_rescoring))
    assert progress == [(10, 15, True), (10, 5, True), (5, 0, False)]
