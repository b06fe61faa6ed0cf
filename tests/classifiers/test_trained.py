import csv
import random
from pathlib import Path

import numpy as np
import pytest

from focused.classifiers.base import TrainingSet
from focused.classifiers.corpus import read_corpus
from focused.classifiers.trained import Trained
from focused.classifiers.training import train
from focused.pages.analyser import Analyser
from focused.records.errors import FocusedError
from focused.records.page import Page
from focused.topics.model import Model
from focused.topics.topic import Topic
from tests.harness import Offline, html

WORDS = {
    "animals/birds": "heron plumage nest wing beak egg 候鸟 迁徙 羽毛",
    "animals/fish": "trout gill fin river scale spawn 鲤鱼 池塘 鱼鳞",
    "trains": "locomotive railway station track signal ticket 火车 车站 铁路",
}


def texts(name, count=8):
    chance, words = random.Random(name), f"{WORDS[name]} morning people large".split()
    return [" ".join(chance.choices(words, k=25)) + "." for _ in range(count)]


@pytest.fixture
def model(tmp_path):
    labelled = [(Analyser().terms("", text), name) for name in WORDS for text in texts(name)]
    train(*zip(*labelled, strict=True))[0].save(tmp_path / "m.npz")
    return str(tmp_path / "m.npz")


def fitted(model, classes, analyser=None, **training_set):
    topic, analyser = Topic(model=model, model_classes=classes), analyser or Analyser()
    state = Trained(topic, analyser.segmenter).fit(
        TrainingSet(**{kind: [analyser.terms("", text)] for kind, text in training_set.items()})
    )
    classifier = Trained(topic, analyser.segmenter)
    classifier.restore(state)
    return classifier


def scores(classifier, *pages, analyser=None):
    return classifier.score([(analyser or Analyser()).terms("", page) for page in pages]).tolist()


def test_a_taxonomy_from_folders(focused, tmp_path):
    for name in WORDS:
        (folder := tmp_path / "pages" / name.title()).mkdir(parents=True)
        (folder / "photo.png").write_bytes(b"\x89PNG")
        for number, text in enumerate(texts(name)):
            (folder / f"{number}.html").write_text(html("", text), encoding="utf-8-sig")
    done = focused("train", "pages", "-o", "m.npz", "--json").ok()
    assert [(row["class"], row["pages"]) for row in done.rows()] == [("animals", 16), *((name, 8) for name in WORDS)]
    assert all(row["precision"] == row["recall"] == 1 for row in done.rows()) and "3 left out" in done.err
    (tmp_path / "t.toml").write_text('model = "m.npz"\nmodel_classes = ["Animals"]')
    pages = ["pages/Animals/Fish/0.html", "pages/Trains/0.html"]
    fish, trains = (row["verdict"] for row in focused("inspect", *pages, "--topic", "t.toml", "--json").ok().rows())
    assert fish["relevant"] and not trains["relevant"] and fish["reasons"][0]["word"] in WORDS["animals/fish"]


def test_one_topic_from_a_table(tmp_path):
    rows = [(text, "是" if name == "trains" else "No") for name in WORDS for text in texts(name)]
    with (tmp_path / "t.csv").open("w", encoding="utf-16", newline="") as file:
        csv.writer(file, delimiter=";").writerows([["My pages"], ["Text", "Label"], *rows, rows[0], ["word", ""]])
    corpus = read_corpus([tmp_path / "t.csv"], {}.get)
    assert (corpus.labels.count("yes"), corpus.labels.count("no"), len(corpus.left_out)) == (8, 16, 2)
    train(corpus.pages, corpus.labels)[0].save(tmp_path / "m.npz")
    on, off = scores(fitted(str(tmp_path / "m.npz"), []), "火车在铁路上", "heron nest")
    assert on > 0.5 > off


def test_a_table_of_urls_takes_the_stored_pages(tmp_path):
    (tmp_path / "t.csv").write_text("url,label\na.test/1,yes\na.test/2,no\n")
    corpus = read_corpus([tmp_path / "t.csv"], {"https://a.test/1": Page("", "Heron")}.get)
    assert corpus.labels == ["yes"] and "line 3" in corpus.left_out[0]


def test_random_labels_measure_as_chance():
    chance = random.Random(0)
    pages = [Analyser().terms("", " ".join(f"w{chance.randrange(3000)}" for _ in range(50))) for _ in range(80)]
    assert all(measure.precision < 0.7 for measure in train(pages, ["a", "b"] * 40)[1])


def test_a_page_in_unknown_words_is_not_relevant(model):
    assert max(scores(fitted(model, ["animals"]), "", "Der Zug fährt ab")) < 0.1


def test_a_label_moves_the_verdicts_of_like_pages(model):
    like, other = "heron nest souvenir basket checkout", "plumage wing beak egg"
    assert min(scores(fitted(model, ["animals"]), like, other)) > 0.5
    after = scores(fitted(model, ["animals"], negatives="heron nest souvenir basket checkout discount"), like, other)
    assert after[0] < 0.5 < after[1]


@pytest.mark.parametrize(
    ("classes", "cause"), [([], "give model_classes"), (["animal"], "no class"), (["animals", "trains"], "every class")]
)
def test_wrong_classes(model, classes, cause):
    with pytest.raises(FocusedError, match=cause):
        fitted(model, classes)


def test_files_that_are_no_model(model, tmp_path):
    (tmp_path / "text").write_text("hello")
    np.savez(tmp_path / "later.npz", **Model.load(tmp_path / "m.npz").arrays() | {"format": np.array(99)})
    for name, cause in [("text", "not a model"), ("later.npz", "upgrade"), ("missing", "cannot read")]:
        with pytest.raises(FocusedError, match=cause):
            Model.load(tmp_path / name)


@pytest.mark.parametrize(
    ("table", "cause"),
    [("text,label\nheron,yes\nnest,yes\n", "not on the topic"), ("heron,yes\n", "needs a header")],
)
def test_too_little_to_train_on(focused, tmp_path, table, cause):
    (tmp_path / "t.csv").write_text(table)
    focused("train", "t.csv").refused(cause)


def test_keywords_that_a_store_keeps_whole_do_not_change_a_score(model):
    analyser, page = Analyser(("候鸟迁徙", "迁徙", "heron nest")), "候鸟迁徙，火车 heron nest station"
    kept_whole = scores(fitted(model, ["animals"], analyser), page, analyser=analyser)
    assert kept_whole == pytest.approx(scores(fitted(model, ["animals"]), page), abs=1e-4)


def test_a_store_goes_on_without_the_model_file(model, store):
    names = ["trains", "animals/fish"] * 6
    pages = {f"http://a.test/{n}": html("", texts(name, 12)[n], f"/{n + 1}") for n, name in enumerate(names)}
    Offline(pages, store, model=model, model_classes="animals", seeds="http://a.test/0", max_pages=2).run()
    Path(model).unlink()
    assert len(Offline(pages, store).run()) == 10
    with store.read() as db:
        assert db.verdicts.count_relevant(["animals"]) == 6
