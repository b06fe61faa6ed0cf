import pytest

from focused.crawl.plan import make_plan
from focused.records.errors import FocusedError
from focused.topics.files import load_topic, read_dictionary, ready_topics
from focused.topics.topic import Topic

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


@pytest.mark.parametrize("name", sorted(ready_topics()))
def test_ready_topics_load(name):
    assert load_topic(name).name == name
