from unicodedata import normalize

import pytest

from focused.records.errors import FocusedError
from focused.topics.dictionary import read_dictionary
from focused.topics.files import load_topic, ready_topics
from focused.topics.plan import make_plan
from focused.topics.topic import Topic
from tests.harness import TRAINS, html

CLEAN = 'name = "birds"\nkeywords = ["bird", "候鸟迁徙"]\nseeds = ["https://example.org/"]\n'


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode(),
        'Name = "birds"\nKeywords = "bird， 候鸟迁徙, "\nSEEDS = "example.org"\n'.encode(),
    ],
)
def test_a_file_as_people_save_it(tmp_path, saved):
    (tmp_path / "t.toml").write_bytes(saved)
    assert load_topic(str(tmp_path / "t.toml")) == load_topic(CLEAN)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('keyword = ["a"]', "did you mean 'keywords'"),
        ("threshold = 2", "threshold"),
        ('seeds = ["gopher://example.org/"]', "not an http"),
        ('seeds = ["http://me:secret@example.org/"]', "password"),
        ('blocked_urls = ["("]', "regular expression"),
        ("keywords = [“a”]", "plain quotes"),
        ('[form_values]\nyear = 2020\nblocked_urls = ["/x"]', "blocked_urls is below .form_values."),
        ('[form_values]\nseeds = ["https://example.org/"]', "seeds is below"),
        ('[[logins]]\nsite = "example.org"\nmax_depth = 2', "max_depth is below .logins."),
        (r'dictionary = "C:\Users\ann\words.txt"', "backslashes"),
        (r'dictionary = "data\names.txt"', "backslashes"),
        (r'seeds = ["lists\birds.txt"]', "backslashes"),
        (r'blocked_urls = ["\bedit"]', "backslashes"),
        (f"```toml\n{CLEAN}```", "code fence"),
        ("max_pages = 5", "give --max-pages"),
    ],
)
def test_a_wrong_file_names_the_cause(line, cause):
    with pytest.raises(FocusedError, match=cause):
        load_topic(line)


def test_paths_are_relative_to_the_file(tmp_path):
    (tmp_path / "t.toml").write_text('examples = ["notes/heron.html"]')
    topic = load_topic(str(tmp_path / "t.toml"))
    assert (topic.name, topic.examples) == ("t", [str(tmp_path.resolve() / "notes/heron.html")])


def test_arguments_make_a_topic_named_after_its_first_keyword():
    plan = make_plan(
        {"keywords": "候鸟,迁徙", "seeds": "http://example.org/a,b,http://example.org/c", "max_time": "2m"}
    )
    assert (plan.store, plan.options.max_time) == ("crawls/候鸟", 120)
    assert plan.topics[0].seeds == ["http://example.org/a,b", "http://example.org/c"]


def test_a_dictionary_in_jiebas_format(tmp_path):
    (tmp_path / "d.txt").write_text("黑脸琵鹭 3 n\n\n红嘴鸥 nz\nbird\xa0of prey\n", encoding="utf-8")
    assert read_dictionary(Topic(dictionary=str(tmp_path / "d.txt"))) == ["bird of prey", "红嘴鸥", "黑脸琵鹭"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            "iPhone 15\n华为 mate\n小米 14\n维生素 c\niPhone 15 pro",
            "iPhone 15|iPhone 15 pro|华为 mate|小米 14|维生素 c",
        ),
        ("iPhone 15\n云计算 5\n华为 mate 3 nz", "iPhone 15|云计算|华为 mate"),
        ("云计算 5\n红嘴鸥 20", "云计算|红嘴鸥"),
        ("word,count\niPhone 15,3\n红嘴鸥\t20\tn\n候鸟、湿地", "iPhone 15|候鸟|湿地|红嘴鸥"),
    ],
)
def test_a_dictionary_keeps_names_whole(tmp_path, text, words):
    (tmp_path / "d.txt").write_text(text, encoding="utf-8")
    assert read_dictionary(Topic(dictionary=str(tmp_path / "d.txt"))) == words.split("|")


def test_items_that_share_their_quotes():
    topic = load_topic("""
        keywords = ["候鸟，湿地", "bird, nest", "2,4-D"]
        seeds = ["https://a.test/x,y, https://b.test/。", "c.test，d.test"]
        blocked_domains = ["e.test,f.test。"]
        [form_values]
        keywords = "heron"
    """)
    assert topic.keywords == ["候鸟", "湿地", "bird", "nest", "2,4-D"]
    assert topic.seeds == ["https://a.test/x,y", "https://b.test/", "https://c.test/", "https://d.test/"]
    assert (topic.blocked_domains, topic.form_values) == (["e.test", "f.test"], {"keywords": ["heron"]})


@pytest.mark.parametrize("encoding", ["gbk", "utf-16-le"])
def test_an_undeclared_encoding_is_never_guessed(tmp_path, encoding):
    (tmp_path / "t.toml").write_text('keywords = ["手机"]', encoding=encoding)
    with pytest.raises(FocusedError, match="not in UTF-8"):
        load_topic(str(tmp_path / "t.toml"))


@pytest.mark.parametrize(("typed", "served"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_decomposed_letters_match(serve, focused, tmp_path, typed, served):
    text = normalize(served, "Une crème brûlée se sert froide. La crème est brûlée au chalumeau.")
    web = serve({"/": html(normalize(served, "Crème brûlée"), text, "/b"), "/b": html("Railway", TRAINS)})
    (tmp_path / "t.toml").write_text(normalize(typed, 'keywords = ["crème brûlée"]'), encoding="utf-8")
    focused("crawl", "t.toml", "--seeds", web.url(), "--delay", 0).ok()
    (hit,) = focused("search", normalize(typed, "brûlée"), "--topic", "t", "--json").ok().rows()
    assert {hit["snippet"][start:end] for start, end in hit["highlights"]} == {"brûlée"}


@pytest.mark.parametrize("name", sorted(ready_topics()))
def test_ready_topics_load(name):
    assert load_topic(name).name == name
