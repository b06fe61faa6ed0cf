import pytest

from focused.records import reasons
from focused.records.feature import parts
from focused.records.reason import TEXT, Reason, wordings
from focused.store.format2 import reason_in


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("HTTP 404", reasons.HTTP(404)),
        ("robots.txt: HTTP 503", reasons.ROBOTS_HELD_BACK(reasons.HTTP(503))),
        ("redirected: blocked domain", reasons.REDIRECTED(reasons.BLOCKED_DOMAIN)),
        ("bad certificate: unknown issuer", reasons.UNKNOWN_ISSUER),
        ("its 0.5 seconds are up", reasons.TIME_UP("0.5")),
        (
            "no seed could be fetched: http://a.test/{x}: timed out",
            reasons.NO_SEED("http://a.test/{x}", reasons.TIMED_OUT),
        ),
        ("login failed", Reason("logins.failed")),
        ("HTTP 403; add json to search.formats", TEXT("HTTP 403; add json to search.formats")),
        ('["odd {0} 字', TEXT('["odd {0} 字')),
    ],
)
def test_format_1_s_sentence_becomes_a_code_and_is_worded_as_before(sentence, reason):
    parts("reasons")
    assert (reason_in(sentence) or TEXT(sentence)) == reason == Reason.load(reason.dump())
    assert str(reason) == sentence


def test_no_two_reasons_are_worded_alike():
    parts("reasons")
    assert len(set(wordings().values())) == len(wordings())


def test_the_reason_of_a_feature_that_is_gone_can_still_be_shown():
    assert str(Reason.load('["gone.too_many", 3]')) == "gone.too_many 3"
