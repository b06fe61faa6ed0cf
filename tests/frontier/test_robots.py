import pytest

from focused.frontier.frontier import Frontier
from focused.frontier.hosts import Hosts
from focused.frontier.robots import MAX_AGE, MAX_BYTES, Robots, Rules, product_token
from focused.records.reasons import HTTP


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
        hosts.note_failure("a", now)
        rests.append(hosts.ready_at("a") - now)
    hosts.start("a", 300)
    hosts.note_answer("a", 305)
    hosts.end("a", 305, contacted=True)
    assert rests == [1, 2, 4] and hosts.ready_at("a") == 310


@pytest.mark.parametrize(
    ("line", "is_ours"),
    [
        ("User-agent: focus", False),
        ("useragent:f", False),
        ("User-agent: focus*", False),
        ("USER-AGENT : Focused", True),
    ],
)
def test_a_group_is_ours_by_the_whole_name(line, is_ours):
    rules = Rules.parse(f"{line}\nDisallow: /\nCrawl-delay: 9".encode(), 0)
    assert (not rules.allows("http://example.org/", "focused"), rules.crawl_delay("focused") == 9) == (is_ours, is_ours)


@pytest.mark.parametrize(
    ("user_agent", "token"),
    [
        ("Mozilla/5.0 (compatible; focused/0.1)", "focused"),
        ("Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; BirdBot/2; +https://a.test)", "birdbot"),
        ("Mozilla/5.0 (X11; Linux x86_64) Gecko/20100101 Firefox/130.0", "focused"),
        ("focused (+https://example.org/crawler)", "focused"),
        ("bird-bot/1", "bird-bot"),
    ],
)
def test_the_name_in_a_user_agent(user_agent, token):
    assert product_token(user_agent) == token


def test_a_hosts_delay_is_the_longest_that_its_origins_ask_for_now():
    frontier = Frontier(Hosts(0, 1))

    def learn(name, rules):
        frontier.learn_rules(f"http://{name}.example.org", rules, "focused")
        return frontier.hosts["example.org"].crawl_delay

    def asking(delay, at=0):
        return Rules.parse(f"User-agent: *\nCrawl-delay: {delay}".encode(), at)

    assert [learn("a", asking(600)), learn("b", asking(5)), learn("a", Rules(9, failure=HTTP(503)))] == [600] * 3
    assert learn("a", Rules.parse(b"", 10)) == 5
    assert learn("a", asking(2, MAX_AGE + 1)) == 2
