import pytest

from focused.records.errors import FocusedError
from focused.topics.files import load_topic

BOTH = ["searxng=http://localhost:8888/?categories=general,news", "mediawiki=https://w.test/w/api.php"]


@pytest.mark.parametrize(
    "typed",
    [
        f"engines = {BOTH}",
        f'engines = "{BOTH[0]},{BOTH[1]}"',
        f'Engines = "{BOTH[0]}；{BOTH[1]}, "',
        'engines = ["SearXNG = localhost:8888/?categories=general,news", "", "MediaWiki: w.test/w/api.php"]',
        '[engines]\nsearxng = "http://localhost:8888?categories=general,news"\nmediawiki = ["w.test/w/api.php"]',
    ],
)
def test_engines_as_people_type_them(typed):
    assert load_topic(f'keywords = "bird"\n{typed}').engines == BOTH


@pytest.mark.parametrize(
    ("engine", "words"),
    [
        ("http://localhost:8888", "NAME=URL"),
        ("searxng", "NAME=URL"),
        ("searxng=ftp://s.test/", "http or https"),
        ("searxng=http://s.test/?api_key=hunter2", "must not hold a key"),
        ("searxng=http://me:hunter2@s.test/", "password"),
    ],
)
def test_a_bad_engine_is_named(engine, words):
    with pytest.raises(FocusedError, match=words) as raised:
        load_topic(f'keywords = "bird"\nengines = ["{engine}"]')
    assert "hunter2" not in str(raised.value)
