"""The model is a tiny one made here, in which the words of one subject share a vector."""

import json

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper

from focused.crawling.setup.definitions import analyser_for
from focused.language.meaning import ENGLISH_MODEL, MULTILINGUAL_MODEL, load_encoder
from focused.pages.analyser import Analyser
from focused.records.errors import FocusedError
from focused.records.terms import Terms
from focused.store import Store
from focused.topics.topic import Topic
from tests.harness import Offline, html

SUBJECTS = [["[UNK]"], ["bird", "albatross", "heron"], ["train", "tram", "wagon"]]
SIZE = 8
SITE = "http://site.test/"


def network():
    starts = np.eye(SIZE, dtype=np.float32)[::2] - np.eye(SIZE, dtype=np.float32)[1::2]
    table = numpy_helper.from_array(np.repeat(starts[:3], [len(words) for words in SUBJECTS], axis=0), "table")
    ids = helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["texts", "tokens"])
    vectors = helper.make_tensor_value_info("vectors", TensorProto.FLOAT, ["texts", "tokens", SIZE])
    look_up = helper.make_node("Gather", ["table", "input_ids"], ["vectors"])
    graph = helper.make_graph([look_up], "words", [ids], [vectors], [table])
    return helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])


@pytest.fixture
def model(tmp_path):
    (folder := tmp_path / "model").mkdir()
    (folder / "model.onnx").write_bytes(network().SerializeToString())
    vocabulary = {word: number for number, word in enumerate(word for words in SUBJECTS for word in words)}
    words = {"type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]"}
    tokenizer = {"version": "1.0", "added_tokens": [], "pre_tokenizer": {"type": "Whitespace"}, "model": words}
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return str(folder)


def test_a_text_means_the_same_in_any_batch(model):
    encoder = load_encoder(model)
    bird, heron, tram, _, _ = encoder(["bird", "heron albatross", "tram", "", "wagon " * 500])
    assert bird @ heron > 0.99 and abs(bird @ tram) < 0.1
    assert np.allclose(encoder(["albatross"])[0], bird, atol=1e-5)
    assert encoder([]).shape == (0, SIZE)


def test_a_meaning_is_stored_with_the_words(model):
    terms = Analyser(model=model).terms("heron", "albatross heron")
    read = Terms.from_bytes(terms.to_bytes())
    assert np.array_equal(read.counts, terms.counts) and np.allclose(read.meaning, terms.meaning, atol=1e-3)


def test_pages_and_links_without_a_keyword_are_found_by_meaning(model):
    words = ["tram", "wagon", "albatross", "train", "heron"]
    pages = {SITE + word: html(word, f"{word} " * 30) for word in words}
    pages[SITE] = html("index", "", *((SITE + word, word) for word in words))
    store = Store.in_memory()
    urls = Offline(pages, store, keywords="bird", seeds=SITE, semantic_model=model).run()
    assert set(urls[1:3]) == {SITE + "albatross", SITE + "heron"}
    with store.read() as db:
        assert {page.url for page in db.pages.get_many(db.verdicts.best(["bird"])).values()} == set(urls[1:3])


def test_the_default_model_follows_the_languages_of_the_topics():
    def chosen(*topics):
        return analyser_for([Topic(**fields) for fields in topics], []).model

    english, chinese = {"keywords": "bird", "semantic": True}, {"keywords": "候鸟", "semantic": True}
    assert chosen({"keywords": "bird"}) is None
    assert chosen({"keywords": "bird", "semantic": False, "semantic_model": "a/b"}) is None
    assert (chosen(english), chosen(english, chinese)) == (ENGLISH_MODEL, MULTILINGUAL_MODEL)
    with pytest.raises(FocusedError, match="share one semantic_model"):
        chosen(english | {"semantic_model": "a/b"}, chinese | {"semantic_model": "c/d"})


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(FocusedError, match=r"it has none of .*model\.onnx"):
        load_encoder(str(tmp_path))
    with pytest.raises(FocusedError, match="no such folder"):
        load_encoder(str(tmp_path / "absent"))
