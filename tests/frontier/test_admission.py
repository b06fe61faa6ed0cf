import pytest

from focused.frontier.admission import admit
from focused.records.feature import Reach
from focused.records.reasons import BLOCKED_DOMAIN, BLOCKED_URL, NOT_A_PAGE, OUTSIDE_DOMAINS, TOO_DEEP
from focused.topics.scope import Scope
from focused.topics.topic import Topic

SCOPE = Scope(
    Topic(allowed_domains="*.Example.org", blocked_domains="ads.example.org", blocked_urls="/登录", max_depth=2)
)


@pytest.mark.parametrize(
    ("url", "depth", "reason"),
    [
        ("http://www.example.org/a", 2, None),
        ("http://example.org/a", 3, TOO_DEEP),
        ("http://notexample.org/", 1, OUTSIDE_DOMAINS),
        ("http://x.ads.example.org/", 1, BLOCKED_DOMAIN),
        ("http://example.org/%E7%99%BB%E5%BD%95", 1, BLOCKED_URL),
        ("http://example.org/photo.JPG?size=2", 1, NOT_A_PAGE),
    ],
)
def test_scope(url, depth, reason):
    assert admit(SCOPE, url, depth, is_link=True) == reason


@pytest.mark.parametrize(
    ("url", "admitted_up_to"),
    [
        ("http://example.org/deep", Reach.DOMAINS),
        ("http://elsewhere.org/", Reach.BLOCKS),
        ("http://ads.example.org/", Reach.GIVEN),
        ("http://example.org/" + "x" * 3000, Reach.GIVEN),
    ],
)
def test_each_reach_adds_limits(url, admitted_up_to):
    assert [reach for reach in Reach if admit(SCOPE, url, 3, reach) is None][-1] is admitted_up_to
