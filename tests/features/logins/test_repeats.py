from dataclasses import replace

from focused.crawling.step import Step
from focused.features.logins.repeats import Repeats
from focused.records.entry import Entry, State
from focused.records.outcome import Outcome, Result
from focused.records.reasons import NO_CREDENTIALS


def test_a_request_that_fails_while_its_page_is_fetched_again_gets_one_more_try(store):
    page = Entry.of("https://a.test/", state=State.DONE)
    early, late = (Entry.of(f"https://a.test/{name}", parent=page.key) for name in ("early", "late"))
    repeats = Repeats()
    with store.write() as db:
        db.queue.add([page, early, late])

        def waiting_after(entry, result, reason=None):
            db.queue.save([replace(entry, state=State.FAILED if reason else State.DONE)])
            repeats.hear(Step(db, [], 0, 0), [Outcome(entry, result=result, reason=reason)])
            return [each for each in (page, early, late) if db.queue.entry(each.key).is_waiting]

        assert waiting_after(early, Result.FAILED, NO_CREDENTIALS) == [page, late]
        assert waiting_after(page, Result.FETCHED) == [early, late]
        assert waiting_after(late, Result.FAILED, NO_CREDENTIALS) == [early, late]
        assert waiting_after(late, Result.FAILED, NO_CREDENTIALS) == [early]
