import pytest

from focused.topics.scope import Scope
from focused.topics.topic import Topic

SCOPE = Scope(
    Topic(allowed_domains="*.Example.org", blocked_domains="ads.example.org", blocked_urls="/登录", max_depth=2)
)


@pytest.mark.parametrize(
    ("url", "depth", "reason"),
    [
        ("http://www.example.org/a", 2, None),
        ("http://example.org/a", 3, "too deep"),
        ("http://notexample.org/", 1, "outside the allowed domains"),
        ("http://x.ads.example.org/", 1, "blocked domain"),
        ("http://example.org/%E7%99%BB%E5%BD%95", 1, "blocked URL"),
        ("http://example.org/photo.JPG?size=2", 1, "not a web page"),
    ],
)
def test_scope(url, depth, reason):
    assert SCOPE.link_refusal(url, depth) == reason
