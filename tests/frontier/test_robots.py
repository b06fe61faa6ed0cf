import pytest

from focused.frontier.hosts import Hosts
from focused.frontier.robots import MAX_AGE, MAX_BYTES, Robots, Rules


@pytest.mark.parametrize(
    ("body", "is_allowed"),
    [
        (b"\xef\xbb\xbfUser-agent: *\nDisallow: /", False),
        (b"User-agent: *\rDisallow: /pa*e$", False),
        (b"User-agent: *\nDisallow: /\nAllow: /page", True),
        (b"User-agent: *\nAllow: /\n\nUser-agent: Focused/2.0\nDisallow: /page", False),
        (b"User-agent: focused-news\nDisallow: /", True),
        (b"User-agent: *\n#" + b"x" * (MAX_BYTES - 27) + b"\nDisallow: /private", True),
    ],
    ids=["mark", "wildcards", "longest", "version", "other agent", "cut rule"],
)
def test_rules(body, is_allowed):
    assert Rules.parse(body, 0).allows("http://example.org/page", "focused") == is_allowed


def test_rules_expire():
    robots = Robots()
    robots.learn("http://example.org", Rules.parse(b"", 0))
    assert robots.are_fresh("http://example.org", MAX_AGE - 1) and not robots.are_fresh("http://example.org", MAX_AGE)


def test_a_host_rests_longer_after_each_trouble_and_after_a_slow_answer():
    hosts, rests = Hosts(0, 1), []
    for now in (0, 100, 200):
        hosts.note_trouble("a", now)
        rests.append(hosts.ready_at("a") - now)
    hosts.start("a", 300)
    hosts.note_answer("a", 305)
    hosts.end("a", 305, contacted=True)
    assert rests == [1, 2, 4] and hosts.ready_at("a") == 310
